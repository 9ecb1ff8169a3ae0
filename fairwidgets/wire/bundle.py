"""The built front end, read from the package."""

import base64
import hashlib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

_PACKAGE = Path(__file__).parents[1]
_STATIC = _PACKAGE / "static"
# In a checkout, `make watch` rebuilds the files under a running kernel. An installed package keeps
# to the files that it first read, since those of an upgrade would not match the Python in memory.
_IS_CHECKOUT = (_PACKAGE.parent / "hatch_build.py").exists()


class Packed(NamedTuple):
    """The bundle as a widget carries it. A page runs each digest's bundle only once."""

    base64: str
    digest: str


def built(name: str) -> bytes:
    """One of the files that the build writes."""
    path = _STATIC / name
    try:
        return _read(path, written_at=path.stat().st_mtime_ns if _IS_CHECKOUT else None)
    except FileNotFoundError:
        raise RuntimeError(
            "The front end of fairwidgets is not built. In a checkout, run `make bundle`, "
            "or install the package with pip."
        ) from None


def packed() -> Packed:
    return _pack(built("bundle.js.gz"))


@lru_cache(maxsize=8)
def _read(path: Path, written_at: int | None) -> bytes:
    """`written_at` is part of the cache's key, so that a rebuilt file is read again."""
    return path.read_bytes()


@lru_cache(maxsize=1)
def _pack(bundle: bytes) -> Packed:
    return Packed(
        base64=base64.b64encode(bundle).decode(),
        digest=hashlib.sha256(bundle).hexdigest()[:16],
    )
