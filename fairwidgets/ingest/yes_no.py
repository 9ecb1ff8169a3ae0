"""Read outcomes and decisions as yes or no.

The work is done once for each distinct value. Its "meaning" is True if it is the positive outcome,
or the decision that flags. Where the meanings would have to be guessed, the user is asked instead.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Bools
from fairwidgets.core.counts.scale import MOST_BANDS
from fairwidgets.core.counts.unknown import means_not_scored, unknown_among
from fairwidgets.core.errors import InputError, Remedy, listing, warn
from fairwidgets.ingest.bands import band_order
from fairwidgets.ingest.not_numbers import as_not_known, is_number, ordering_line
from fairwidgets.ingest.values import factorize, plain_spelling

# The most distinct values that a column may have, even when positive= is a list.
_MOST_CODES = 100
# The most distinct values that could be mere spellings of two, as "Yes", "yes" and "YES" are.
MOST_SPELLINGS = 20
_MOST_USUAL_CODES = 5
# The codings that need no positive=, by plain spelling: "1" also covers 1.0 and True.
_CONVENTIONS = (
    {"0": False, "1": True, "no": False, "yes": True},
    {"-1": False, "1": True},
)


def binary(series: "pd.Series[Any]") -> tuple[NDArray[Any], list[Any]]:
    """As `factorize`, but the usual column of two neighbouring whole numbers needs no hashing."""
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "biu" and len(series):
        array = series.to_numpy()
        lowest, highest = array.min().item(), array.max().item()
        if highest - lowest == 1:
            return (array == highest).view(np.int8), [lowest, highest]
    return factorize(series)


def apply_meanings(codes: NDArray[Any], meanings: list[bool]) -> Bools:
    """Each row's yes or no, from its code. A missing value, whose code is -1, gives no."""
    if meanings.count(True) == 1:  # Comparing is faster than looking up.
        is_yes: Bools = codes == meanings.index(True)
    else:
        is_yes = np.array([*meanings, False], dtype=bool)[codes]
    return is_yes


def check_two(role: str, name: str, values: Sequence[Any], positive: Any = None) -> None:
    """Refuse an outcome or a prediction that is not a choice between two values."""
    if is_conventional(values):
        return
    if _is_list(positive) and len(values) <= _MOST_CODES:
        return
    has_fractions = any(isinstance(value, float) and value % 1 != 0 for value in values)
    if len(values) <= 2 and not (role == "prediction" and has_fractions):
        return
    names_one = positive is not None and not _is_list(positive)
    are_codes = len(values) <= _MOST_CODES and not has_fractions
    is_one_of_codes = names_one and are_codes and any(_are_listed(values, [positive]))
    if role == "outcome" and _are_amounts(values) and not is_one_of_codes:
        raise _amounts_as_outcome(name, values)

    # An engine may have seen only its first rows, so a large number of values is not stated.
    how_many = "many" if len(values) > MOST_SPELLINGS else len(values)
    rule = "and an audit needs two" if role == "outcome" else "but a decision has two"
    sentences = [f"The {role} {name!r} has {how_many} values ({listing(values)}), {rule}."]
    remedies = []
    if unknowns := _unknowns_among(values):
        sentences.append(
            f'If {listing(unknowns)} means "not known", give missing={ {name: unknowns} }.'
        )
        remedies.append(as_not_known(name, unknowns))
    if is_one_of_codes:
        sentences.append(f"Give positive={[positive]}, and all the rest then count as negative.")
        remedies.append(Remedy("All the rest count as negative", {"positive": [positive]}))
    elif are_codes:
        which = "the score predicts" if role == "outcome" else "flag"
        sentences.append(
            f"List those that {which} with positive=[...], and the rest count as negative."
        )
    elif role == "outcome":
        sentences.append("Recode it, or choose another column.")
    if role == "prediction" and not is_one_of_codes and (has_fractions or not unknowns):
        sentences.append(_how_to_score(name, values))
        if band_order(values) or all(map(is_number, values)):
            remedies.append(_as_score(name))
    raise InputError(" ".join(sentences), about=role, remedies=remedies)


