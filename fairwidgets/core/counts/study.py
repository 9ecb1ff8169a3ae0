"""Everything that an audit knows once the rows have been counted."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from typing import Self

import numpy as np

from fairwidgets.core.arrays import Bools, Ints
from fairwidgets.core.counts.amount import Amount
from fairwidgets.core.counts.factor import MISSING, WITHHELD, Factor
from fairwidgets.core.counts.facts import Facts
from fairwidgets.core.counts.fingerprint import hash_of_counts
from fairwidgets.core.counts.grouping import Codes, Grouping, memberships
from fairwidgets.core.counts.names import (
    LevelName,
    absent_level,
    group_name,
    names_of_groups,
    names_of_strata,
)
from fairwidgets.core.counts.products import Products
from fairwidgets.core.counts.scarce_outcomes import scarce_ends
from fairwidgets.core.counts.tally import Tally
from fairwidgets.core.counts.timeline import Timeline
from fairwidgets.core.counts.unknown import unknown_among
from fairwidgets.core.errors import InputError, number, one_of, unknown
from fairwidgets.core.metrics import MARGINS, METRICS, OTHER_NAMES, Metric, own_metric
from fairwidgets.core.words import Words

# Pairs of a covariate and the codes of the levels that are kept.
Where = tuple[tuple[str, Codes], ...]

# The margin of a confusion table that lies at each end of the score.
_DECISION_AT = {"low": "clear", "high": "flagged"}
NEEDS_KNOWN_GROUPS = (
    "{what} needs to know each person's group, and {column!r} gives only their chances. Gaps in "
    "rates and in mean amounts allow for that: see disparities(), amounts() and adverse_impact()."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Study(Facts):
    groups: tuple[Factor, ...]
    covariates: tuple[Factor, ...]
    # A row for each bucket, with the code of its level in each group column and then covariate.
    buckets: Ints
    # By model name. An entry is replaced when a lazy source is counted again.
    tallies: dict[str, Tally]
    excluded: dict[str, int]
    words: Words
    # By name.
    amounts: dict[str, Amount] = field(default_factory=dict)
    # With `period=`, the same people by period.
    timeline: Timeline | None = None
    # What gaps between `estimated` groups need beside the counts.
    products: Products | None = None
    _groupings: dict[tuple[str, ...], Grouping] = field(
        default_factory=dict, init=False, repr=False
    )

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        """The metrics that this study has. One that cannot be known says why, and gives NaN."""
        if self.outcome is None:
            return {"selection_rate": METRICS["selection_rate"]}
        every = METRICS | {name: own_metric(name, formula) for name, formula in self.formulas}
        unseen = [cell for end in self._scarce_ends for cell in MARGINS[_DECISION_AT[end]]]
        return every | {
            name: replace(metric, why_unknowable=self.why_errors_unknowable)
            for name, metric in every.items()
            if metric.needs_any(unseen)
        }

    def can_know(self, metric: str) -> bool:
        """False without an outcome, or if the metric needs outcomes that the decision hides."""
        return metric in self.metrics and not self.metrics[metric].why_unknowable

    @property
    def knows_errors(self) -> bool:
        """Whether outcomes are known on both sides of the decision, as error rates and Δ need."""
        return self.outcome is not None and not self._scarce_ends

    @cached_property
    def _scarce_ends(self) -> list[str]:
        """Outcomes that follow one model's decision are as selective for any other model."""
        tallies = list(self.tallies.values())
        if self.timeline is not None and self.timeline.awaits_outcomes.any():
            # If scores drift, outcomes that are only late would seem to follow the score.
            tallies = self.timeline.with_outcomes_in(self.tallies)
        return next(filter(None, map(scarce_ends, tallies)), [])

    @property
    def why_errors_unknowable(self) -> str:
        """Empty unless having an outcome follows the decision."""
        ends, phrases = self._scarce_ends, self.words.phrases
        if not ends:
            return ""
        if self.decided:
            return f"outcomes are mostly missing for {phrases[f'those_{_DECISION_AT[ends[0]]}']}"
        return f"outcomes are mostly missing at {' and '.join(ends)} scores"

    @property
    def has_effective_sizes(self) -> bool:
        """Whether intervals rest on other sizes than the numbers of people."""
        return self.weighted or self.cluster is not None

    @property
    def estimated_column(self) -> int:
        """The position of the `estimated` column among the `groups`."""
        return _position("group column", self.groups, str(self.estimated))

    @property
    def has_overlap(self) -> bool:
        """Whether some group column is `fw.Overlapping`."""
        return any(factor.combinations for factor in self.groups)

    def unknown_labels(self, factor: Factor) -> list[str]:
        """The labels of a column that mean "not known". Unless the user listed them, we guess."""
        guessed = [] if factor.name in self.missing_stated else unknown_among(factor.labels)
        return [text for text in factor.labels if text == MISSING or text in guessed]

    @cached_property
    def unknown_codes(self) -> list[set[int]]:
        """For each group column, the codes of its `unknown_labels`."""
        return [
            set(map(factor.code_of_label, self.unknown_labels(factor))) for factor in self.groups
        ]

    def metric(self, given: object) -> Metric:
        """The metric that a user names, or an error that says why there is none."""
        is_ours = isinstance(given, str) and given in self.metrics
        asked = given if is_ours else OTHER_NAMES.get(str(given).casefold(), given)
        name = one_of("metric", asked, list(METRICS | self.metrics))
        if name not in self.metrics:
            self.need_outcome(f"The metric {name!r}")
        return self.metrics[name]

    def model_named(self, given: object) -> str:
        return one_of("model", str(given), list(self.tallies))

    def cutoff_of(self, model: str, given: object, argument: str = "cutoff") -> float:
        """From a number, the name of a band, or a code's label."""
        scores = {name: score for score, name in self.score_names(model).items()}
        if not (scores and isinstance(given, str)):
            return number(argument, given)
        typed = next((name for name in scores if name.casefold() == given.casefold()), given)
        return scores[one_of(f"band of {model!r} named", typed, list(scores))]

    def score_names(self, model: str) -> dict[float, str]:
        """Every score that has a name, whether or not anyone has it."""
        places = enumerate(dict(self.band_names).get(model, ()), start=1)
        named = dict(self.value_labels).get(model, places)
        return {float(score): name for score, name in named}

    def bands_of(self, model: str) -> dict[float, str]:
        """The names that people read in place of scores. Labels serve if every score has one."""
        names, levels = self.score_names(model), self.tallies[model].scale.band_levels
        if model not in dict(self.value_labels):
            return names
        if levels is None or not all(level in names for level in levels.tolist()):
            return {}
        return {level: names[level] for level in levels.tolist()}

    def band_at(self, model: str, cutoff: float) -> str | None:
        return self.bands_of(model).get(cutoff)

    def count_at(self, model: str, cutoffs: Sequence[float]) -> None:
        """Make a model's counts exact at these cutoffs, counting its source again if need be."""
        self.tallies[model] = self.tallies[model].exact_at(cutoffs)
        if self.timeline is not None:
            self.timeline.count_at(model, cutoffs)

    @property
    def factors(self) -> tuple[Factor, ...]:
        """In the order of the columns of `buckets`."""
        return (*self.groups, *self.covariates)

    @cached_property
    def level_names(self) -> list[tuple[LevelName, ...]]:
        """For each of the `factors`, what people read for its levels."""
        of_groups = names_of_groups(self.groups, self.words.people)
        return [*of_groups, *map(names_of_strata, self.covariates)]

    def group_named(self, columns: Sequence[str], labels: Sequence[str]) -> str:
        """What people read for a group in portable form, which may be of other data."""
        levels = [
            self._level_name(column, label, first=0)
            for column, label in zip(columns, labels, strict=False)
        ]
        return group_name(levels)

    def stratum_named(self, covariate: str, label: str) -> str:
        """The same for a covariate's level, where the covariate is named beside it."""
        return self._level_name(covariate, label, first=len(self.groups)).value

    def _level_name(self, column: str, label: str, first: int) -> LevelName:
        """It looks among the `factors` from the `first` on."""
        for factor, levels in zip(self.factors[first:], self.level_names[first:], strict=True):
            if factor.name == column and label in factor.labels:
                return levels[factor.labels.index(label)]
        return absent_level(column, label)

    @property
    def any_tally(self) -> Tally:
        return next(iter(self.tallies.values()))

    @cached_property
    def outcomes_unknown(self) -> int:
        """How many people have a decision and no known outcome."""
        return round(float(self.any_tally.people_unknown.sum()))

    def with_known_outcomes(self) -> Self:
        """Without those people. Every bucket keeps its place, so any state serves for both."""
        if not self.any_tally.has_unknown:
            return self
        tallies = {name: tally.map(attrgetter("known")) for name, tally in self.tallies.items()}
        return replace(self, tallies=tallies, timeline=None)

    def grouping(self, columns: tuple[str, ...]) -> Grouping:
        """The groups that these columns form. Only combinations that occur are groups."""
        if columns not in self._groupings:
            self._groupings[columns] = self._new_grouping(columns)
        return self._groupings[columns]

    def _new_grouping(self, columns: tuple[str, ...]) -> Grouping:
        positions = [_position("group column", self.groups, name) for name in columns]
        factors = tuple(self.groups[position] for position in positions)
        members: dict[Codes, list[int]] = {}
        found = memberships(factors, self.buckets[:, positions])
        for bucket, codes in zip(found.bucket.tolist(), found.codes.tolist(), strict=True):
            members.setdefault(tuple(codes), []).append(bucket)
        groups = sorted(members)
        unknown_groups: set[Codes] = set()
        for column, position in enumerate(positions):
            unknown_levels = self.unknown_codes[position]
            unknown_groups.update(codes for codes in groups if codes[column] in unknown_levels)
        return Grouping(
            factors=factors,
            level_names=tuple(self.level_names[position] for position in positions),
            buckets={codes: tuple(members[codes]) for codes in groups},
            people={codes: float(self.any_tally.people[members[codes]].sum()) for codes in groups},
            unknown=frozenset(unknown_groups),
        )

    @property
    def buckets_of_finest_groups(self) -> list[tuple[int, ...]]:
        """For each set of people who are alike in every group column."""
        return buckets_by_group(self.buckets, len(self.groups))

    def covariate(self, name: object) -> Factor:
        if not self.covariates:
            raise InputError(f"This audit has no covariates. Build it with covariates=[{name!r}].")
        return self.covariates[_position("covariate", self.covariates, str(name))]

    def strata_of_buckets(self, covariate: object) -> Ints:
        """The code of a covariate's level in each bucket."""
        position = self.covariates.index(self.covariate(covariate))
        return self.buckets[:, len(self.groups) + position]

    def kept(self, buckets: tuple[int, ...], where: Where) -> tuple[int, ...]:
        """Those of the buckets that a filter keeps."""
        # Not only covariates: a table that is split by a group column filters on that.
        columns = {factor.name: column for column, factor in enumerate(self.factors)}
        for name, codes in where:
            factor, bucket_codes = self.factors[columns[name]], self.buckets[:, columns[name]]
            passing = factor.bucket_codes_with(codes)
            buckets = tuple(bucket for bucket in buckets if bucket_codes[bucket] in passing)
        return buckets

    @cached_property
    def pooled(self) -> Bools:
        """Which buckets are a group's small strata, put together by `min_group_size`."""
        if not self.withheld or not self.covariates:
            return np.zeros(len(self.buckets), dtype=bool)
        is_pool = np.array([label == WITHHELD for label in self.covariates[-1].labels])
        return is_pool[self.buckets[:, -1]]

    def is_withheld(self, buckets: Sequence[int], where: Where) -> bool:
        """Whether a filter finds nobody among these buckets, though some may be in their pool."""
        return not self.kept(tuple(buckets), where) and bool(self.pooled[list(buckets)].any())

    def need_known_groups(self, what: str, columns: Collection[str] | None = None) -> None:
        """For what expected counts cannot give. It divides people by these columns, or by all."""
        if self.estimated is not None and (columns is None or self.estimated in columns):
            raise InputError(NEEDS_KNOWN_GROUPS.format(what=what, column=self.estimated))

    def need_decision(self, what: str) -> None:
        if not self.has_decision:
            raise InputError(
                f"{what} needs a score or a decision, and this audit has only amounts. Build it "
                "with score= or prediction=, or use amounts() and explain()."
            )

    def need_amounts(self, what: str) -> None:
        if not self.amounts:
            raise InputError(f"{what} needs an amount. Build the audit with amount=.")

    def need_outcome(self, what: str) -> None:
        self.need_decision(what)
        if self.outcome is None:
            raise InputError(
                f"{what} needs to know what happened, and this audit has no outcome. Build it "
                "with outcome=, or use selection rates and adverse_impact()."
            )

    def need_errors(self, what: str) -> None:
        self.need_outcome(what)
        if not self.knows_errors:
            raise InputError(self.unknowable(f"{what} rests on error rates, which"))

    def knowable_metric(self, given: object) -> Metric:
        """As `metric`, for a result that would mean nothing if the metric cannot be known."""
        metric = self.metric(given)
        if metric.why_unknowable:
            raise InputError(self.unknowable(f"The metric {metric.name!r}"))
        return metric

    def unknowable(self, subject: str) -> str:
        return (
            f"{subject} cannot be known: {self.why_errors_unknowable}. "
            "Use selection rates and adverse_impact()."
        )

    def need_score(self, what: str) -> None:
        if not self.has_decision:
            raise InputError(
                f"{what} needs a score, and this audit has only amounts. Build it with score=."
            )
        if self.decided:
            raise InputError(
                f"{what} needs a score, and this audit has decisions that are already made. "
                "Build it with score= in place of prediction=."
            )

    @cached_property
    def fingerprint(self) -> str:
        """Changes when the counts do, and not with row order, dtype or frame library.

        It covers those with a known outcome, as it did when old notes and homework were written.
        """
        return hash_of_counts(self.with_known_outcomes())

    @cached_property
    def full_fingerprint(self) -> str:
        """One that covers everyone. It is the same where every outcome is known."""
        return hash_of_counts(self) if self.outcomes_unknown else self.fingerprint

    @property
    def fingerprints(self) -> dict[str, str]:
        """As a note, a saved audit and a page hold them: the second only where it differs."""
        if self.full_fingerprint == self.fingerprint:
            return {"fingerprint": self.fingerprint}
        return {"fingerprint": self.fingerprint, "full_fingerprint": self.full_fingerprint}


def buckets_by_group(codes: Ints, group_columns: int) -> list[tuple[int, ...]]:
    """The buckets that share their codes in the first columns, in the order of those codes."""
    by_group: dict[Codes, list[int]] = {}
    for bucket, group in enumerate(codes[:, :group_columns].tolist()):
        by_group.setdefault(tuple(group), []).append(bucket)
    return [tuple(by_group[group]) for group in sorted(by_group)]


def _position(kind: str, factors: Sequence[Factor], name: str) -> int:
    names = [factor.name for factor in factors]
    if name not in names:
        raise unknown(kind, name, names)
    return names.index(name)
