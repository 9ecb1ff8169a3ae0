"""Read outcomes and decisions as yes or no."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Bools
from fairwidgets.core.errors import InputError, listing, warn
from fairwidgets.ingest.values import factorize, plain_spelling

_MOST_CODES = 100
_VOCABULARIES = ({"0": False, "1": True, "no": False, "yes": True}, {"-1": False, "1": True})


def binary(series: "pd.Series[Any]") -> tuple[NDArray[Any], list[Any]]:
    """Each row's code, with -1 for missing, and the distinct values."""
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "biu" and len(series):
        array = series.to_numpy()
        ends = [array.min().item(), array.max().item()]
        if ends[1] - ends[0] == 1:  # The usual 0/1 column needs no hashing.
            return (array == ends[1]).view(np.int8), ends
    return factorize(series)


def check_two(role: str, name: str, values: Sequence[Any], positive: Any = None) -> None:
    """Refuse an outcome or a prediction that is not a choice between two values."""
    if _conventional(values) is not None or (_is_list(positive) and len(values) <= _MOST_CODES):
        return
    has_fractions = any(isinstance(value, float) and value % 1 for value in values)
    if role == "prediction" and (len(values) > 2 or has_fractions):
        raise InputError(
            f"The prediction {name!r} has the values {listing(values)}, but a decision has two. "
            "For probabilities or other scores, use score= in place of prediction=. If several "
            "codes mean one decision, list them with positive=[...]."
        )
    if len(values) > 2:
        raise InputError(
            f"The outcome {name!r} has {len(values):,} values ({listing(values)}), and an audit "
            "needs two. List those that the score predicts with positive=[...], and unknown ones "
            "with missing=."
        )


def outcome_meanings(name: str, values: Sequence[Any], positive: Any) -> list[bool]:
    """Whether each distinct outcome value is the one that the score predicts."""
    check_two("outcome", name, values, positive)
    if _is_list(positive):
        return _among(name, values, list(positive))
    known = _conventional(values)
    if positive is None:
        if known is None:
            raise InputError(
                f"The outcome {name!r} has the values {listing(values)}. Say which one the score "
                "predicts, with positive=."
            )
        return known
    matches = _matches(values, positive)
    if known is None and all(matches) and len(values) == 2:
        matches = [value == positive for value in values]
    if any(matches):
        return matches
    # A sample may hold negatives only, but then `positive` must be their natural opposite.
    if _conventional([*values, positive]) is None and values:
        raise InputError(
            f"positive={positive!r} is not in the outcome {name!r}, which has {listing(values)}. "
            "Use one of those; if nobody has the outcome, recode the column as 0."
        )
    return matches


def decision_meanings(
    name: str, values: Sequence[Any], outcomes: Sequence[Any] | None, positive: Any
) -> list[bool]:
    """Whether each distinct decision flags. Decisions may use the outcome's own words."""
    check_two("prediction", name, values, positive)
    spellings, known = [plain_spelling(value) for value in values], _conventional(values)
    if positive is not None and outcomes is None:
        return outcome_meanings(name, values, positive)
    if outcomes is not None and _is_list(positive):
        uses_codes = set(spellings) <= set(map(plain_spelling, (*outcomes, *positive)))
        # Beside codes such as 0, 1 and 2, a 1 could mean either: that is not guessed.
        if uses_codes and known in (
            None,
            listed := _among(name, values, list(positive), quietly=True),
        ):
            return listed
        known, positive = None if uses_codes else known, None
    if positive is not None and outcomes is not None:
        vocabulary = {plain_spelling(value) for value in (*outcomes, positive)}
        both = list(vocabulary | set(spellings))
        # A sample may lack one of the outcome's two values, which the decisions then supply.
        is_pair = len(both) == 2 and (known is None or set(_conventional(both) or ()) == {0, 1})
        if set(spellings) <= vocabulary or is_pair:
            return _matches(values, positive)
    # With positive="no", a 1 could mean "yes" or "predicts the positive": that is not guessed.
    if known is not None and _conventional([positive]) != [False]:
        return known
    fix = "Recode it with the outcome's values, or as 1 for flagged and 0 for not."
    if outcomes is None:
        fix = "Say which one is the decision of interest, with positive=."
    elif known is not None:
        fix = "Recode it with the outcome's values."
    raise InputError(f"It is unclear which of {listing(values)} in {name!r} flags. {fix}")


def _is_list(positive: Any) -> bool:
    return isinstance(positive, list | tuple | set | np.ndarray)


def _among(
    name: str, values: Sequence[Any], wanted: list[Any], quietly: bool = False
) -> list[bool]:
    spellings = list(map(plain_spelling, values))
    absent = [value for value in wanted if plain_spelling(value) not in spellings]
    if (absent or not wanted) and values and not quietly:
        message = (
            f"positive= lists {listing(absent) or 'nothing'}, but {name!r} has {listing(values)}."
        )
        if len(absent) == len(wanted):
            raise InputError(f"{message} Use some of those.")
        warn(message)
    return [spelling in map(plain_spelling, wanted) for spelling in spellings]


def apply_meanings(codes: NDArray[Any], meanings: list[bool]) -> Bools:
    is_single = meanings.count(True) == 1
    flags: Bools = codes == meanings.index(True) if is_single else np.append(meanings, False)[codes]
    return flags.astype(bool, copy=False)


def _matches(values: Sequence[Any], positive: Any) -> list[bool]:
    known = _conventional([*values, positive])
    if known is not None:
        return [meaning == known[-1] for meaning in known[:-1]]
    return [plain_spelling(value) == plain_spelling(positive) for value in values]


def _conventional(values: Sequence[Any]) -> list[bool] | None:
    if len(values) > 20:
        return None
    spellings = [plain_spelling(value) for value in values]
    for vocabulary in _VOCABULARIES:
        if set(spellings) <= set(vocabulary):
            return [vocabulary[spelling] for spelling in spellings]
    return None
