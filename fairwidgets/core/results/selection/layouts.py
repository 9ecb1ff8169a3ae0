"""The table of adverse impact that a user asks for, in either layout."""

from functools import partial

import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError, one_of, warn
from fairwidgets.core.results.selection.adverse_impact import adverse_impact
from fairwidgets.core.results.selection.local_law_144 import (
    MedianRule,
    local_law_144,
    median_for,
    selected_as,
)


def selection_table(
    comparison: Comparison,
    layout: str,
    against: str,
    by: str | None,
    median_rule: MedianRule,
    exclude_small: bool,
) -> pd.DataFrame:
    median = None
    if one_of("layout", layout, ["groups", "ll144"]) == "ll144":
        if against != "highest":
            raise InputError("Local Law 144 compares against the highest rate. Leave out against=.")
        median = median_for(comparison, median_rule)
        build = partial(local_law_144, rule=median_rule, exclude_small=exclude_small)
    elif exclude_small or median_rule == "filtered":
        option = "exclude_small" if exclude_small else "median_rule"
        raise InputError(f"{option} belongs to layout='ll144'.")
    else:
        build = partial(adverse_impact, against=against)
    table = comparison.table(build, by)
    if comparison.state.favorable is None:
        warn(
            f"Being {selected_as(comparison, median)} was taken as the benefit. Say that it is one "
            "with favorable=True (--favorable), or that it is a harm with favorable=False "
            "(--unfavorable), which compares the opposite decision."
        )
    return table
