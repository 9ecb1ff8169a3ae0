"""Tables as text, JSON and CSV. In each, users' text stays text."""

import csv
import io
import json
import sys
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from fairwidgets.audit import Audit, coordinator_of
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.tables import flat_index
from fairwidgets.storage import disk
from fairwidgets.text import cells, sentences, setting
from fairwidgets.text.estimated.words import method
from fairwidgets.text.named_table import with_names
from fairwidgets.text.numbers import DASH


def printable(value: object) -> str:
    """On one line, and without codes that a terminal would obey."""
    return "".join(
        repr(c)[1:-1] if unicodedata.category(c) == "Cc" else c for c in cells.as_label(value)
    )


def keyed(audit: Audit, table: pd.DataFrame, by: str | None = None) -> pd.DataFrame:
    """Name the keys `stratum` and `group`: a user's column called "n" would collide with ours."""
    if by is not None:
        return table.rename_axis(["stratum", *table.index.names[1:]])
    if table.index.nlevels > 1 and table.index.tolist()[: len(audit.groups)] == list(audit.groups):
        return table.set_axis(flat_index(table.index.tolist(), "group"))
    return table


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """One dict for each row, index included. What is undefined is None."""
    return [dict(zip(cells.headings(table), row, strict=True)) for row in cells.rows(table)]


def settings(audit: Audit) -> dict[str, Any]:
    """What a program needs in order to read the tables."""
    comparison = coordinator_of(audit).comparison
    return {
        "rule": audit.rule,
        "model": audit.model if comparison.study.has_decision else None,
        "cutoff": None if comparison.study.decided else audit.cutoff,
        "reference": cells.plain(audit.reference),
        "where": {name: cells.plain(tuple(values)) for name, values in audit.where.items()},
        "policy": setting.policy_of(comparison),
        "tolerance": audit.tolerance,
        "confidence": audit.confidence,
        "favorable": audit.favorable,
        "excluded": audit.excluded,
        "withheld": comparison.study.withheld,
    } | ({"estimated": method(comparison)} if comparison.is_estimated else {})


def as_json(document: Mapping[str, Any]) -> str:
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def as_csv(table: pd.DataFrame) -> str:
    text = io.StringIO()
    # Quoted, a name cannot split into a new cell where the spreadsheet expects semicolons.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    text.write(",".join(map(str, [*table.index.names, *table.columns])) + "\n")
    writer.writerows(map(cells.inert, row.values()) for row in records(table))
    return text.getvalue()


def as_text(table: pd.DataFrame) -> str:
    rows = records(table)
    columns = []
    for name in rows[0] if rows else ():
        values = [row[name] for row in rows]
        is_key = name in table.index.names
        texts = [name, *map(printable if is_key else figure, values)]
        align = str.ljust if is_key or any(map(_is_words, values)) else str.rjust
        width = max(map(len, texts))
        columns.append([align(text, width) for text in texts])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def as_named_text(comparison: Comparison, table: pd.DataFrame, by: str | None = None) -> str:
    """With its groups named as people read them, and the small ones marked."""
    return as_text(with_names(comparison, table, by, renamed=sentences.small_names(comparison)))


def _is_words(value: Any) -> bool:
    """A figure that is text already is still set to the right."""
    if isinstance(value, str):
        return any(sign.isalpha() for sign in value)
    return isinstance(value, tuple | dict)


def figure(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or value != value or value == DASH:
        return "-"
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.3f}"
    return printable(value).replace("−", "-")  # Not every terminal has the minus sign.


def write(text: str, path: Path | None, for_programs: bool) -> None:
    if path is not None:
        disk.when_free(path, lambda: path.write_text(text, encoding="utf-8"))
        return
    if for_programs and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    sys.stdout.write(text)
