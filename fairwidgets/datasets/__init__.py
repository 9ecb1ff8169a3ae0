"""Built-in examples. Their data cards are in docs/data.md."""

from importlib import resources

import pandas as pd

__all__ = ["compas", "compas_by_charge_degree", "fico", "german_credit", "pennsylvania_guidelines"]

_DEGREES = pd.CategoricalDtype(["M2", "M1", "F3", "F2", "F1"], ordered=True)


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


def compas_by_charge_degree() -> pd.DataFrame:
    """COMPAS counts by race, degree of the charge, rearrest and score, for 5,982 people.

    This is a frequency table: pass `count="count"` to an audit. It holds the African-American and
    Caucasian defendants of `compas()` whose charge was a misdemeanor of the second or first degree
    (M2, M1) or a felony of the third, second or first (F3, F2, F1).

    Examples
    --------
    >>> print(fw.datasets.compas_by_charge_degree()["count"].sum())
    5982
    """
    table = _read("compas_by_charge_degree.csv").astype({"charge_degree": _DEGREES})
    return table.sort_values(list(table.columns), ignore_index=True)


def pennsylvania_guidelines() -> pd.DataFrame:
    """Sentence ranges in months by charge degree, for a prior record score of 1.

    Each degree stands for one offense gravity score of 204 Pa. Code 303.16(a), as in Chouldechova
    (2017). `status` is "confirmed" for ranges checked against the Pennsylvania Code, and otherwise
    "assumed".

    Examples
    --------
    >>> ranges = fw.datasets.pennsylvania_guidelines()
    >>> audit = fw.Audit(fw.datasets.compas_by_charge_degree(), score="decile_score",
    ...                  outcome="two_year_recid", group="race", covariates="charge_degree",
    ...                  count="count", cutoff=4, reference="Caucasian")
    >>> policy = fw.MinMax(ranges.t_min, ranges.t_max, by="charge_degree", unit="months")
    >>> table = audit.impact(policy, by="charge_degree")
    >>> print(table.loc[("F3", "African-American", 0), "delta"].round(1))
    1.8
    """
    columns = {
        "gravity_score": [2, 3, 5, 7, 8],
        "t_min": [0, 0, 1, 9, 12],
        "t_max": [2, 6, 12, 16, 18],
        "status": ["assumed", "assumed", "confirmed", "confirmed", "confirmed"],
    }
    degrees = pd.CategoricalIndex(_DEGREES.categories, dtype=_DEGREES, name="charge_degree")
    return pd.DataFrame(columns, index=degrees)


def german_credit() -> pd.DataFrame:
    """1,000 German consumer loans from the 1970s, 300 of which went bad.

    Donated by Hans Hofmann to the UCI Machine Learning Repository (CC BY 4.0). Bad loans were
    oversampled. `default_probability` is ours, not a lender's: an out-of-fold logistic regression
    on every other column but `age`.

    Examples
    --------
    >>> audit = fw.Audit(fw.datasets.german_credit(), score="default_probability",
    ...                  outcome="default", group="age", bins={"age": [25]})
    >>> audit.metrics()["n"].to_dict()
    {'<=25': 190, '>25': 810}
    """
    return _read("german_credit.csv")


def fico() -> pd.DataFrame:
    """TransRisk credit scores and repayment by race, for 174,047 people in the United States.

    This is a frequency table: pass `count="count"` to an audit. It is rebuilt from the shares in a
    report of the Federal Reserve (2007), as Hardt, Price and Srebro (2016) used them, and as
    Barocas, Hardt and Narayanan published them. The score runs from 0 to 100; higher is safer.

    Examples
    --------
    >>> print(fw.datasets.fico()["count"].sum())
    174047
    """
    return _read("fico.csv")


def _read(name: str) -> pd.DataFrame:
    with resources.files(__name__).joinpath(name).open("rb") as file:
        return pd.read_csv(file)


def _expand(table: pd.DataFrame) -> pd.DataFrame:
    return (
        table.loc[table.index.repeat(table["count"])].drop(columns="count").reset_index(drop=True)
    )
