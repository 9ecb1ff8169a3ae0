"""Several models side by side, each at its own cutoff."""

import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.metric_table import metrics
from fairwidgets.core.tables import stack


def compare_models(comparison: Comparison) -> pd.DataFrame:
    metric = comparison.state.metric

    def one(model: Comparison) -> pd.DataFrame:
        table = metrics(model)
        values = table[metric].to_numpy()
        table.insert(0, "cutoff", model.cutoffs)
        return table.assign(gap=values - values[model.reference])

    return stack(
        {name: one(comparison.at(model=name)) for name in comparison.study.tallies}, "model"
    )
