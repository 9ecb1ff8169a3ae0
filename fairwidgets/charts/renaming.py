"""A figure with some of its groups called something else, as small ones are."""

from collections.abc import Mapping
from dataclasses import replace

from fairwidgets.charts.figure import Figure, Row, Series

# In these, each row is its own key, and its label starts with its group's name.
NAMED_BY_ROW = ("estimates", "ratios", "spans")


def renamed(figure: Figure, names: Mapping[str, str]) -> Figure:
    is_named_by_row = figure.family in NAMED_BY_ROW

    def renamed_row(row: Row) -> Row:
        if row.get("group") not in names:
            return row
        old, new = row["group"], names[row["group"]]
        if is_named_by_row:
            return row | {"group": new, "label": row["label"].replace(old, new, 1)}
        return row | {"group": new}

    data = {name: list(map(renamed_row, rows)) for name, rows in figure.data.items()}
    series = [Series(names.get(label, label), rank) for label, rank in figure.series]
    y = figure.y
    if is_named_by_row:
        y = replace(y, domain=[row["label"] for row in data["rows"]])
    return replace(figure, series=series, y=y, data=data)
