"""Tables as an xlsx file, in which numbers are numbers and text is never a formula."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from fairwidgets.core.metrics import METRICS
from fairwidgets.text import cells

_WRITER = "fairwidgets"
_NARROWEST, _WIDEST = 10, 90
_FORMATS = {
    **{name: "0.0%" for name, metric in METRICS.items() if metric.is_rate},
    "rate": "0.0%",
    "p_value": '[<0.001]"<0.001";0.000',
    "cutoff": "General",
}


class Sheet(NamedTuple):
    headings: list[str]
    rows: list[list[Any]]
    # How many of the first columns name a row. They stay in view, and are shown as they are.
    keys: int


def workbook(sheets: Mapping[str, Sheet]) -> bytes:
    import openpyxl  # It takes a while to import.

    book = openpyxl.Workbook(write_only=True)
    book.properties.creator = book.properties.lastModifiedBy = _WRITER
    for name, sheet in sheets.items():
        _fill(book.create_sheet(name), sheet)
    book.save(content := io.BytesIO())
    return content.getvalue()


def is_ours(path: Path) -> bool:
    """A spreadsheet program signs a file that it saves, and then it may hold someone's work."""
    try:
        with zipfile.ZipFile(path) as archive:
            return f">{_WRITER}</cp:lastModifiedBy>".encode() in archive.read("docProps/core.xml")
    except (zipfile.BadZipFile, KeyError):
        return False


def _fill(page: Any, sheet: Sheet) -> None:
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    columns = list(zip(sheet.headings, *sheet.rows, strict=True))
    widths = list(map(_width, columns))
    for place, width in enumerate(widths, start=1):
        page.column_dimensions[get_column_letter(place)].width = width
    page.freeze_panes = f"{get_column_letter(sheet.keys + 1)}2"
    formats = ["General"] * sheet.keys + [
        _number_format(*column) for column in columns[sheet.keys :]
    ]
    headings = [_cell(page, heading, "General") for heading in sheet.headings]
    for heading in headings:
        heading.font = Font(bold=True)
    page.append(headings)
    wrapped = Alignment(wrap_text=True, vertical="top")
    for row in sheet.rows:
        written = [_cell(page, *each) for each in zip(row, formats, strict=True)]
        for cell in written if _WIDEST in widths else ():
            cell.alignment = wrapped
        page.append(written)


def _cell(page: Any, value: Any, number_format: str) -> Any:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if not isinstance(value, str | tuple | dict):
        cell = WriteOnlyCell(page, value)
        cell.number_format = number_format
        return cell
    text = cells.as_label(value).encode("utf-8", "backslashreplace").decode()
    cell = WriteOnlyCell(page, ILLEGAL_CHARACTERS_RE.sub(lambda code: repr(code[0])[1:-1], text))
    cell.data_type = "s"
    if text.startswith(cells.FORMULA_STARTS):
        cell.quotePrefix = True  # It then stays text when someone edits the cell.
    return cell


def _number_format(heading: str, *values: Any) -> str:
    has_fractions = any(isinstance(value, float) for value in values)
    return _FORMATS.get(heading, "#,##0.000") if has_fractions else "#,##0"


def _width(column: Sequence[Any]) -> int:
    texts = (cells.as_label(value) for value in column if isinstance(value, str | tuple | dict))
    return min(max(_NARROWEST, 2 + max(map(len, texts))), _WIDEST)
