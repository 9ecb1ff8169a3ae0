"""The built front end, read from the package."""

import base64
import hashlib
from functools import cache
from importlib import resources


@cache
def built(name: str) -> bytes:
    try:
        return resources.files("fairwidgets").joinpath("static", name).read_bytes()
    except FileNotFoundError:
        raise RuntimeError(
            "The front end of fairwidgets is not built. In a checkout, run `make bundle`, "
            "or install the package with pip."
        ) from None


@cache
def digest() -> str:
    return hashlib.sha256(built("bundle.js.gz")).hexdigest()[:16]


@cache
def as_base64() -> str:
    return base64.b64encode(built("bundle.js.gz")).decode()
