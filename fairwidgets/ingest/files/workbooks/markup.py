"""What a workbook's XML shows and calamine does not, such as a sheet's size before it is read.

Only xlsx and ods are XML. Rows and columns are counted from 1.
"""

import re
import zipfile
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree import ElementTree


class Cell(NamedTuple):
    row: int
    column: int

    def __str__(self) -> str:
        from openpyxl.utils import get_column_letter  # It takes a while to import.

        return f"{get_column_letter(self.column)}{self.row}"


class Merge(NamedTuple):
    rows: range
    columns: range


@dataclass
class Markup:
    """Of one sheet."""

    # The last row and the last column that have a value.
    corner: Cell = Cell(1, 1)  # noqa: RUF009
    filled_cells: int = 0
    hidden_rows: list[range] = field(default_factory=list)
    # Formulas that were written by a program which does not work them out.
    uncalculated: list[Cell] = field(default_factory=list)
    # Of ods only. calamine knows those of xlsx and xls.
    merges: list[Merge] = field(default_factory=list)


# An xlsx sheet is searched and not parsed, which would take longer than calamine's whole reading.
# A cell with content, as in <c r="B7">.
_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^/>]*>')
# The attributes of a hidden row, as in <row r="7" hidden="1">, and the number among them.
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row ([^>]*\bhidden="(?:1|true)"[^>]*)')
_ROW_NUMBER = re.compile(rb'\br="(\d+)')
# A cell with a formula and perhaps a result, as in <c r="B7"><f>A7/2</f><v>0.5</v>.
_FORMULA = re.compile(
    rb'<(?:\w+:)?c\b(?P<attributes>[^>]* r="(?P<column>[A-Z]+)(?P<row>\d+)"[^/>]*)>\s*'
    rb"<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*</[^>]*>)\s*"
    rb"(?P<has_result><(?:\w+:)?v\b[^>]*>(?P<result>[^<]*))?"
)


def of_xlsx(archive: zipfile.ZipFile) -> dict[str, Markup]:
    """By the sheet's name."""
    # One part gives each sheet the id of a link, and another gives each link a path. Some
    # programs write that path from the top of the archive, and others from the folder xl/.
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): re.sub("^(/?xl/)?", "xl/", link.get("Target", "")) for link in links}
    workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    asks_for_calculation = workbook.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    by_name = {}
    for sheet in workbook.iterfind(".//{*}sheet"):
        for attribute, value in sheet.items():
            is_link_id = attribute.endswith("}id")  # In whichever namespace.
            if is_link_id and value in paths:
                xml = archive.read(paths[value])
                by_name[sheet.get("name", "")] = _xlsx_sheet(xml, asks_for_calculation)
    return by_name


def _xlsx_sheet(xml: bytes, asks_for_calculation: bool) -> Markup:
    markup = Markup()
    if cells := _CELL.findall(xml):
        _, last_row = cells[-1]
        last_column = max(map(_column_number, {letters for letters, _ in cells}))
        markup.corner = Cell(row=int(last_row), column=last_column)
        markup.filled_cells = len(cells)
    for attributes in _HIDDEN_ROW.findall(xml):
        markup.hidden_rows += [range(n, n + 1) for n in map(int, _ROW_NUMBER.findall(attributes))]

    formulas = list(_FORMULA.finditer(xml)) if b"f>" in xml else []
    # XlsxWriter stores 0 for every formula, and asks whoever opens the file to calculate.
    are_stand_ins = asks_for_calculation and all(each["result"] == b"0" for each in formulas)
    for formula in formulas:
        gives_empty_text = formula["has_result"] and b't="str"' in formula["attributes"]
        if are_stand_ins or not (formula["result"] or gives_empty_text):
            column = _column_number(formula["column"])
            markup.uncalculated.append(Cell(row=int(formula["row"]), column=column))
    return markup


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26 and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + (letter - ord("A") + 1)
    return number


_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def of_ods(archive: zipfile.ZipFile) -> dict[str, Markup]:
    """By the sheet's name. Cells have no addresses here: equal neighbours are stored once, with
    a count, so a tiny file can describe a vast sheet."""
    by_name = {}
    markup, row = Markup(), 1
    for _, element in ElementTree.iterparse(archive.open("content.xml")):
        if element.tag == f"{_TABLE}table-row":
            rows = range(row, row + _count(element, "rows-repeated"))
            _add_ods_rows(markup, element, rows)
            row = rows.stop
            element.clear()
        elif element.tag == f"{_TABLE}table":
            by_name[element.get(f"{_TABLE}name", "")] = markup
            markup, row = Markup(), 1
    return by_name


def _add_ods_rows(markup: Markup, element: ElementTree.Element, rows: range) -> None:
    if element.get(f"{_TABLE}visibility") in ("collapse", "filter"):
        markup.hidden_rows.append(rows)
    column = 1
    for cell in element:
        columns = range(column, column + _count(cell, "columns-repeated"))
        has_formula = cell.get(f"{_TABLE}formula") is not None
        has_value = cell.get(_VALUE_TYPE) is not None or len(cell) > 0
        if has_value or has_formula:
            markup.corner = Cell(row=rows[-1], column=max(markup.corner.column, columns[-1]))
            markup.filled_cells += len(rows) * len(columns)
        if has_formula and not has_value:
            markup.uncalculated.append(Cell(row=rows.start, column=column))
        height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if height * width > 1:
            merge = Merge(range(rows.start, rows.start + height), range(column, column + width))
            markup.merges.append(merge)
        column = columns.stop


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
