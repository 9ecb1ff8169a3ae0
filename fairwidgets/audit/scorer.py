"""A gap between groups as a scikit-learn scorer. Only its routing of weights imports that."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Bools, Floats, floats
from fairwidgets.core.counts.cells import Cells
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.factor import Factor
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.counts.unknown import unknown_among
from fairwidgets.core.errors import InputError, one_of, unknown
from fairwidgets.core.metrics import METRICS, OTHER_NAMES
from fairwidgets.core.stats.auc import delong
from fairwidgets.ingest import values
from fairwidgets.ingest.frames import Frame


def scorer(metric: str, *, group: Hashable) -> "_Scorer":
    """A scorer for `cross_validate` and `GridSearchCV`: minus the widest gap between groups.

    The positive outcome is the estimator's last class. People of unknown group are left out, as
    is a group in which the metric is undefined. With fewer than two groups, the score is NaN.

    It takes `sample_weight` as scikit-learn's own scorers do, and has their `set_score_request`.
    It needs the group's column, so it cannot serve `RFECV`, which drops and renumbers columns, or
    `TunedThresholdClassifierCV`, which hands a scorer none.

    Parameters
    ----------
    metric
        Such as "fpr" or "selection_rate".
    group
        A column of X: its name, or for an array its position.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> X, y = fw.datasets.compas()[["sex"]], fw.datasets.compas()["two_year_recid"]
    >>> fw.scorer("fpr", group="sex")(DummyClassifier().fit(X, y), X, y)
    0.0
    """
    return _Scorer(one_of("metric", OTHER_NAMES.get(str(metric), metric), list(METRICS)), group)


@dataclass(unsafe_hash=True)
class _Scorer:
    metric: str
    group: Hashable
    # Under metadata routing: whether it wants weights, or under what name. None is "not said".
    weight_request: bool | str | None = None

    def __call__(
        self, estimator: Any, features: Any, outcomes: Any, sample_weight: Any = None
    ) -> float:
        classes = getattr(estimator, "classes_", ())
        if len(classes) != 2:
            raise InputError("The scorer needs a fitted classifier with two classes.")
        event = np.asarray(classes)[1]
        positive = np.ravel(outcomes) == event
        weights = _weights(sample_weight, len(positive))
        groups = [is_member & (weights > 0) for is_member in self._known_groups(features)]
        if self.metric == "auc":
            found = _aucs(_scores(estimator, features), positive, weights, groups)
        else:
            flagged = np.ravel(estimator.predict(features)) == event
            found = METRICS[self.metric].value(_cells(flagged, positive, weights, groups))
        defined = found[np.isfinite(found)]
        return float(defined.min() - defined.max()) if len(defined) > 1 else math.nan

    def _known_groups(self, features: Any) -> list[Bools]:
        if isinstance(features, np.ndarray):
            if isinstance(self.group, str):
                raise InputError(
                    f"The scorer was given an array, which has no column {self.group!r}. Pass a "
                    "frame as X, or give the column's position as group=. With RFECV neither "
                    "works, since it drops and renumbers the columns."
                )
            features = pd.DataFrame(features)
        frame = Frame(features)
        if self.group not in frame:
            absent = unknown("column", self.group, frame.names)
            raise InputError(f"{absent} If RFECV has dropped it, give that another scorer.")
        codes, groups = values.factorize(frame.column(self.group))
        labels = Factor(str(self.group), tuple(groups)).labels
        not_known = unknown_among(labels)
        return [codes == code for code, label in enumerate(labels) if label not in not_known]

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        self.weight_request = sample_weight
        return self

    # What follows is what scikit-learn asks of a scorer.

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=f"fw.scorer({self.metric!r})")
        request.score.add_request(param="sample_weight", alias=self.weight_request)
        return request

    def _accept_sample_weight(self) -> bool:
        return True

    @property
    def _score_func(self) -> NoReturn:
        raise InputError(
            "TunedThresholdClassifierCV does not show its scorer the groups. To choose a cutoff by "
            "a gap, build fw.Audit(X, score=model, ...) and use its sweep() or equalize()."
        )


def _weights(given: Any, rows: int) -> Floats:
    if given is None:
        return np.ones(rows)
    weights = values.multipliers("weight", pd.Series(np.ravel(given), name="sample_weight"))
    if len(weights) != rows or np.isnan(weights).any():
        raise InputError(f"sample_weight needs a number for each of the {rows:,} rows.")
    return weights


def _scores(estimator: Any, features: Any) -> Floats:
    if hasattr(estimator, "predict_proba"):
        return floats(estimator.predict_proba(features)[:, 1])
    return floats(estimator.decision_function(features))


def _aucs(scores: Floats, positive: Bools, weights: Floats, groups: list[Bools]) -> Floats:
    def distribution(chosen: Bools) -> Distribution:
        order = np.argsort(scores[chosen])
        weight = weights[chosen][order]
        totals = Totals(people=np.ones(len(order)), weight=weight, squared_weight=weight**2)
        return Distribution(scores[chosen][order], totals)

    aucs = [delong(distribution(own & ~positive), distribution(own & positive)) for own in groups]
    return floats([auc.value for auc in aucs])


def _cells(flagged: Bools, positive: Bools, weights: Floats, groups: list[Bools]) -> Cells:
    def by_group(is_in_cell: Bools) -> Floats:
        return floats([weights[is_in_cell & own].sum() for own in groups])

    return Cells(
        tp=by_group(flagged & positive),
        fp=by_group(flagged & ~positive),
        fn=by_group(~flagged & positive),
        tn=by_group(~flagged & ~positive),
    )
