"""Check the paths that users give, and write files so that none is ever left half written."""

import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fairwidgets.core.errors import InputError

_LOCK_SECONDS = 20
# A virus scanner or a sync client lets go of a file within moments.
_PAUSES_IN_SECONDS = (0.05, 0.15, 0.3, 0.5)


def as_path(given: object) -> Path:
    """An absolute path, so that a later change of folder cannot move the file."""
    if not isinstance(given, str | os.PathLike) or not str(given):
        raise InputError(f"Expected the path of a file, not {given!r}.")
    path = Path(given).expanduser().resolve()
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the path of a file.")
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist. Create it, or fix the path.")
    return path


def contents(path: Path) -> bytes:
    """A file's bytes; none where it is absent or blank, since then nothing can be lost."""
    try:
        raw = path.read_bytes()
    except FileNotFoundError:
        return b""
    return raw if raw.strip() else b""


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other processes from changing the file, by a lock file beside it."""
    from filelock import FileLock

    with FileLock(path.with_name(f".{path.name}.lock"), timeout=_LOCK_SECONDS):
        yield


def when_free(path: Path, write: Callable[[], object]) -> None:
    """Windows refuses to write over a file while another program has it open."""
    for pause in _PAUSES_IN_SECONDS:
        try:
            write()
        except PermissionError:
            time.sleep(pause)
        else:
            return
    try:
        write()
    except PermissionError as error:
        raise PermissionError(
            f"{path} may be open in another program. If so, close it there and try again; "
            "otherwise check that you may write to it"
        ) from error


def write_atomically(path: Path, content: str | bytes) -> None:
    """Whenever the process dies, the file is wholly the old one or wholly the new."""
    # The draft lies beside the file, since a rename is atomic only within one file system.
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    # A browser can send half of a surrogate pair, which UTF-8 cannot hold. It is written as an
    # escape such as \ud83d, which is valid JSON.
    raw = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    # A rename would replace even a read-only file, so check its permission first.
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise PermissionError(f"{path} is not a file that may be written")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(raw)
            file.flush()
            os.fsync(file.fileno())
        when_free(path, lambda: os.replace(draft, path))
    finally:
        draft.unlink(missing_ok=True)
