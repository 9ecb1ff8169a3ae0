"""Score the rows with a fitted model. It imports nothing of scikit-learn."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.errors import InputError, listing
from fairwidgets.ingest import limits, values, yes_no
from fairwidgets.ingest.frames import Frame

_METHODS = ("predict_proba", "decision_function", "predict")
_BY_HAND = "give the scores themselves, such as score=model.predict_proba(X)[:, 1]"


def is_estimator(given: object) -> bool:
    return any(callable(getattr(given, method, None)) for method in _METHODS)


def has_estimator(score: object) -> bool:
    """Whether `score=` gives a model, alone or among several."""
    if isinstance(score, Mapping):
        return any(map(is_estimator, score.values()))
    if isinstance(score, list | tuple):  # It may be a value for each of millions of rows.
        return any(map(is_estimator, score[: limits.MOST_MODELS]))
    return is_estimator(score)


def name_of(estimator: Any) -> str:
    """Its class, or that of the model which a pipeline or a search ends in."""
    if isinstance(estimator, type):
        name = estimator.__name__
        raise InputError(f"{name} is a class. Fit it first: score={name}().fit(X, y).")
    if hasattr(estimator, "best_estimator_"):
        return name_of(estimator.best_estimator_)
    if hasattr(estimator, "steps"):
        return name_of(estimator.steps[-1][1])
    return type(estimator).__name__


def scores_from(
    estimator: Any, name: str, frame: Frame, outcome: "pd.Series[Any] | None", positive: Any
) -> "pd.Series[Any]":
    """A classifier's chance of the positive outcome, or a regression's prediction."""
    features = _features(estimator, name, frame, outcome)

    def result_of(method: Callable[[Any], Any]) -> Floats:
        try:
            return floats(method(features))
        except Exception as error:  # Each library has errors of its own.
            raise InputError(f"The model {name!r} could not score the data: {error}") from error

    if hasattr(estimator, "predict_proba"):
        chances = result_of(estimator.predict_proba)
        scores = chances[:, _positive_classes(estimator, name, outcome, positive)].sum(axis=1)
    elif hasattr(estimator, "decision_function"):
        margins = result_of(estimator.decision_function)
        is_positive = _positive_classes(estimator, name, outcome, positive)
        if len(is_positive) != 2:
            raise InputError(
                f"The model {name!r} has several classes and no chances, so {_BY_HAND}."
            )
        # A margin is in favour of the second class.
        scores = margins if is_positive[1] else -margins
    elif hasattr(estimator, "classes_"):
        raise InputError(
            f"The model {name!r} gives decisions and no scores. Give prediction=model.predict(X)."
        )
    else:
        scores = result_of(estimator.predict)
    if scores.shape not in ((len(frame.index),), (len(frame.index), 1)):
        raise InputError(
            f"The model {name!r} does not give one number for each row, so {_BY_HAND}."
        )
    return pd.Series(scores.ravel(), index=frame.index, name=name)


def _features(estimator: Any, name: str, frame: Frame, outcome: "pd.Series[Any] | None") -> Any:
    """The columns that it was fitted on, in that order."""
    if hasattr(estimator, "feature_names_in_"):
        wanted = list(estimator.feature_names_in_)
        if absent := [str(column) for column in wanted if column not in frame]:
            raise InputError(
                f"The model {name!r} was fitted on {listing(absent)}, which the data lacks. Give "
                f"the frame that has those columns, or {_BY_HAND}."
            )
        return pd.DataFrame({column: frame.column(column) for column in wanted})

    every_column = frame.take(np.arange(len(frame.index)))
    if not hasattr(estimator, "n_features_in_"):
        return every_column
    has_outcome_too = outcome is not None and outcome.name in frame
    if estimator.n_features_in_ != every_column.shape[1] or has_outcome_too:
        raise InputError(
            f"The model {name!r} was fitted on {estimator.n_features_in_} columns without names. "
            f"Give just those columns as the data, or {_BY_HAND}."
        )
    return every_column.to_numpy()


def _positive_classes(
    estimator: Any, name: str, outcome: "pd.Series[Any] | None", positive: Any
) -> list[bool]:
    """Whether each of its classes is the outcome that the score is to predict."""
    if not hasattr(estimator, "classes_"):
        raise InputError(f"The model {name!r} does not name its classes, so {_BY_HAND}.")
    classes = np.asarray(estimator.classes_).tolist()
    if outcome is not None:
        _check_same_values(name, classes, outcome)
    return yes_no.outcome_meanings(name, classes, positive)


def _check_same_values(name: str, classes: Sequence[Any], outcome: "pd.Series[Any]") -> None:
    """A model that was fitted on a recoded outcome does not show which class is which."""
    outcomes = values.factorize(outcome)[1]
    are_classes = set(map(values.plain_spelling, outcomes)) <= set(
        map(values.plain_spelling, classes)
    )
    if not are_classes and not (
        yes_no.is_conventional(classes) and yes_no.is_conventional(outcomes)
    ):
        raise InputError(
            f"The model {name!r} predicts {listing(classes)}, but the outcome {outcome.name!r} has "
            f"{listing(outcomes)}. Give the outcome as the model was fitted on it, or {_BY_HAND}."
        )
