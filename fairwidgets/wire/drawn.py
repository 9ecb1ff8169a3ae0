"""Charts and tables as an answer carries them, for views that only Python works out."""

from dataclasses import asdict

import pandas as pd

from fairwidgets.charts.figure import Figure
from fairwidgets.core.schema import TEXT, Json, many, record
from fairwidgets.core.tables import records

# The page has the type of a figure already, in charts/figure.ts.
FIGURE: Json = {}
# Each row has a value and a text under every heading. A value is text, a number or null.
TABLE = record({"headings": many(TEXT), "values": many(many({})), "texts": many(many(TEXT))})


def sent_figure(figure: Figure) -> Json:
    return asdict(figure) | {
        "series": [series._asdict() for series in figure.series],
        "data": {name: records(rows) for name, rows in figure.data.items()},
    }


def sent_table(values: pd.DataFrame, texts: pd.DataFrame) -> Json:
    """`texts` is `values` as a reader sees it. The columns' names are the headings.

    The index is not sent. Columns headed "X low" and "X high" after "X" are shown as its interval.
    """
    return {
        "headings": values.columns.tolist(),
        "values": [list(row.values()) for row in records(values.to_dict("records"))],
        "texts": texts.to_numpy().tolist(),
    }
