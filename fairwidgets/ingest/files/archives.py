"""The file inside a compressed one: gzip, bzip2, xz or zip."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from fairwidgets.core.errors import InputError, Remedy, listing
from fairwidgets.ingest.files.messages import how_to_set, refusal

MOST_UNPACKED_BYTES = 1_000_000_000

ZIP_START = b"PK\x03\x04"  # Also of xlsx, xlsb and ods, which are zip files.
_UNPACKING_ERRORS = (
    OSError,
    EOFError,
    ValueError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    RuntimeError,  # A way of packing that Python lacks.
)
# What Windows leaves in a folder.
SYSTEM_FILES = ("desktop.ini", "Desktop.ini", "Thumbs.db", "thumbs.db")

# By a regular expression for a file's first bytes.
_UNPACKERS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
# A zip file with one of these is itself a workbook, of Excel's or of OpenDocument's kind.
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# "Licence" counts only as a whole name, since data is often about licences.
_DOCUMENTATION = re.compile(
    r"(.*[\W_])?readme([\W_].*)?|licen[cs]e(\.txt)?|.*\.(md|pdf|docx)", re.I
)
_ENCRYPTED_FLAG = 1


class Unpacked(NamedTuple):
    content: bytes
    # What is left of the user's `sheet=`: nothing, if it chose a file in a zip.
    sheet: str | None


def unpacked(name: str, content: bytes, sheet: str | None) -> Unpacked:
    """A file that is not compressed stays as it is, and so does a workbook."""
    try:
        return _unpacked(name, content, sheet)
    except InputError:
        raise
    except _UNPACKING_ERRORS as error:
        raise refusal(
            f"Cannot read {name}, which may be damaged ({error}). Get it again."
        ) from None


def _unpacked(name: str, content: bytes, sheet: str | None) -> Unpacked:
    for signature, unpack in _UNPACKERS.items():
        if re.match(signature, content):
            # Seeking stops at the end of the file, so this measures it without holding it.
            _check_size(name, unpack(io.BytesIO(content)).seek(MOST_UNPACKED_BYTES + 1))
            content = bytes(unpack(io.BytesIO(content)).read())
            break
    if not (content.startswith(ZIP_START) and zipfile.is_zipfile(io.BytesIO(content))):
        return Unpacked(content, sheet)

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        _check_size(name, sum(member.file_size for member in archive.infolist()))
        if _WORKBOOK_PARTS.intersection(archive.namelist()):
            return Unpacked(content, sheet)
        members = [each for each in archive.infolist() if not _is_clutter(each)]
        tables = [each for each in members if not _is_documentation(each)]
        if chosen := [each for each in members if each.filename == sheet]:
            tables, sheet = chosen, None
        if len(tables) != 1:
            raise _not_one_table(name, [each.filename for each in tables])
        [table] = tables
        if table.flag_bits & _ENCRYPTED_FLAG:
            raise refusal(f"{name} has a password. Unpack it, and give the file that is inside.")
        content = archive.read(table)
    if table.filename.lower().endswith(_WORKBOOK_ENDINGS) and content.startswith(ZIP_START):
        with zipfile.ZipFile(io.BytesIO(content)) as workbook:  # It is compressed too.
            _check_size(name, sum(member.file_size for member in workbook.infolist()))
    return Unpacked(content, sheet)


def _is_clutter(member: zipfile.ZipInfo) -> bool:
    """A folder, or a file that a computer put there unasked. Office's start with ~$."""
    path = PurePosixPath(member.filename)  # It drops the "./" of "./data.csv".
    is_hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts if part != "..")
    return member.is_dir() or is_hidden or path.name in SYSTEM_FILES


def _is_documentation(member: zipfile.ZipInfo) -> bool:
    return _DOCUMENTATION.fullmatch(PurePosixPath(member.filename).name) is not None


def _not_one_table(name: str, tables: Sequence[str]) -> InputError:
    if not tables:
        return refusal(f"{name} holds no table.")
    # A workbook may need `sheet=` for a choice of its own.
    offered = [table for table in tables if not table.lower().endswith(_WORKBOOK_ENDINGS)]
    choice = f", or choose one with {how_to_set('sheet', offered[0])}" if offered else ""
    return refusal(
        f"{name} holds several files that could be the table: {listing(tables)}. "
        f"Unpack it{choice}.",
        remedies=[Remedy(f"Read the file {table!r}", {"sheet": table}) for table in offered],
    )


def _check_size(name: str, size: int) -> None:
    if size > MOST_UNPACKED_BYTES:
        raise refusal(
            f"{name} unpacks to more than the limit of {MOST_UNPACKED_BYTES / 1e9:g} GB. Unpack it "
            "yourself, or save it as Parquet."
        )
