"""Warnings about data that was usable, but may not be what the user meant."""

import math

from fairwidgets.core.arrays import floats
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.factor import MISSING
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.tally import Split, Tally, merge_splits
from fairwidgets.core.errors import listing, warn
from fairwidgets.ingest.stray_codes import stray_codes

_SAMPLE = 20_000
_FEWEST_PER_GROUP = 10


def warn_about_data(study: Study) -> None:
    if study.excluded:
        reasons = ", ".join(f"{rows:,} with {reason}" for reason, rows in study.excluded.items())
        warn(f"Rows were left out: {reasons}. They are counted in audit.excluded.")
    _warn_if_a_group_tells_the_outcome(study)
    for name, tally in study.tallies.items():
        for code in stray_codes(tally):
            warn(
                f"{name!r} has the value {code}, which lies apart from its other scores and may "
                'mean "not scored". It is used as a score. To leave those rows out, give '
                f"missing={ {name: [code]} } (--missing on the command line)."
            )
        auc = _sample(tally).auc
        # Perfect separation has no variance to estimate.
        margin = 0 if auc.value == 0 else 3 * math.sqrt(auc.variance)
        if auc.value + margin < 0.5:
            warn(
                f"The AUC of {name!r} is about {auc.value:.2f}, under 0.5: its direction may be "
                "reversed. It is used as given. Higher scores should predict the positive "
                "outcome; check positive=, or negate the score."
            )


def warn_of_unknown_labels(study: Study) -> None:
    """Apart from the rest, since it must not name what is withheld."""
    for factor in study.groups:
        if labels := [text for text in study.unknown_labels(factor) if text != MISSING]:
            warn(
                f"In {factor.name!r}, {listing(labels)} seems to mean that the group is not known. "
                "Those people keep their row, but are no benchmark or default reference. Say so "
                f"with missing={ {factor.name: labels} }, or that every label is a real group with "
                f"missing={ {factor.name: []} } (--missing on the command line)."
            )


def _warn_if_a_group_tells_the_outcome(study: Study) -> None:
    people = floats([[b[y].total.people for y in (0, 1)] for b in study.any_tally.buckets])
    for factor in study.groups:
        grouping = study.grouping((factor.name,))
        known = (
            list(grouping.buckets[codes]) for codes in grouping.buckets.keys() - grouping.unknown
        )
        table = floats([people[buckets].sum(axis=0) for buckets in known]).reshape(-1, 2)
        is_telling = table.sum() >= _FEWEST_PER_GROUP * len(table) and table.sum(axis=0).all()
        if is_telling and not table.all(axis=1).any():
            warn(
                f"The group column {factor.name!r} gives away the outcome {study.outcome!r}: "
                "within each group, everyone has the same one. Error rates cannot be compared. "
                "Check group= and outcome=."
            )


def _sample(tally: Tally) -> Split:
    def thinned(part: Distribution, outcome: int) -> Distribution:
        step = steps[outcome]
        return part if part.per_score is not None else Distribution(part.scores[step // 2 :: step])

    steps = [1 + sum(len(bucket[y].scores) for bucket in tally.buckets) // _SAMPLE for y in (0, 1)]
    return merge_splits(
        [Split(*(thinned(bucket[y], y) for y in (0, 1))) for bucket in tally.buckets]
    )
