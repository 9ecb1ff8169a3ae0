"""Has the gap changed over time?"""

import pandas as pd

from fairwidgets.charts.figure import Figure
from fairwidgets.core import schema
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError
from fairwidgets.core.results.gaps.direction import shown_rate
from fairwidgets.core.results.over_time.series import timeline_of
from fairwidgets.text import sentences
from fairwidgets.text.over_time.lead import lead
from fairwidgets.widgets.options import Option
from fairwidgets.widgets.view import ChartView, View
from fairwidgets.wire.catalogue import Listing, Need, Tab
from fairwidgets.wire.trend import drawn


def _period(view: View, _: str, given: object) -> str | None:
    if given is None:
        return None
    periods = timeline_of(view._coordinator.study).periods
    return periods.labels[periods.code(given)]


class Trend(ChartView):
    """Each group's gap to the reference in each period, with any change marked and dated.

    `period` is the one whose tables are shown, such as "2024-09". A click on the chart sets it.

    Examples
    --------
    >>> hiring = fw.Audit({"year": [2023, 2023, 2024, 2024], "sex": ["F", "M", "F", "M"],
    ...                    "hired": [200, 205, 130, 210], "applied": [500] * 4},
    ...                   selected="hired", count="applied", group="sex", period="year")
    >>> fw.Trend(hiring, period=2024)
    <Trend>
    """

    _listing = Listing(
        "Over time", question="Has the gap changed?", tab=Tab.GAPS, place=5, needs=(Need.PERIOD,)
    )

    period = Option(None, schema.nullable(schema.TEXT), _period)

    def _lead(self, comparison: Comparison) -> str:
        return sentences.joined(*lead(comparison, drawn(comparison, shown_rate(comparison)).trend))

    def _named_table(self, comparison: Comparison) -> pd.DataFrame:
        """The focus's rows alone, since a series is long."""
        _, texts = drawn(comparison, shown_rate(comparison)).tables()
        of_focus = texts[texts["Group"] == comparison.labels[comparison.focus]]
        return of_focus.drop(columns="Group").set_index("Period")

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        figures = drawn(comparison, shown_rate(comparison)).figures(groups)
        if not figures:
            raise InputError(f"There is nothing to draw. {self._lead(comparison)}")
        return figures
