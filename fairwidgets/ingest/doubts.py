"""Warnings about data that was usable, but may not be what the user meant."""

import math

from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.tally import Split, Tally, merge_splits
from fairwidgets.core.errors import warn

_SAMPLE = 20_000


def raise_doubts(study: Study) -> None:
    if study.excluded:
        reasons = ", ".join(f"{rows:,} with {reason}" for reason, rows in study.excluded.items())
        warn(f"Rows were left out: {reasons}. They are counted in audit.excluded.")
    for name, tally in study.tallies.items():
        auc = _sample(tally).auc
        # Perfect separation has no variance to estimate.
        margin = 0 if auc.value == 0 else 3 * math.sqrt(auc.variance)
        if auc.value + margin < 0.5:
            warn(
                f"The AUC of {name!r} is about {auc.value:.2f}, under 0.5: its direction may be "
                "reversed. It is used as given. Higher scores should predict the positive "
                "outcome; check positive=, or negate the score."
            )


def _sample(tally: Tally) -> Split:
    def thinned(part: Distribution, outcome: int) -> Distribution:
        step = steps[outcome]
        return part if part.amounts is not None else Distribution(part.scores[step // 2 :: step])

    steps = [1 + sum(len(bucket[y].scores) for bucket in tally.buckets) // _SAMPLE for y in (0, 1)]
    return merge_splits(
        [Split(*(thinned(bucket[y], y) for y in (0, 1))) for bucket in tally.buckets]
    )
