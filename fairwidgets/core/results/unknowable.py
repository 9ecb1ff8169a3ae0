"""For a result that rests on error rates, where having an outcome follows the decision.

Such a result warns, and does not raise, so that a program that reads it goes on working.
"""

import numpy as np
import pandas as pd

from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import warn


def blank_if_unknowable(study: Study, what: str, table: pd.DataFrame) -> pd.DataFrame:
    if study.knows_errors:
        return table
    return blanked(study, f"{what} rests on error rates, which", table)


def blanked(study: Study, subject: str, table: pd.DataFrame) -> pd.DataFrame:
    """The table keeps its rows and columns, and loses its figures."""
    warn(study.unknowable(subject))
    figures = table.select_dtypes("number").columns
    return table.assign(**dict.fromkeys(figures, np.nan))
