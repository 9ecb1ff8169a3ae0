"""Warnings about data that was usable, but may not be what the user meant."""

import math

import numpy as np

from fairwidgets.core.arrays import divide, floats
from fairwidgets.core.counts.distribution import Distribution, merge
from fairwidgets.core.counts.factor import MISSING
from fairwidgets.core.counts.grouping import memberships
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.tally import Split, Tally, parts_of_all
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.counts.unknown import means_not_scored
from fairwidgets.core.errors import Remedy, concerning, listing, warn
from fairwidgets.core.stats.effective_size import effective_size
from fairwidgets.ingest.arguments import Arguments
from fairwidgets.ingest.missing import are_listed, with_codes_and_labels
from fairwidgets.ingest.not_numbers import as_not_known
from fairwidgets.ingest.spelling import may_mean_total, means_total
from fairwidgets.ingest.stray_codes import stray_codes

# An AUC from about this many people of each outcome is enough to tell its direction.
_AUC_SAMPLE = 20_000
# The AUC must lie this many standard errors under 0.5, so that chance seldom causes a warning.
_STANDARD_ERRORS = 3
# With fewer people than this in the average group, each can have one outcome by chance.
_FEWEST_PER_GROUP = 10
# A row is heavy at this many times its group's mean weight. Surveys trim their weights below that.
_HEAVY = 10
# Up to this many heavy rows are too few to show how the people whom they stand for vary.
_FEW_HEAVY_ROWS = 10


def warn_about_data(study: Study) -> None:
    if study.excluded:
        reasons = ", ".join(f"{rows:,} with {reason}" for reason, rows in study.excluded.items())
        message = f"Rows were left out: {reasons}. They are counted in audit.excluded."
        warn(message + _of_undecided(study))
    with concerning("outcome"):
        _warn_of_unknown_outcomes(study)
        _warn_of_one_outcome(study)
        _warn_if_a_group_tells_the_outcome(study)
    for model, tally in study.tallies.items():
        with concerning("prediction" if study.decided else "score"):
            if not _warn_of_unscored_bands(study, model):
                _warn_of_stray_codes(model, tally)
            if study.knows_errors:
                _warn_if_reversed(model, tally)


def _of_undecided(study: Study) -> str:
    people = sum(count for _unknown_in, _levels, count in study.undecided)
    if not people:
        return ""
    return f" Local Law 144's tables still count the {people:,.0f} whose group is not known."


def warn_of_unknown_labels(study: Study) -> None:
    """Call this after small groups are withheld, or the warning could name one of them."""
    for factor in study.groups:
        labels = [label for label in study.unknown_labels(factor) if label != MISSING]
        if labels:
            warn(
                f"In {factor.name!r}, {listing(labels)} seems to mean that the group is not known. "
                "Those people keep their row, but are no benchmark or default reference. Say so "
                f"with missing={ {factor.name: labels} }, or that every label is a real group with "
                f"missing={ {factor.name: []} } (--missing on the command line).",
                about="group",
                remedies=[as_not_known(factor.name, labels), _all_real(factor.name)],
            )


def warn_of_groups_named_total(study: Study, arguments: Arguments) -> None:
    """For totals that were not left out: on an engine, with no count=, or if the sums disagree."""
    for column, factor in enumerate(study.factors):
        if arguments.has_no_codes(factor.name) or not any(map(may_mean_total, factor.labels)):
            continue
        by_bucket = floats([split.total.weight for split in study.any_tally.buckets])
        found = memberships([factor], study.buckets[:, [column]])
        sizes = np.bincount(found.codes[:, 0], weights=by_bucket[found.bucket])
        is_half_or_more = (sizes >= by_bucket.sum() / 2) & (sizes < sizes.sum())
        labels = [
            label
            for label, is_large in zip(factor.labels, is_half_or_more, strict=False)
            if means_total(label) or (may_mean_total(label) and is_large)
        ]
        if labels:
            warn(
                f"In {factor.name!r}, {listing(labels)} was counted like any other value. If those "
                "rows add up others, people are counted twice: take the rows out. If not, say that "
                f"every label is real with missing={ {factor.name: []} }.",
                about="group" if factor in study.groups else "covariates",
                remedies=[_all_real(factor.name)],
            )


def _all_real(name: str) -> Remedy:
    return Remedy("Every label is a real group", {"missing": {name: []}})


def warn_of_heavy_rows(study: Study) -> None:
    """Call this too after small groups are withheld."""
    if not study.weighted:
        return
    grouping = study.grouping(tuple(factor.name for factor in study.groups))
    found = []
    for codes, buckets in grouping.buckets.items():
        parts = parts_of_all([study.any_tally.buckets[bucket] for bucket in buckets])
        if share := _share_of_a_few_heavy_rows(parts):
            found.append(f"{grouping.label(codes)} ({share:.0%})")
    if found:
        warn(
            f"A few rows carry much of the weight in {listing(found)}. Rates there hang on those "
            "rows, and intervals can be too narrow. Check weight=, or trim the largest weights.",
            about="weight",
        )


