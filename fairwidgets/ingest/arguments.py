"""The arguments of `Audit`, as one table: each one's default, and its check or its role."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple

from fairwidgets.core.errors import InputError, concerning, true_or_false
from fairwidgets.core.metrics import own_metric
from fairwidgets.core.state.kinds import as_list
from fairwidgets.core.words import words_from

_COLUMNS_OF_RESULTS = {"note", "auc_error"}


class Role(NamedTuple):
    """What an argument that names columns asks of them."""

    # The sort of column that suits it. `fw.explore` offers those first.
    holds: Literal["levels", "two values", "numbers", "ids", "dates"]
    # How `fw.explore` asks for it, in plain words.
    question: str
    # Whether it may name more than one column.
    several: bool = False


def _columns(role: Role) -> Any:
    """A row of the table for an argument that gives columns."""
    return field(default=None, metadata={"role": role})


def _option(default: Any = None, check: Callable[[str, Any], Any] | None = None) -> Any:
    """A row of the table for any other argument.

    `check` takes the argument's name and value, and returns the value cleaned, or raises. An
    argument without one is checked by whatever uses it.
    """
    return field(default=default, metadata={"check": check} if check else {})


def _by_column(meaning: str) -> Callable[[str, Any], dict[str, Any]]:
    """A check for a dict by column name. `meaning` describes its values, in the error message."""

    def check(name: str, given: object) -> dict[str, Any]:
        if given is not None and not isinstance(given, Mapping):
            raise InputError(f"{name} must be a dict: {{column: {meaning}}}.")
        return {str(column): value for column, value in (given or {}).items()}

    return check


def _formulas(name: str, given: object) -> dict[str, str]:
    if given is not None and not isinstance(given, Mapping):
        raise InputError(f"{name} must be a dict, such as {{'profit': '(18 * tp - 82 * fp) / n'}}.")
    # Not among the names that a metric refuses, since a saved audit may have such a formula.
    if taken := [label for label in given or {} if label in _COLUMNS_OF_RESULTS]:
        raise InputError(f"The name {taken[0]!r} is taken by a column. Give the formula another.")
    # Making each into a metric refuses a bad name or formula.
    return {own_metric(label, formula).name: formula for label, formula in (given or {}).items()}


def _true_false_or_none(name: str, given: object) -> bool | None:
    return None if given is None else true_or_false(name, given)


@dataclass(frozen=True, eq=False, kw_only=True)
class Arguments:
    score: Any = _columns(Role("numbers", "Which column is the score?", several=True))
    prediction: Any = _columns(Role("two values", "Which column is the decision?", several=True))
    selected: Any = _columns(Role("numbers", "How many of a row's people were selected?"))
    stages: Any = _columns(
        Role("two values", "Are there several stages? Give them in order", several=True)
    )
    outcome: Any = _columns(Role("two values", "What happened later?"))
    positive: Any = _option()
    amount: Any = _columns(
        Role("numbers", "Is there an amount, such as months, a price or a need?", several=True)
    )
    group: Any = _columns(Role("levels", "Who is compared?", several=True))
    covariates: Any = _columns(Role("levels", "What else might explain a gap?", several=True))
    period: Any = _columns(Role("dates", "To follow the gap over time, which column is the date?"))
    bins: dict[str, Any] = _option(None, _by_column("edges, a number of quantile bins or 'month'"))
    missing: dict[str, Any] = _option(None, _by_column("[values that mean not known]"))
    count: Any = _columns(Role("numbers", "How many people does a row stand for?"))
    weight: Any = _columns(Role("numbers", "Which column has the sampling weights?"))
    cluster: Any = _columns(Role("ids", "If one person has several rows, what links them?"))
    formulas: dict[str, str] = _option(None, _formulas)
    inclusive: bool = _option(False, true_or_false)
    favorable: bool | None = _option(None, _true_false_or_none)
    labels: Any = _option()
    notes: Any = _option()
    min_group_size: int | None = _option()

    def __post_init__(self) -> None:
        for each in fields(self):
            if check := each.metadata.get("check"):
                with concerning(each.name):
                    object.__setattr__(self, each.name, check(each.name, getattr(self, each.name)))
        # Called only so that bad labels are refused now, and not after a long count.
        with concerning("labels"):
            words_from(self.labels, bool(self.favorable))
        if lacking := lacking_roles(vars(self)):
            raise InputError(" ".join(lacking.values()), about=next(iter(lacking)))
        decisions = [role for role in DECISION_ROLES if getattr(self, role) is not None]
        if len(decisions) > 1:
            first, second = decisions[:2]
            raise InputError(f"Give either {first}= or {second}=, and not both.", about=second)
        if not decisions:
            self._check_amounts_alone()
        if self.selected is not None and self.count is None:
            raise InputError(
                "selected= needs count=, the column with how many people each row has in all. If "
                "each row is one person, give prediction= in its place.",
                about="count",
            )
        if self.formulas and self.outcome is None:
            raise InputError("A formula counts right and wrong decisions, so it needs outcome=.")

    def _check_amounts_alone(self) -> None:
        if self.period is not None:
            raise InputError(
                "period= follows a rate, and so needs score= or prediction=. For amounts, give the "
                "dates in covariates= with bins={column: 'month'}, and use amounts(by=column).",
                about="period",
            )
        if self.outcome is not None:
            raise InputError(
                "outcome= is what a score or a decision is judged by, and there is neither. Give "
                "score= or prediction= too, or leave outcome= out to compare the amounts alone.",
                about="outcome",
            )

    def has_no_codes(self, column: str) -> bool:
        """Whether `missing=` says, with an empty list, that every value there is a real one."""
        return column in self.missing and not as_list(self.missing[column])

    @classmethod
    def among(cls, given: Mapping[str, Any]) -> "Arguments":
        """The arguments that are among these values, by name."""
        return cls(**{name: given[name] for name in ARGUMENTS if name in given})


ARGUMENTS = [each.name for each in fields(Arguments)]
ROLES: dict[str, Role] = {
    each.name: each.metadata["role"] for each in fields(Arguments) if "role" in each.metadata
}
# The roles that say how people were treated. An audit takes one, or else amounts alone.
DECISION_ROLES = ("score", "prediction", "selected", "stages")


def lacking_roles(given: Mapping[str, Any]) -> dict[str, str]:
    """The roles that every audit needs and these arguments lack, each with what to give."""
    lacking = {}
    if all(given.get(role) is None for role in (*DECISION_ROLES, "amount")):
        lacking["score"] = (
            "Give score= (numbers that a cutoff is applied to) or prediction= (decisions already "
            "made)."
        )
    if given.get("group") is None:
        lacking["group"] = "Give group=, the column or columns that say who is compared."
        if given.get("groups") is not None:
            lacking["group"] += " groups= only picks among that column's values."
    return lacking
