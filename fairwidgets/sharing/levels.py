"""The values of a group column or covariate as JSON, keeping their types."""

import numbers
from collections.abc import Callable
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

import pandas as pd

from fairwidgets.core.counts.factor import Bin, Factor
from fairwidgets.core.schema import Json


def encode_factor(factor: Factor) -> Json:
    levels = map(_encode, factor.levels, factor.labels)
    encoded: Json = {"name": factor.name, "levels": list(levels)}
    if factor.bins:  # As text, since JSON has no infinity.
        encoded["bins"] = [[label, *map(str, edges)] for label, edges in factor.bins.items()]
    if factor.combinations:
        encoded["combinations"] = list(map(list, factor.combinations))
    periods = [level for level in factor.levels if isinstance(level, pd.Period)]
    if periods:  # Beside the labels, by which a release that lacks this type knows them.
        encoded["periods"] = [[str(each), each.freqstr, each.ordinal] for each in periods]
    return encoded


def decode_factor(data: Json) -> Factor:
    periods = {
        label: pd.Period(ordinal=ordinal, freq=frequency)
        for label, frequency, ordinal in data.get("periods", ())
    }
    levels = tuple(periods.get(level, level) for level in map(_decode, data["levels"]))
    if len(set(levels)) < len(levels):
        raise ValueError(f"{data['name']!r} has a level twice")
    bins = {label: Bin(float(above), float(up_to)) for label, above, up_to in data.get("bins", ())}
    if not bins.keys() <= set(levels):
        raise ValueError(f"{data['name']!r} has a bin that is no level")
    combinations = tuple(map(tuple, data.get("combinations", ())))
    for each in combinations:
        if not each or list(each) != [code for code in range(len(levels)) if code in each]:
            raise ValueError(f"{data['name']!r} has a combination that is not of its levels")
    return Factor(data["name"], levels, bins, combinations)


def _encode(level: object, label: str) -> Any:
    if isinstance(level, str | bool):
        return level
    # Numbers go as text: JSON has no infinity, and some writers turn 1.0 into 1.
    for kind, (matches, _) in _TYPES.items():
        if isinstance(level, matches):
            return {"type": kind, "value": str(level)}
    if isinstance(level, pd.Interval) and isinstance(level.left, numbers.Real):
        ends = [_encode(end, "") for end in (level.left, level.right)]
        return {"type": "interval", "value": [*ends, level.closed]}
    return label  # Any other object is known by its label from here on.


def _decode(data: Any) -> Any:
    if isinstance(data, str | bool):
        return data
    if data["type"] == "interval":
        left, right, closed = data["value"]
        return pd.Interval(_decode(left), _decode(right), closed)
    return _TYPES[data["type"]][1](str(data["value"]))


# A subclass comes before its parent.
_TYPES: dict[str, tuple[type, Callable[[str], Any]]] = {
    "integer": (numbers.Integral, int),
    "decimal": (Decimal, Decimal),
    "float": (float, float),
    "timestamp": (pd.Timestamp, pd.Timestamp),
    "datetime": (datetime, datetime.fromisoformat),
    "date": (date, date.fromisoformat),
    "time": (time, time.fromisoformat),
    "duration": (pd.Timedelta, pd.Timedelta),
}
