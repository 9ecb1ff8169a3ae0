"""A few words on a column's values, which never single out a row."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context

from fairwidgets.ingest.factors import natural_order
from fairwidgets.ingest.suggestions.profiles import MOST_LEVELS, Profile
from fairwidgets.text.numbers import plain
from fairwidgets.widgets.form.answers import Answers

# A value is shown only if at least this many people have it.
FEWEST_PEOPLE = 5
_MOST_SHOWN = 4
_LONGEST_VALUE = 24


def fewest_rows(answers: Answers) -> int:
    """How many rows must have a value for it to be shown. With a count, a row is not a person."""
    return 1 if answers.columns("count") else FEWEST_PEOPLE


def preview(profile: Profile, fewest: int) -> str:
    if not profile.distinct:
        return "It has no values"
    if profile.identifies_people:
        return "It seems to hold names or ids, so none are shown"
    if profile.is_numeric and profile.distinct > _MOST_SHOWN and profile.numbers:
        return _range_of(profile.numbers)
    if profile.bands:
        return _some(profile.bands, profile.distinct)
    common = [value for value, rows in profile.rows_by_value.items() if rows >= fewest]
    if not common or profile.distinct > MOST_LEVELS or profile.is_named_as_identifier:
        return "One value" if profile.distinct == 1 else "Values that few rows share"
    if profile.is_numeric:
        common = [common[position] for position in natural_order(common)]
    return _some([label_of(value) for value in common], profile.distinct)


def label_of(value: object) -> str:
    return plain(value) if isinstance(value, float) else str(value)


def _some(labels: list[str], distinct: int) -> str:
    shown = [
        label if len(label) <= _LONGEST_VALUE else f"{label[: _LONGEST_VALUE - 1]}…"
        for label in labels[:_MOST_SHOWN]
    ]
    others = distinct - len(shown)
    return " · ".join(shown) + (f", and {others} more" if others > 0 else "")


def _range_of(numbers: list[float]) -> str:
    """The ends are rounded outwards to two digits, since the exact ones are somebody's."""
    low = float(Context(prec=2, rounding=ROUND_FLOOR).create_decimal(repr(min(numbers))))
    high = float(Context(prec=2, rounding=ROUND_CEILING).create_decimal(repr(max(numbers))))
    is_exact = (low, high) == (min(numbers), max(numbers))
    return f"Numbers from {'' if is_exact else 'about '}{_readable(low)} to {_readable(high)}"


def _readable(number: float) -> str:
    """Four digits go without a comma, since they may be a year."""
    return f"{number:,.0f}" if abs(number) >= 10_000 else plain(number)
