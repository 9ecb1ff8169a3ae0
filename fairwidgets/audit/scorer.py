"""A gap between groups as a scikit-learn scorer. It imports nothing of scikit-learn."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Bools, Floats, floats
from fairwidgets.core.counts.cells import Cells
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.factor import Factor
from fairwidgets.core.counts.unknown import unknown_among
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.metrics import METRICS, OTHER_NAMES
from fairwidgets.core.stats.auc import delong
from fairwidgets.ingest import values
from fairwidgets.ingest.frames import Frame


def scorer(metric: str, *, group: Hashable) -> Callable[..., float]:
    """A scorer for `cross_validate` and `GridSearchCV`: minus the widest gap between groups.

    The positive outcome is the estimator's last class. People of unknown group are left out, as
    is a group in which the metric is undefined. With fewer than two groups, the score is NaN.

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


@dataclass(frozen=True)
class _Scorer:
    metric: str
    group: Hashable

    def __call__(self, estimator: Any, features: Any, outcomes: Any) -> float:
        classes = getattr(estimator, "classes_", ())
        if len(classes) != 2:
            raise InputError("The scorer needs a fitted classifier with two classes.")
        table = pd.DataFrame(features) if isinstance(features, np.ndarray) else features
        codes, groups = values.factorize(Frame(table).column(self.group))
        labels = Factor(str(self.group), tuple(groups)).labels
        unknown = unknown_among(labels)
        known = [codes == code for code, label in enumerate(labels) if label not in unknown]
        event = np.asarray(classes)[1]
        positive = np.ravel(outcomes) == event
        if self.metric == "auc":
            has_chances = hasattr(estimator, "predict_proba")
            scores = (
                estimator.predict_proba(features)[:, 1]
                if has_chances
                else estimator.decision_function(features)
            )
            parts = (
                [Distribution(np.sort(floats(scores)[own & (positive == y)])) for y in (0, 1)]
                for own in known
            )
            found = floats([delong(*pair).value for pair in parts])
        else:
            flagged = np.ravel(estimator.predict(features)) == event

            def by_group(is_in_cell: Bools) -> Floats:
                return floats([np.count_nonzero(is_in_cell & own) for own in known])

            cells = Cells(
                tp=by_group(flagged & positive),
                fp=by_group(flagged & ~positive),
                fn=by_group(~flagged & positive),
                tn=by_group(~flagged & ~positive),
            )
            found = METRICS[self.metric].value(cells)
        defined = found[np.isfinite(found)]
        return float(defined.min() - defined.max()) if len(defined) > 1 else math.nan
