"""Tell a file's format from its content, and open it with the library that knows it."""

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

from fairwidgets.core.errors import InputError, listing
from fairwidgets.ingest.files.columns import FileTable
from fairwidgets.ingest.files.delimited import Delimited
from fairwidgets.ingest.files.options import Options
from fairwidgets.ingest.files.typed_formats import TYPED_FORMATS, read_typed
from fairwidgets.ingest.files.workbook import Workbook

FilePath = str | os.PathLike[str]

MOST_UNPACKED_BYTES = 1_000_000_000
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


def is_parquet(path: FilePath) -> bool:
    """Or a folder of it. A pipe can be read only once, so it is not peeked into."""
    given = Path(path).expanduser()
    if not (given.is_file() and os.access(given, os.R_OK)):
        return given.is_dir()
    with given.open("rb") as file:
        return file.read(4) == b"PAR1"


def open_table(
    path: FilePath, options: Options, wanted: Collection[str]
) -> FileTable | pd.DataFrame:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must be the path of a file, not {type(path).__name__}.")
    name = repr(os.fspath(path))
    if is_parquet(path):
        return read_typed(name, Path(path).expanduser(), *TYPED_FORMATS[b"PAR1"])
    try:
        content = _unpacked(name, Path(path).expanduser().read_bytes())
    except (
        OSError,
        EOFError,
        zlib.error,
        lzma.LZMAError,
        zipfile.BadZipFile,
        RuntimeError,
    ) as error:
        raise InputError(
            f"Cannot read {name}: {getattr(error, 'strerror', None) or error}."
        ) from None
    for start, kind in _REFUSED.items():
        if re.match(start, content):
            raise InputError(f"{name} is {kind}.")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return Workbook(content, options, wanted)
    if options.sheet is not None:
        raise InputError(f"{name} is not a workbook, so it has no sheets.")
    for start, reader in TYPED_FORMATS.items():
        if re.match(start, content):
            return read_typed(name, io.BytesIO(content), *reader)
    return Delimited(content, options, wanted)


def _unpacked(name: str, content: bytes) -> bytes:
    """The file inside a compressed one. A workbook is a zip too, and stays as it is."""
    too_large = InputError(
        f"{name} unpacks to more than the limit of {MOST_UNPACKED_BYTES / 1e9:g} GB. Unpack it "
        "yourself, or save it as Parquet."
    )
    for start, unpack in _UNPACKERS.items():
        if re.match(start, content):
            # Seeking measures it without holding it.
            if unpack(io.BytesIO(content)).seek(MOST_UNPACKED_BYTES + 1) > MOST_UNPACKED_BYTES:
                raise too_large
            return bytes(unpack(io.BytesIO(content)).read())
    if not (content.startswith(b"PK\x03\x04") and zipfile.is_zipfile(io.BytesIO(content))):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise too_large
        files = [
            each for each in archive.namelist() if not re.search(r"(^|/)(\.|__MACOSX|$)", each)
        ]
        if {"[Content_Types].xml", "mimetype"} & set(files):
            return content
        tables = [
            each for each in files if not re.search(r"(?i)readme|licen[cs]e|\.(md|pdf|docx)$", each)
        ]
        if len(tables) != 1:
            raise InputError(
                f"{name} must hold one table, and has {listing(files) or 'none'}. Unpack it."
            )
        inside = archive.read(tables[0])
        return _unpacked(name, inside) if tables[0].lower().endswith((".xlsx", ".ods")) else inside
