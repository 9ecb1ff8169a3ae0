"""Columns and models that are given by position, as other libraries take them."""

import functools
from collections.abc import Callable
from typing import ParamSpec

from fairwidgets.core.errors import InputError
from fairwidgets.ingest.memory.estimators import is_estimator

_Parameters = ParamSpec("_Parameters")

WITH_A_MODEL = (
    "Give the features first, and the fitted model by name: "
    'fw.Audit(X, score=model, outcome=y, group="sex"). The group is a column of X, or its values.'
)
_WITH_COLUMNS = (
    "Only the data comes first. Give each column by name: "
    'fw.Audit(data, score="risk", outcome="defaulted", group="sex"). '
    "For arrays, leave the data out: fw.Audit(prediction=y_pred, outcome=y_true, group=sex)."
)


def only_data_by_position(init: Callable[_Parameters, None]) -> Callable[_Parameters, None]:
    """For `Audit.__init__`, where Python itself would only count the arguments."""

    @functools.wraps(init)
    def checked(*arguments: _Parameters.args, **keywords: _Parameters.kwargs) -> None:
        _audit, *by_position = arguments
        if any(map(is_estimator, [*by_position, keywords.get("model")])):
            raise InputError(WITH_A_MODEL)
        if len(by_position) > 1:
            raise InputError(_WITH_COLUMNS)
        init(*arguments, **keywords)

    return checked
