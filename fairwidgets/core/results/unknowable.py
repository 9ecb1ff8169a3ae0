"""For a result that rests wholly on error rates, where having an outcome follows the decision."""

import numpy as np
import pandas as pd

from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import warn


def blank_if_unknowable(study: Study, what: str, table: pd.DataFrame) -> pd.DataFrame:
    """The table keeps its rows and columns, so that a program that reads it goes on working."""
    if study.knows_errors:
        return table
    warn(str(study.unknowable(f"{what} rests on error rates, which")))
    figures = table.select_dtypes("number").columns
    return table.assign(**dict.fromkeys(figures, np.nan))
