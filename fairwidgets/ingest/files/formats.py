"""Unpack a file, tell its format from its first bytes and not its name, and open it."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import pandas as pd

from fairwidgets.core.errors import listing
from fairwidgets.ingest.files.columns import FileTable
from fairwidgets.ingest.files.delimited import Delimited
from fairwidgets.ingest.files.messages import refusal
from fairwidgets.ingest.files.options import Options
from fairwidgets.ingest.files.typed_formats import PARQUET, TYPED_FORMATS, read_typed
from fairwidgets.ingest.files.workbook import Workbook

FilePath = str | os.PathLike[str]

MOST_UNPACKED_BYTES = 1_000_000_000

_ZIP_START = b"PK\x03\x04"  # Also of xlsx, xlsb and ods, which are zip files.
_XLS_START = b"\xd0\xcf\x11\xe0"
# The keys of these two tables are regular expressions for a file's first bytes.
_UNPACKERS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_REFUSED = {
    rb"RD[XA][23]\n|X\n\0\0\0": "R's own .rds or .RData. In R, save it with write.csv()",
    rb"%PDF": "a PDF. Save the table as CSV, xlsx or Parquet",
    rb"ARROW1": "in Arrow's format. Save it as CSV, xlsx or Parquet",
}
_READING_ERRORS = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    RuntimeError,  # A zip file with a password.
)

# What else a zip file may hold beside its table.
_HIDDEN_OR_FOLDER = re.compile(r"(^|/)(\.|__MACOSX|$)")
_DOCUMENTATION = re.compile(r"readme|licen[cs]e|\.(md|pdf|docx)$", re.IGNORECASE)
# A zip file with one of these is itself a workbook, of Excel's or of OpenDocument's kind.
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}


def is_parquet(path: FilePath) -> bool:
    """Whether this is a Parquet file, or a folder, which is taken to hold Parquet files."""
    given = Path(path).expanduser()
    if given.is_dir():
        return True
    # A pipe is not peeked into, since it can be read only once.
    if not given.is_file() or not os.access(given, os.R_OK):
        return False
    with given.open("rb") as file:
        return file.read(len(PARQUET.signature)) == PARQUET.signature


def open_table(
    path: FilePath, options: Options, wanted: Collection[str]
) -> FileTable | pd.DataFrame:
    """A finished frame if the format stores types, and otherwise cells that are yet to be typed.

    `wanted` has the column names that the caller expects. They help to find the sheet, the
    separator and the header.
    """
    if not isinstance(path, str | os.PathLike):
        raise refusal(f"path must be the path of a file, not {type(path).__name__}.")
    name = repr(os.fspath(path))
    file = Path(path).expanduser()
    if is_parquet(path):
        return read_typed(name, file, PARQUET)
    try:
        content = _unpacked(name, file.read_bytes())
    except _READING_ERRORS as error:
        reason = getattr(error, "strerror", None) or error
        raise refusal(f"Cannot read {name}: {reason}.") from None

    for signature, explanation in _REFUSED.items():
        if re.match(signature, content):
            raise refusal(f"{name} is {explanation}.")
    if content.startswith((_ZIP_START, _XLS_START)):
        return Workbook(content, options, wanted)
    if options.sheet is not None:
        raise refusal(f"{name} is not a workbook, so it has no sheets.")
    for kind in TYPED_FORMATS:
        if re.match(kind.signature, content):
            return read_typed(name, io.BytesIO(content), kind)
    return Delimited(content, options, wanted)


def _unpacked(name: str, content: bytes) -> bytes:
    """The file inside a compressed one. Any other file is returned as it is."""
    for signature, unpack in _UNPACKERS.items():
        if re.match(signature, content):
            # Seeking stops at the end of the file, so this measures it without holding it.
            size = unpack(io.BytesIO(content)).seek(MOST_UNPACKED_BYTES + 1)
            _check_unpacked_size(name, size)
            return bytes(unpack(io.BytesIO(content)).read())
    if content.startswith(_ZIP_START) and zipfile.is_zipfile(io.BytesIO(content)):
        return _unzipped(name, content)
    return content


def _unzipped(name: str, content: bytes) -> bytes:
    """The one table in a zip file. A workbook is a zip file too, and stays as it is."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        _check_unpacked_size(name, sum(member.file_size for member in archive.infolist()))
        files = [file for file in archive.namelist() if not _HIDDEN_OR_FOLDER.search(file)]
        if _WORKBOOK_PARTS.intersection(files):
            return content
        tables = [file for file in files if not _DOCUMENTATION.search(file)]
        if len(tables) != 1:
            raise refusal(
                f"{name} must hold one table, and has {listing(files) or 'none'}. Unpack it."
            )
        [table] = tables
        inside = archive.read(table)
    if table.lower().endswith((".xlsx", ".ods")):
        return _unpacked(name, inside)  # It is compressed too, so its own size must be checked.
    return inside


def _check_unpacked_size(name: str, size: int) -> None:
    if size > MOST_UNPACKED_BYTES:
        raise refusal(
            f"{name} unpacks to more than the limit of {MOST_UNPACKED_BYTES / 1e9:g} GB. Unpack it "
            "yourself, or save it as Parquet."
        )
