"""Built-in examples. Their data cards are in docs/data.md."""

from importlib import resources

import pandas as pd

__all__ = ["compas"]


def compas(*, screened: bool = False) -> pd.DataFrame:
    """COMPAS scores and two-year rearrest for 7,214 people in Broward County, Florida.

    Collected and published by ProPublica (Angwin, Larson, Mattu and Kirchner, "Machine Bias",
    2016). These are real people: the table is rebuilt from counts, and holds no names, ids, dates
    or original row order. The outcome is rearrest, which is not the same as reoffending.

    Parameters
    ----------
    screened
        Keep the 6,172 people who were arrested within 30 days of their screening.

    Examples
    --------
    >>> len(fw.datasets.compas()), len(fw.datasets.compas(screened=True))
    (7214, 6172)
    """
    table = _read("compas.csv")
    people = _expand(table[table["screened"] == 1] if screened else table)
    ages = pd.CategoricalDtype(["Less than 25", "25 - 45", "Greater than 45"], ordered=True)
    return people.drop(columns="screened").astype({"age_cat": ages})


def _read(name: str) -> pd.DataFrame:
    with resources.files(__name__).joinpath(name).open("rb") as file:
        return pd.read_csv(file)


def _expand(table: pd.DataFrame) -> pd.DataFrame:
    return (
        table.loc[table.index.repeat(table["count"])].drop(columns="count").reset_index(drop=True)
    )