def check_not_bands(series: "pd.Series[Any]", positive: Any) -> None:
    """Refuse a prediction that is an ordered category of several tiers, which is a score."""
    is_ordered = isinstance(series.dtype, pd.CategoricalDtype) and series.cat.ordered
    if positive is not None or not is_ordered:
        return
    name, tiers = str(series.name), series.cat.remove_unused_categories().cat.categories.tolist()
    if len(tiers) > 2 and not is_conventional(tiers) and not _unknowns_among(tiers):
        raise InputError(
            f"The prediction {name!r} has {len(tiers)} tiers ({listing(tiers)}), but a decision "
            f"has two. Give score={name!r} instead, or list those that flag with positive=[...].",
            remedies=[_as_score(name)],
        )


def _as_score(name: str) -> Remedy:
    return Remedy("It is a score", {"prediction": None, "score": name})


def _unknowns_among(values: Sequence[Any]) -> list[Any]:
    if len(values) > MOST_SPELLINGS:
        return []
    codes = unknown_among([plain_spelling(value) for value in values])
    return [v for v in values if plain_spelling(v) in codes or means_not_scored(str(v))]


def _how_to_score(name: str, values: Sequence[Any]) -> str:
    if band_order(values) or all(map(is_number, values)) or len(values) > MOST_BANDS:
        return "For probabilities, bands or other scores, use score= in place of prediction=."
    return (
        f"If they are tiers, give score={name!r} in place of prediction=, once you have put them "
        f"in order from lowest to highest in this line: {ordering_line(name, values)}"
    )


def _amounts_as_outcome(name: str, values: Sequence[Any]) -> InputError:
    message = (
        f"The outcome {name!r} has many numbers ({listing(values)}), and an audit needs two. "
        f"To compare the numbers themselves, give amount={name!r} in its place. Or "
        f"choose a threshold: outcome=data[{name!r}] > {sorted(values)[len(values) // 2]:g}, say."
    )
    if len(values) <= _MOST_CODES:
        message += " If they are codes, list those that the score predicts with positive=[...]."
    remedy = Remedy("Compare it as an amount", {"outcome": None, "amount": name})
    return InputError(message, about="outcome", remedies=[remedy])


def could_be_counts(values: Sequence[Any]) -> bool:
    # Not `isinstance`, to which True and the members of an IntEnum are whole numbers.
    return bool(values) and all(type(value) in (int, float) and value >= 0 for value in values)


def count_or_decision(name: str, values: Sequence[Any], count: str) -> InputError:
    """For a prediction that could be a row's decision, or its number of people selected."""
    return InputError(
        f"{name!r} has the values {listing(values)}, which can be read in two ways. If it is how "
        f"many of {count!r} were selected, give selected={name!r} in place of prediction=. If it "
        f"is the decision for all of a row's people, give positive={max(values):g}, or whichever "
        "value flags.",
        about="prediction",
        remedies=[
            as_number_selected(name),
            Remedy(f"It is a decision, and {max(values):g} flags", {"positive": max(values)}),
        ],
    )


def as_number_selected(name: str) -> Remedy:
    return Remedy("It is the number selected", {"prediction": None, "selected": name})


def is_conventional(values: Sequence[Any]) -> bool:
    """Whether they say yes or no without `positive=`, as 0 and 1 do."""
    return _conventional_meanings(values) is not None


def _are_amounts(values: Sequence[Any]) -> bool:
    """More numbers than a list of codes usually has, or some that are not whole."""
    if not all(isinstance(value, int | float) for value in values):
        return False
    return len(values) > _MOST_USUAL_CODES or any(value % 1 for value in values)


def outcome_meanings(name: str, values: Sequence[Any], positive: Any) -> list[bool]:
    """Whether each distinct outcome value is the one that the score predicts."""
    check_two("outcome", name, values, positive)
    if _is_list(positive):
        _check_listed(name, values, list(positive))
        return _are_listed(values, list(positive))

    conventional = _conventional_meanings(values)
    if positive is None:
        if conventional is None:
            raise InputError(
                f"The outcome {name!r} has the values {listing(values)}. Say which one the score "
                "predicts, with positive=.",
                about="positive",
                remedies=_as_positive(values),
            )
        return conventional

    matches = _mean_the_same(values, positive)
    if conventional is None and len(values) == 2 and all(matches):
        # The two differ only in spelling, as "a" and "A" do, so the exact spelling decides.
        matches = [value == positive for value in values]
    # A sample may hold negatives only, but then `positive` must be their natural opposite.
    if values and not any(matches) and _conventional_meanings([*values, positive]) is None:
        raise InputError(
            f"positive={positive!r} is not in the outcome {name!r}, which has {listing(values)}. "
            "Use one of those; if nobody has the outcome, recode the column as 0.",
            about="positive",
            remedies=_as_positive(values),
        )
    return matches


