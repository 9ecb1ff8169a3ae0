"""What to tell someone whose column should hold numbers, and holds text.

The text is never interpreted for them. The advice gives a line that they can read, and then paste.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from fairwidgets.core.counts.scale import MOST_BANDS
from fairwidgets.core.counts.unknown import means_not_scored
from fairwidgets.core.errors import Remedy, listing
from fairwidgets.ingest.spelling import fold

_UNITS = "%$€£"
_NUMBER = r"(-?\d+(?:\.\d+)?)"
_ONWARDS = "more|less|fewer|higher|lower|above|below|over|under|up"
_AT = re.compile(
    rf"(?:<=|>=|≤|≥|up to|at least|at most)? ?{_NUMBER} ?(?:\+|(?:or|and) (?:{_ONWARDS}))?"
)
_BELOW = re.compile(rf"(?:<|under|below|less than|fewer than) ?{_NUMBER}")
_ABOVE = re.compile(rf"(?:>|over|above|more than) ?{_NUMBER}")
_BETWEEN = re.compile(rf"{_NUMBER} ?(?:-|to) ?(?:<|under)? ?{_NUMBER}")
# A line to paste names at most this many values.
_MOST_LISTED = 30


class Advice(NamedTuple):
    text: str
    remedies: Sequence[Remedy] = ()


def is_number(value: Any) -> bool:
    try:
        float(value)
    except (TypeError, ValueError, OverflowError):
        return False
    return True


def as_not_known(name: str, values: Sequence[Any], meaning: str = "not known") -> Remedy:
    verb = "means" if len(values) == 1 else "mean"
    return Remedy(f"{listing(values)} {verb} {meaning}", {"missing": {name: list(values)}})


def ordering_line(name: str, bands: Sequence[Any]) -> str:
    return f"data[{name!r}] = pd.Categorical(data[{name!r}], {list(bands)}, ordered=True)"


def advice_for_words(name: str, rows_by_word: Mapping[Any, int]) -> Advice:
    """For any column of numbers. `rows_by_word` has the cells that are no numbers."""
    words = list(rows_by_word)
    if len(words) > _MOST_LISTED or not all(isinstance(word, str) for word in words):
        return Advice("Convert the column, or choose another.")
    if any(re.search(r"\d", word) for word in words):
        return Advice("Write each such cell as the number that it stands for.")
    return Advice(
        f'If that means "not known", give missing={ {name: words} }. Otherwise write the number '
        "that it stands for.",
        [as_not_known(name, words)],
    )


def advice_for_text(name: str, rows_by_cell: Mapping[Any, int]) -> Advice:
    """For a score. `rows_by_cell` has all its distinct cells, and how many rows have each."""
    numbers = [float(cell) for cell in rows_by_cell if is_number(cell)]
    words = [cell for cell in rows_by_cell if not is_number(cell)]
    if not all(isinstance(word, str) for word in words):
        return Advice("Convert the column, or choose another.")
    step = 1 if all(number % 1 == 0 for number in numbers) else 0.001
    meant = {word: found for word in words if (found := _number_meant(word, step)) is not None}
    if numbers or meant:  # Among numbers, any plain word may stand for "not scored".
        unscored = [word for word in words if not re.search(r"\d", word)]
    else:
        unscored = [word for word in words if means_not_scored(word)]
    unclear = [word for word in words if word not in meant and word not in unscored]

    # "None" beside "1-5" is no missing value, and must not be put in order as if it were.
    may_be_scores = any(word and not means_not_scored(word) for word in unscored)

    text_rows, all_rows = sum(rows_by_cell[word] for word in words), sum(rows_by_cell.values())
    sentences = [f"It has text in {text_rows:,} of {all_rows:,} cells."] if numbers else []
    remedies = []
    if 0 < len(unscored) <= _MOST_LISTED:
        remedies.append(as_not_known(name, unscored, "not scored"))
        sentences.append(
            f'If {listing(unscored)} means "not scored", give missing={ {name: unscored} }.'
        )
        if may_be_scores:
            sentences.append("If it is a score, replace it with its number.")

    scored = [word for word in words if word not in unscored]
    if scored and not numbers and all(is_number(word.strip(_UNITS)) for word in scored):
        sentences.append(
            f"Take off the signs: data[{name!r}] = data[{name!r}].str.strip({_UNITS!r})"
        )
    elif len(words) > _MOST_LISTED:
        sentences.append("Convert the column, or choose another.")
    elif unclear and (numbers or len(words) > MOST_BANDS):
        sentences.append(f"Replace each of {listing(unclear)} with the number that it stands for.")
    elif unclear and not unscored:  # Without those, the rest may be words whose order is known.
        if len(words) <= 2:
            sentences.append(f"For decisions already made, give prediction={name!r} in its place.")
            remedies.append(Remedy("It is a decision", {"score": None, "prediction": name}))
        sentences.append(
            "If they are bands, put them in order from lowest to highest in this line: "
            + ordering_line(name, words)
        )
    elif meant and (numbers or may_be_scores or len(words) > MOST_BANDS):
        sentences.append(
            "Give each end or range a number that stands for it: "
            f"data[{name!r}] = data[{name!r}].astype(object).replace({meant})"
        )
    elif meant and not unclear:
        bands = sorted(meant, key=meant.__getitem__)
        sentences.append(f"Give the bands their order: {ordering_line(name, [*bands, *unscored])}")
    return Advice(" ".join(sentences), remedies)


def _number_meant(word: str, step: float) -> float | None:
    """A number that can stand for "10 or more", "<20%" or "30-36", and keeps the order."""
    text = re.sub(f"[{_UNITS}]", "", fold(word)).strip()
    if found := _AT.fullmatch(text):
        number = float(found[1])
    elif found := _BELOW.fullmatch(text):
        number = float(found[1]) - step
    elif found := _ABOVE.fullmatch(text):
        number = float(found[1]) + step
    elif (found := _BETWEEN.fullmatch(text)) and float(found[1]) < float(found[2]):
        number = (float(found[1]) + float(found[2])) / 2
    else:
        return None
    return int(number) if number.is_integer() else round(number, 9)
