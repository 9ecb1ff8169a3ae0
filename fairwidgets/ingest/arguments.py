"""The arguments of `Audit`, as one table: each one's default, and its check or its role."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple

from fairwidgets.core.errors import InputError, true_or_false, unknown
from fairwidgets.core.metrics import own_metric
from fairwidgets.core.state.fields import SETTINGS
from fairwidgets.core.words import words_from


class Role(NamedTuple):
    """What an argument that names columns asks of them."""

    # The sort of column that suits it. `fw.explore` offers those first.
    holds: Literal["levels", "two values", "numbers", "ids"]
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
    # Making each into a metric refuses a bad name or formula.
    return {own_metric(label, formula).name: formula for label, formula in (given or {}).items()}


def _true_false_or_none(name: str, given: object) -> bool | None:
    return None if given is None else true_or_false(name, given)


@dataclass(frozen=True, eq=False, kw_only=True)
class Arguments:
    score: Any = _columns(Role("numbers", "Which column is the score?", several=True))
    prediction: Any = _columns(Role("two values", "Which column is the decision?", several=True))
    outcome: Any = _columns(Role("two values", "What happened later?"))
    positive: Any = _option()
    amount: Any = _columns(
        Role("numbers", "Is there an amount, such as months, a price or a need?", several=True)
    )
    group: Any = _columns(Role("levels", "Who is compared?", several=True))
    covariates: Any = _columns(Role("levels", "What else might explain a gap?", several=True))
    bins: dict[str, Any] = _option(None, _by_column("edges or a number of quantile bins"))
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
                object.__setattr__(self, each.name, check(each.name, getattr(self, each.name)))
        # Called only so that bad labels are refused now, and not after a long count.
        words_from(self.labels, bool(self.favorable))
        if self.amount is not None and self.score is None and self.prediction is None:
            self._check_amounts_alone()
        elif (self.score is None) == (self.prediction is None):
            raise InputError(
                "Give either score= (numbers that a cutoff is applied to) or prediction= "
                "(decisions already made), and not both."
            )
        if self.formulas and self.outcome is None:
            raise InputError("A formula counts right and wrong decisions, so it needs outcome=.")
        if self.group is None:
            raise InputError("Give group=, the column or columns that say who is compared.")

    def _check_amounts_alone(self) -> None:
        if self.outcome is not None:
            raise InputError(
                "outcome= is what a score or a decision is judged by, and there is neither. Give "
                "score= or prediction= too, or leave outcome= out to compare the amounts alone.",
                about="outcome",
            )

    @classmethod
    def among(cls, given: Mapping[str, Any]) -> "Arguments":
        """The arguments that are among these values, by name."""
        return cls(**{name: given[name] for name in ARGUMENTS if name in given})


ARGUMENTS = [each.name for each in fields(Arguments)]
ROLES: dict[str, Role] = {
    each.name: each.metadata["role"] for each in fields(Arguments) if "role" in each.metadata
}

# What scikit-learn, fairlearn, Aequitas and R's fairness call them.
_OTHER_NAMES = {
    **dict.fromkeys(["threshold", "thresholds"], "cutoff"),
    **dict.fromkeys(["y_true", "y", "label", "label_col", "label_value", "target"], "outcome"),
    **dict.fromkeys(["y_score", "y_prob", "probs", "scores", "score_col"], "score"),
    **dict.fromkeys(["y_pred", "preds"], "prediction"),
    **dict.fromkeys(["sensitive_features", "protected_attribute", "attr_cols"], "group"),
    **dict.fromkeys(["base", "privileged_groups", "ref_groups_dict"], "reference"),
    "control_features": "covariates",
    "tau": "tolerance",
    "pos_label": "positive",
    "sample_weight": "weight",
}


def check_keywords(given: Iterable[str]) -> None:
    """Refuse a keyword that is no setting of the state, and suggest the one that was meant."""
    for name in given:
        if name in SETTINGS:
            continue
        if name in _OTHER_NAMES:
            raise InputError(f"There is no keyword {name!r}. Here it is {_OTHER_NAMES[name]}=.")
        raise unknown("keyword", name, [*SETTINGS, *ARGUMENTS])
