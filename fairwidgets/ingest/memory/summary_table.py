"""A table with a row for each group: how many people there were, and how many were selected.

`selected=` says outright that the data is one. Under `prediction=`, its numbers have to show it.
"""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Bools, Floats
from fairwidgets.core.errors import InputError, Remedy, listing, warn
from fairwidgets.ingest import limits, values, yes_no
from fairwidgets.ingest.spelling import MERGED

# Up to here, numbers may well be the codes of decisions.
_HIGHEST_CODE = 9
_NAME_OF_A_RATE = re.compile(
    r"(.*[\W_])?(rate|ratio|share|percent(age)?|pct)|(pct|percent).*|.*%.*"
)
# A longer table has more rows than an audit can have kinds of people.
_MOST_ROWS = 3 * limits.MOST_BUCKETS
# A product such as 100 * 0.07 misses its whole number by less than this.
_ROUNDING_ERROR = 1e-6


class Keys(NamedTuple):
    """The columns that say whom a row is about."""

    groups: "list[pd.Series[Any]]"
    # With the covariates and the outcome too.
    everything: "list[pd.Series[Any]]"

    def only(self, rows: Bools) -> "Keys":
        return Keys([key[rows] for key in self.groups], [key[rows] for key in self.everything])


def numbers_selected(selected: "pd.Series[Any]", count: "pd.Series[Any]") -> Floats:
    """How many of each row's people were selected, as whole numbers. NaN is let through."""
    given, people = values.multipliers("selected", selected), values.multipliers("count", count)
    whole = np.floor(given + 0.5)
    is_fraction = abs(given - whole) > _ROUNDING_ERROR
    highest = np.fmax.reduce(given, initial=0)
    is_named_as_rate = _NAME_OF_A_RATE.fullmatch(str(selected.name).casefold())
    if (is_fraction.any() and highest <= 1) or (is_named_as_rate and highest <= 100):
        raise InputError(
            f"{selected.name!r} seems to hold rates, and not numbers of people. "
            f"{_from_rates(selected, count, is_percent=highest > 1)}"
        )
    if len(overfull_rows := np.flatnonzero(whole > people)):
        row = overfull_rows[0]
        raise InputError(
            f"{selected.name!r} is to count the people selected, but one row has {given[row]:g} of "
            f"{people[row]:g}. Check count=. If these are the codes of decisions, give them as "
            "prediction=, and name the one that selects with positive=."
        )
    if is_fraction.any():
        row = is_fraction.argmax()
        warn(
            f"{selected.name!r} has fractions in {is_fraction.sum():,} of its rows, as "
            "when it is worked out from a rounded rate. They were rounded to whole people: "
            f"{given[row]:.10g} of {people[row]:.0f} to {whole[row]:.0f}."
        )
    return whole


def counts_the_selected(
    prediction: "pd.Series[Any]", count: "pd.Series[Any]", keys: Keys, positive: Any
) -> bool:
    """Whether `prediction` has the number selected in each row, and not the row's decision."""
    name, distinct = str(prediction.name), values.factorize(prediction)[1]
    if not yes_no.could_be_counts(distinct):
        return False
    # A frequency table has a row for each decision, and so repeats its keys.
    keys_repeat = _has_repeats(keys.everything)
    given, people = values.numbers("prediction", prediction), values.multipliers("count", count)
    if set(distinct) <= {0, 1}:
        readings_differ = ((given == 1) & (people > 1)).any()
        if readings_differ and not keys_repeat and positive is None:
            doubt = yes_no.count_or_decision(name, distinct, str(count.name))
            if not _has_repeats(keys.groups):
                raise doubt
            # A covariate, such as a band of the score, may well settle each row's decision.
            warn(f"{doubt} It was read as the decision.", remedies=doubt.remedies)
        return False
    if keys_repeat and max(distinct) <= 1 and positive is None:
        raise InputError(
            f"The prediction {name!r} has the values {listing(distinct)}, but a decision has two. "
            f"If it is a score, give score={name!r}. Is it the share selected? "
            f"{_from_rates(prediction, count, is_percent=False)}"
        )
    if keys_repeat and (len(distinct) <= 2 or max(distinct) <= _HIGHEST_CODE):
        return False
    if positive is not None:
        if not keys_repeat and not (given > people).any():
            warn(
                f"{name!r} was read as each row's decision, since positive= is given. If it is the "
                f"number selected, give selected={name!r} in its place, and unless there is an "
                "outcome, leave out positive=.",
                remedies=[yes_no.as_number_selected(name)],
            )
        return False
    if keys_repeat:
        warn(
            f"{name!r} was read as the number selected of each row's people. Say so with "
            f"selected={name!r} in place of prediction=.",
            remedies=[yes_no.as_number_selected(name)],
        )
    return True


def check_not_a_summary(prediction: "pd.Series[Any]", keys: Keys, positive: Any) -> None:
    """Without count=, refuse numbers that are no decisions where each group has only one row."""
    if positive is not None or not _has_a_row_for_each_group(keys):
        return
    name, distinct = str(prediction.name), values.factorize(prediction)[1]
    if yes_no.could_be_counts(distinct) and not yes_no.is_conventional(distinct):
        product = f"data[count] * data[{name!r}]" if max(distinct) <= 1 else repr(name)
        raise InputError(
            f"The prediction {name!r} has one number for each group. For a summary table, give "
            f"count=, the column with each group's size, and selected={product}. If each row is a "
            "person, use score= for a score, or name the decision that flags with positive=.",
            remedies=[] if max(distinct) <= 1 else [yes_no.as_number_selected(name)],
        )


def warn_if_rates(score: "pd.Series[Any]", count: "pd.Series[Any] | None", keys: Keys) -> None:
    """With one score for each group, a cutoff flags all of a group or none of it."""
    if not _has_a_row_for_each_group(keys):
        return
    name, distinct = str(score.name), values.factorize(score)[1]
    if len(distinct) < 2 or not yes_no.could_be_counts(distinct):
        return
    problem = f"Each group has one {name!r}, so a cutoff flags all of its people or none."
    is_named_as_rate = _NAME_OF_A_RATE.fullmatch(name.casefold())
    if count is None:
        if is_named_as_rate:
            warn(f"{problem} For a summary table, give count= and selected= in place of score=.")
    elif max(distinct) <= 1 or is_named_as_rate:
        fix = _from_rates(score, count, is_percent=max(distinct) > 1)
        warn(f"{problem} Is it the share selected? {fix}")
    else:
        warn(
            f"{problem} If it is the number selected, give selected={name!r} in place of score=.",
            remedies=[Remedy("It is the number selected", {"score": None, "selected": name})],
        )


def _from_rates(rates: "pd.Series[Any]", count: "pd.Series[Any]", is_percent: bool) -> str:
    product = f"data[{count.name!r}] * data[{rates.name!r}]{' / 100' if is_percent else ''}"
    of_a_file = ", where data = fw.read_table(path)" if rates.attrs.get(MERGED) else ""
    return f"In its place, give selected={product}{of_a_file}."


def _has_a_row_for_each_group(keys: Keys) -> bool:
    return len(keys.groups[0]) <= limits.MOST_GROUPS and not _has_repeats(keys.groups)


def _has_repeats(keys: "list[pd.Series[Any]]") -> bool:
    """Whether any two rows agree in all of these columns."""
    if len(keys[0]) > _MOST_ROWS:
        return True
    table = pd.DataFrame({position: values.factorize(key)[0] for position, key in enumerate(keys)})
    return bool(table.duplicated().any())
