"""Which columns the user asked for, and what they mean."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fairwidgets.core.errors import InputError
from fairwidgets.core.words import Words


@dataclass(frozen=True, eq=False)
class Request:
    score: Any
    prediction: Any
    outcome: Any
    positive: Any
    group: Any
    covariates: Any
    bins: Mapping[Any, Any]
    count: Any
    weight: Any
    inclusive: bool
    words: Words

    def __post_init__(self) -> None:
        if (self.score is None) == (self.prediction is None):
            raise InputError(
                "Give either score= (numbers that a cutoff is applied to) or prediction= "
                "(decisions already made), and not both."
            )
        if self.group is None:
            raise InputError("Give group=, the column or columns that say who is compared.")
        if not isinstance(self.bins, Mapping):
            raise InputError("bins must be a dict: {column: edges or a number of quantile bins}.")
