"""What a study knows beside its counts: plain values that files and pages carry as they are."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import MISSING as NO_DEFAULT
from dataclasses import dataclass, field, fields
from typing import Any

from fairwidgets.core import schema
from fairwidgets.core.counts.factor import MISSING, Factor

_LISTS_BY_NAME = schema.many(schema.row(schema.TEXT, schema.many(schema.TEXT)))

# From a fact and the group columns that `min_group_size` leaves, what may be shared of that fact.
Redaction = Callable[[Any, Sequence[Factor]], Any]


def _fact(
    shape: schema.Json, redacted: Redaction, *, ignorable: bool = False, **default: Any
) -> Any:
    """Declare a fact. A file that is older than the fact gets the default.

    Each must say how it is `redacted`, so that none can carry a withheld name by oversight.

    A release that does not know the fact refuses a file in which it is not the default. Declare it
    `ignorable` only if that release would still be right in all that it shows.
    """
    return field(metadata={"shape": shape, "redacted": redacted, "ignorable": ignorable}, **default)


def names_nobody(fact: Any, _: Sequence[Factor]) -> Any:
    """For a fact that can hold no level of a group column or a covariate. It is kept whole."""
    return fact


def _where_unknowns_remain(not_known: Sequence[Any], groups: Sequence[Factor]) -> list[Any]:
    """These values are the names of a column's unknown group, so they are withheld with it."""
    remaining = {factor.name for factor in groups if MISSING in factor.labels}
    return [[column, values] for column, values in not_known if column in remaining]


def _without_levels(undecided: Sequence[Any], _: Sequence[Factor]) -> list[Any]:
    """Only the count for each set of columns is kept, since a level could be a withheld one."""
    people: Counter[tuple[str, ...]] = Counter()
    for unknown_in, _levels, count in undecided:
        people[tuple(unknown_in)] += count
    return [[list(unknown_in), [], count] for unknown_in, count in people.items()]


@dataclass(frozen=True, eq=False, kw_only=True)
class Facts:
    # With `fw.Probabilities`, the name of that group column. Its levels hold expected counts.
    estimated: str | None = _fact(schema.nullable(schema.TEXT), names_nobody, default=None)
    outcome: str | None = _fact(schema.nullable(schema.TEXT), names_nobody)
    # True for decisions already made: the scores are then 0 and 1, and the cutoff is fixed.
    decided: bool = _fact(schema.FLAG, names_nobody)
    # False for an audit of amounts alone. It is `decided`, and its one tally only counts people.
    has_decision: bool = _fact(schema.FLAG, names_nobody, default=True)
    inclusive: bool = _fact(schema.FLAG, names_nobody)
    weighted: bool = _fact(schema.FLAG, names_nobody)
    # What `min_group_size` kept back, in words.
    withheld: str = _fact(schema.TEXT, names_nobody, default="")
    # The user said that being flagged is a harm. That it is a benefit is among the `words`.
    harmful: bool = _fact(schema.FLAG, names_nobody, default=False)
    # The group columns that `missing=` named, in which no other label is taken for unknown.
    missing_stated: Sequence[str] = _fact(schema.many(schema.TEXT), names_nobody, default=())
    # For each model whose scores are ordered names: the names of 1, 2, 3 and so on.
    band_names: Sequence[Any] = _fact(_LISTS_BY_NAME, names_nobody, default=())
    # The names of the stages, in order, if the one model is the furthest that each person passed.
    stages: Sequence[str] = _fact(schema.many(schema.TEXT), names_nobody, default=())
    # How many blanks among them could mean something else, and how they were counted, in words.
    blank_stages: str = _fact(schema.TEXT, names_nobody, default="")
    # For `decide`: each stage's name in the table, and the values in `positive=` and `missing=`.
    stage_columns: Sequence[Any] = _fact(
        schema.many(schema.row(schema.TEXT, schema.many(schema.TEXT), schema.many(schema.TEXT))),
        names_nobody,
        default=(),
        ignorable=True,
    )
    # For each score column whose codes have labels, as in Stata and SPSS: each code and its label.
    value_labels: Sequence[Any] = _fact(
        schema.many(schema.row(schema.TEXT, schema.many(schema.row(schema.NUMBER, schema.TEXT)))),
        names_nobody,
        default=(),
        ignorable=True,
    )
    # The rows of a summary table whose group is not known and whose number selected is blank. They
    # are in no bucket, but Local Law 144 counts them. Each has the group columns in which it is
    # not known, its label in each column, and its number of people.
    undecided: Sequence[Any] = _fact(
        schema.many(
            schema.row(
                schema.many(schema.TEXT),
                schema.many(schema.row(schema.TEXT, schema.TEXT)),
                schema.NUMBER,
            )
        ),
        _without_levels,
        default=(),
    )
    # The column whose equal values mark rows that are not independent.
    cluster: str | None = _fact(schema.nullable(schema.TEXT), names_nobody, default=None)
    # The user's own metrics: each one's name and formula.
    formulas: Sequence[Any] = _fact(
        schema.many(schema.row(schema.TEXT, schema.TEXT)), names_nobody, default=()
    )
    # For each score column that `missing=` named, the values that mean "not scored".
    not_scored: Sequence[Any] = _fact(_LISTS_BY_NAME, names_nobody, default=())
    # Only `decide` needs these two, to read new rows as the audit read its own. First, for each
    # group column that `missing=` named, the values that mean "not known".
    not_known: Sequence[Any] = _fact(
        _LISTS_BY_NAME, _where_unknowns_remain, default=(), ignorable=True
    )
    # For each model or group column that a dict gave another name, its name in the table.
    renamed: Sequence[Any] = _fact(
        schema.many(schema.row(schema.among("score", "group"), schema.TEXT, schema.TEXT)),
        names_nobody,
        default=(),
        ignorable=True,
    )

    @property
    def facts(self) -> schema.Json:
        return {name: getattr(self, name) for name in FACT_SHAPES}


FACTS = {each.name: each for each in fields(Facts)}
FACT_SHAPES: dict[str, schema.Json] = {name: fact.metadata["shape"] for name, fact in FACTS.items()}
REQUIRED_FACTS = [name for name, fact in FACTS.items() if fact.default is NO_DEFAULT]