def _share_of_a_few_heavy_rows(parts: list[Distribution]) -> float:
    """Their share of the weight, if they make most of a rate's variance. Otherwise zero.

    An engine adds up the rows that have much the same score. Kish's formula then tells how many
    rows such an entry is worth, and a heavy row among very many light ones goes unseen.
    """
    entries = Totals.concatenate([part.entries.without_clusters for part in parts])
    everyone = entries.pooled()
    typical_weight = divide(entries.squared_weight, entries.weight)
    heavy = entries[typical_weight >= _HEAVY * divide(everyone.weight, everyone.people)]
    are_few = effective_size(heavy).sum() <= _FEW_HEAVY_ROWS + 1e-9
    # The variance of a weighted mean follows the squared weights.
    make_most = heavy.squared_weight.sum() > everyone.squared_weight / 2
    return float(heavy.weight.sum() / everyone.weight) if are_few and make_most else 0.0


def _warn_of_unknown_outcomes(study: Study) -> None:
    if not study.outcomes_unknown:
        return
    message = (
        f"The outcome {study.outcome!r} is not known for {study.outcomes_unknown:,} of "
        f"{study.any_tally.people.sum():,.0f} people. They count in selection rates, and in "
        "nothing that needs an outcome."
    )
    if reason := study.why_errors_unknowable:
        message += f" Error rates cannot be known, since {reason}."
    warn(message)


def _warn_of_one_outcome(study: Study) -> None:
    splits = study.any_tally.buckets
    negatives = sum(float(split.negatives.total.people) for split in splits)
    positives = sum(float(split.positives.total.people) for split in splits)
    known = negatives + positives
    if study.outcome is None or known < _FEWEST_PER_GROUP or (negatives and positives):
        return
    who, undefined = ("All", "positive") if positives else ("None of the", "negative")
    warn(
        f"{who} {known:,.0f} people have the outcome {study.outcome!r}, so false {undefined} rates "
        "and the AUC are undefined. Check outcome= and positive=."
    )


def _warn_of_unscored_bands(study: Study, model: str) -> bool:
    """Warn if someone has a band such as "Not assessed", and say whether anyone has."""
    levels = study.tallies[model].scale.levels
    names = [
        name
        for score, name in study.score_names(model).items()
        if means_not_scored(name) and (levels is None or score in levels)
    ]
    names = [name for name in names if not _is_listed(study, model, name)]
    if names:
        warn(
            f"In {model!r}, {listing(names)} seems to mean that there is no score, but is used as "
            f"one. To leave those rows out, give missing={ {model: names} } (--missing on the "
            "command line).",
            remedies=[as_not_known(model, names, "not scored")],
        )
    return bool(names)


def _is_listed(study: Study, model: str, name: str) -> bool:
    listed = dict(study.not_scored).get(model, ())
    return are_listed([name], with_codes_and_labels(listed, study.score_names(model)))[0]


def _warn_if_a_group_tells_the_outcome(study: Study) -> None:
    """Warn if both outcomes occur, but never within one known group."""
    splits = study.any_tally.buckets
    negatives_by_bucket = floats([split.negatives.total.people for split in splits])
    positives_by_bucket = floats([split.positives.total.people for split in splits])
    for factor in study.groups:
        grouping = study.grouping((factor.name,))
        groups = [
            list(buckets)
            for codes, buckets in grouping.buckets.items()
            if codes not in grouping.unknown
        ]
        negatives = floats([negatives_by_bucket[buckets].sum() for buckets in groups])
        positives = floats([positives_by_bucket[buckets].sum() for buckets in groups])
        are_enough = negatives.sum() + positives.sum() >= _FEWEST_PER_GROUP * len(groups)
        both_occur = negatives.any() and positives.any()
        is_mixed = (negatives > 0) & (positives > 0)
        if are_enough and both_occur and not is_mixed.any():
            warn(
                f"The group column {factor.name!r} gives away the outcome {study.outcome!r}: "
                "within each group, everyone has the same one. Error rates cannot be compared. "
                "Check group= and outcome=."
            )


def _warn_of_stray_codes(model: str, tally: Tally) -> None:
    for code in stray_codes(tally):
        warn(
            f"{model!r} has the value {code}, which lies apart from its other scores and may "
            'mean "not scored". It is used as a score. To leave those rows out, give '
            f"missing={ {model: [code]} } (--missing on the command line).",
            remedies=[as_not_known(model, [code], "not scored")],
        )


def _warn_if_reversed(model: str, tally: Tally) -> None:
    auc = Split(
        negatives=_even_sample([split.negatives for split in tally.buckets]),
        positives=_even_sample([split.positives for split in tally.buckets]),
    ).auc
    # Perfect separation has no variance to estimate.
    margin = 0 if auc.value == 0 else _STANDARD_ERRORS * math.sqrt(auc.variance)
    if auc.value + margin < 0.5:
        warn(
            f"The AUC of {model!r} is about {auc.value:.2f}, under 0.5: its direction may be "
            "reversed. It is used as given. Higher scores should predict the positive "
            "outcome; check positive=, or negate the score."
        )


def _even_sample(parts: list[Distribution]) -> Distribution:
    """Every nth score of each part, merged. A part with counts or weights is kept whole."""
    step = 1 + sum(len(part.scores) for part in parts) // _AUC_SAMPLE
    first = step // 2  # The middle of each step, since its start would favour low scores.

    def sample(part: Distribution) -> Distribution:
        if part.per_score is None:
            return Distribution(part.scores[first::step])
        if part.per_score.is_one_person_each:
            return Distribution(part.scores[first::step], part.per_score[first::step])
        return part

    return merge([sample(part) for part in parts])