def decision_meanings(
    name: str, values: Sequence[Any], outcomes: Sequence[Any] | None, positive: Any
) -> list[bool]:
    """Whether each distinct decision flags.

    `outcomes` are the distinct values of the outcome column, if there is one. `positive` then
    describes that column, and bears on the decisions only if they use the outcome's own words.
    """
    check_two("prediction", name, values, positive)
    conventional = _conventional_meanings(values)

    if positive is None:
        if conventional is not None:
            return conventional
    elif outcomes is None:
        return outcome_meanings(name, values, positive)
    elif _is_list(positive):
        if _spellings(values) <= _spellings([*outcomes, *positive]):
            listed = _are_listed(values, list(positive))
            # If the list and convention disagree, a 1 could be an outcome's code or mean "flagged".
            if conventional is None or conventional == listed:
                return listed
        elif conventional is not None:
            return conventional
    elif _use_the_outcomes_words(values, outcomes, positive):
        return _mean_the_same(values, positive)
    elif conventional is not None:
        if _conventional_meanings([positive]) != [False]:
            return conventional
        # With positive="no", a 1 could mean "yes" or "predicts the positive outcome".
        raise _unclear(name, values, "Recode it with the outcome's values.")

    if outcomes is None:
        fix = "Say which one is the decision of interest, with positive=."
        raise InputError(
            f"It is unclear which of {listing(values)} in {name!r} flags. {fix}",
            about="positive",
            remedies=_as_positive(values),
        )
    raise _unclear(
        name, values, "Recode it with the outcome's values, or as 1 for flagged and 0 for not."
    )


def _unclear(name: str, values: Sequence[Any], fix: str) -> InputError:
    return InputError(
        f"It is unclear which of {listing(values)} in {name!r} flags. {fix}", about="prediction"
    )


def _as_positive(values: Sequence[Any]) -> list[Remedy]:
    return [Remedy(f"It is {value!r}", {"positive": value}) for value in values]


def _use_the_outcomes_words(
    decisions: Sequence[Any], outcomes: Sequence[Any], positive: Any
) -> bool:
    outcome_words = _spellings([*outcomes, positive])
    if _spellings(decisions) <= outcome_words:
        return True
    # A sample may lack one of the outcome's two values, which the decisions then supply.
    all_words = list(outcome_words | _spellings(decisions))
    if len(all_words) != 2:
        return False
    if _conventional_meanings(decisions) is None:
        return True
    # A conventional word is the other value only if it is the opposite: "no" is, to "yes".
    return _conventional_meanings(all_words) in ([False, True], [True, False])


def _is_list(positive: Any) -> bool:
    return isinstance(positive, list | tuple | set | np.ndarray)


def _check_listed(name: str, values: Sequence[Any], listed: list[Any]) -> None:
    """Refuse a list of positive values if none occurs, and warn if only some do."""
    present = _spellings(values)
    absent = [value for value in listed if plain_spelling(value) not in present]
    if not values or (listed and not absent):
        return
    message = f"positive= lists {listing(absent) or 'nothing'}, but {name!r} has {listing(values)}."
    if len(absent) == len(listed):
        raise InputError(f"{message} Use some of those.", about="positive")
    warn(message, about="positive")


def _are_listed(values: Sequence[Any], listed: list[Any]) -> list[bool]:
    wanted = _spellings(listed)
    return [plain_spelling(value) in wanted for value in values]


def _mean_the_same(values: Sequence[Any], positive: Any) -> list[bool]:
    """Whether each value means what `positive` does. By convention, "yes" means what 1 does."""
    conventional = _conventional_meanings([*values, positive])
    if conventional is None:
        return _are_listed(values, [positive])
    *of_values, of_positive = conventional
    return [meaning == of_positive for meaning in of_values]


def _conventional_meanings(values: Sequence[Any]) -> list[bool] | None:
    """Each value's usual meaning, if all belong to one convention, and otherwise None."""
    if len(values) > MOST_SPELLINGS:
        return None
    spellings = [plain_spelling(value) for value in values]
    for convention in _CONVENTIONS:
        if set(spellings) <= set(convention):
            return [convention[spelling] for spelling in spellings]
    return None


def _spellings(values: Sequence[Any]) -> set[str]:
    return {plain_spelling(value) for value in values}
