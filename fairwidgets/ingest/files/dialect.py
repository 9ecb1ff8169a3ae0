"""How a text file is laid out."""

import io
from collections.abc import Collection
from contextlib import suppress
from itertools import islice

from fairwidgets.core.errors import InputError
from fairwidgets.ingest.files import header
from fairwidgets.ingest.files.header import SAMPLE_ROWS, Header, Record
from fairwidgets.ingest.files.lines import parse_records


def with_r_row_names(found: Header, content: bytes, separator: str) -> Header:
    """R starts each row with a name, a number or in quotes, and gives that column no header."""
    (row, names), rows = found.record, [record.cells for record in found.sample]
    is_short = bool(rows) and all(len(cells) == len(names) + 1 for cells in rows)
    if not is_short or separator not in " \t" or not any(cells[-1] for cells in rows):
        return found
    firsts = {cells[0] for cells in rows}
    are_names = content.startswith(b'"') or all(first.isdigit() for first in firsts)
    return (
        Header(Record(row, ["", *names]), found.sample)
        if are_names and len(firsts) == len(rows)
        else found
    )


def separator_fit(start: bytes, separator: str, wanted: Collection[str]) -> tuple[int, bool, float]:
    """How well a separator turns the text into a table. Greater is better."""
    sample: list[Record] = []
    with suppress(InputError):  # The full reading reports it.
        records = parse_records(io.BytesIO(start), separator, strict=False)
        sample.extend(islice((record for record in records if not record.is_blank), SAMPLE_ROWS))
    widths = [len(record.cells) for record in sample]
    if max(widths, default=0) < 2:
        return 0, False, 0.1 if separator == "," else 0
    width, names = header.commonest(widths[len(widths) // 2 :]), header.find_header(sample, wanted)
    found = 0 if names is None else header.names_found(names, wanted)
    is_headed = names is not None and len(names.cells) >= width > 1
    return found, is_headed, widths.count(width) / len(widths) if width > 1 else 0
