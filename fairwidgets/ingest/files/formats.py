"""Tell a file's format from its first bytes and not its name, and open it."""

import io
import os
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import pandas as pd

from fairwidgets.ingest.files.archives import ZIP_START, unpacked
from fairwidgets.ingest.files.columns import FileTable
from fairwidgets.ingest.files.delimited import Delimited
from fairwidgets.ingest.files.messages import refusal
from fairwidgets.ingest.files.options import Options
from fairwidgets.ingest.files.typed_formats import PARQUET, TYPED_FORMATS, read_typed
from fairwidgets.ingest.files.workbooks.table import Workbook

FilePath = str | os.PathLike[str]

_XLS_START = b"\xd0\xcf\x11\xe0"
# By a regular expression for a file's first bytes.
_REFUSED = {
    rb"RD[XA][23]\n|X\n\0\0\0": "R's own .rds or .RData. In R, save it with write.csv()",
    rb"%PDF": "a PDF. Save the table as CSV, xlsx or Parquet",
    rb"ARROW1": "in Arrow's format. Save it as CSV, xlsx or Parquet",
}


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
        content = file.read_bytes()
    except OSError as error:
        raise refusal(f"Cannot read {name}: {error.strerror}.") from None
    content, sheet = unpacked(name, content, options.sheet)

    for signature, explanation in _REFUSED.items():
        if re.match(signature, content):
            raise refusal(f"{name} is {explanation}.")
    if content.startswith((ZIP_START, _XLS_START)):
        return Workbook(content, replace(options, sheet=sheet), wanted)
    if sheet is not None:
        raise refusal(f"{name} is not a workbook, so it has no sheets.")
    for kind in TYPED_FORMATS:
        if re.match(kind.signature, content):
            return read_typed(name, io.BytesIO(content), kind)
    return Delimited(content, options, wanted)
