"""A file that is dropped on the form. A browser gives no path, so the call reads a copy."""

import base64
import re
from pathlib import Path

from fairwidgets.core.errors import InputError
from fairwidgets.widgets.requests import unused

MOST_MEGABYTES = 200
# Jupyter closes its connection on a message of over 10 MB, so a file travels in pieces.
PIECE_BYTES = 1_500_000
# Only tables are taken. Nothing that Python or Jupyter would run may land in their folder.
ENDINGS = [
    *(".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *(".parquet", ".dta", ".sav", ".sas7bdat", ".xpt", ".zip", ".gz", ".bz2", ".xz"),
]
TOO_LARGE = f"A dropped file may have {MOST_MEGABYTES} MB. Give fw.explore the path of this one."


class DroppedFile:
    """Gathers the pieces of one file at a time."""

    def __init__(self) -> None:
        self._content = bytearray()

    def add(self, start: int, piece: str) -> None:
        if start == 0:
            self._content.clear()
        if start != len(self._content):
            raise InputError("A part of the file went astray. Drop it again.")
        self._content += base64.b64decode(piece)
        if len(self._content) > MOST_MEGABYTES * 1_000_000:
            self._content.clear()
            raise InputError(TOO_LARGE)

    def keep(self, name: str) -> Path:
        """Write it into the working folder, unless it is there already. Nothing is overwritten."""
        content, self._content = self._content, bytearray()
        wanted = Path(re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name).lstrip(".~"))
        if wanted.suffix.lower() not in ENDINGS:
            raise InputError(
                f"{name!r} is not named as a table is. Drop a CSV, Excel, Parquet, Stata, SPSS or "
                "SAS file, or give fw.explore the path of this one."
            )
        if wanted.is_file() and wanted.read_bytes() == content:
            return wanted
        path = unused(wanted)
        with path.open("xb") as file:
            file.write(content)
        return path
