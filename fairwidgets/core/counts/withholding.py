"""Withhold small groups and strata from the counts themselves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats, Ints
from fairwidgets.core.counts.factor import WITHHELD, Factor
from fairwidgets.core.counts.facts import FACTS
from fairwidgets.core.counts.fingerprint import hash_of_counts
from fairwidgets.core.counts.study import Study, buckets_by_group
from fairwidgets.core.counts.tally import Tally, merge_splits
from fairwidgets.core.counts.timeline import POOLED
from fairwidgets.core.errors import InputError, number

_GROUPS_NOTICE = "Groups of fewer than"
_PERIODS_NOTICE = "Figures for fewer than {} people in a period are withheld."
# A fingerprint may come from anyone's file, and each minimum in it costs a pass over the buckets.
_MOST_MINIMUMS = 8


@dataclass(frozen=True, eq=False, kw_only=True)
class SharedStudy(Study):
    """A study made from another, by withholding or by saving and loading."""

    # Each `min_group_size` that has been applied, rising.
    minimums: tuple[int, ...] = ()
    # The study before anything was withheld, where it is in memory. It is never exported.
    whole: Study | None = None
    # As they were before the counts were saved or given a new scale, which could move the hash.
    saved_fingerprint: str = ""
    saved_full_fingerprint: str = ""
    # Whether whole groups are gone, and not only pooled within.
    lacks_groups: bool = False

    @cached_property
    def fingerprint(self) -> str:
        """The hash of the counts that remain, and then each minimum: "0123456789abcdef-20".

        A hash that covered the withheld counts too would let a reader test guesses at them.
        """
        return self.saved_fingerprint or self._with_minimums(known_then_withheld(self))

    @cached_property
    def full_fingerprint(self) -> str:
        if not self.outcomes_unknown:
            return self.saved_full_fingerprint or self.fingerprint
        return self.saved_full_fingerprint or self._with_minimums(self)

    def _with_minimums(self, hashed: Study) -> str:
        return "-".join([hash_of_counts(hashed), *map(str, self.minimums)])


def known_then_withheld(study: Study) -> Study:
    """Those with a known outcome, withheld by their own numbers: what release 0.2.0 counted.

    Known outcomes are fewer than people, so this shows no more of them than the study does.
    """
    whole = whole_of(study)
    if not whole.outcomes_unknown:
        return study
    known = whole.with_known_outcomes()
    try:
        for least in minimums_of(study):
            known, _ = withhold(known, least)
    except InputError:  # No group has enough of them.
        return study.with_known_outcomes()
    return known


def minimums_of(source: Study | str) -> tuple[int, ...]:
    """The minimum sizes applied to a study, or to the study that a fingerprint came from."""
    if isinstance(source, Study):
        return source.minimums if isinstance(source, SharedStudy) else ()
    _, *after_hash = source.split("-")
    sizes = [int(part) for part in after_hash[:_MOST_MINIMUMS] if part.isdecimal()]
    return tuple(size for size in sizes if size > 0)


def whole_of(study: Study) -> Study:
    return study.whole if isinstance(study, SharedStudy) and study.whole else study


def minimum_of(source: Study | str) -> int:
    return max(minimums_of(source), default=0)


def withheld_labels(study: Study) -> set[str]:
    """The levels that have gone, as far as the whole study is in memory to tell."""

    def labels_in(each: Study) -> set[str]:
        return {label for factor in each.factors for label in factor.labels}

    return labels_in(whole_of(study)) - labels_in(study)


def has_withheld_groups(study: Study) -> bool:
    return isinstance(study, SharedStudy) and study.lacks_groups


def notice_tells_of_groups(notice: str) -> bool:
    """`lacks_groups` for a saved audit, whose released format holds it only in the notice."""
    return _GROUPS_NOTICE in notice


def same_data(study: Study, fingerprint: str) -> bool:
    """Whether either kind of fingerprint is of this study's data, with more or less withheld."""
    if fingerprint in study.fingerprints.values():
        return True
    study = whole_of(study)
    try:
        for least in minimums_of(fingerprint):
            study, _ = withhold(study, least)
    except InputError:
        return False
    return fingerprint in study.fingerprints.values()


class _Bucket(NamedTuple):
    """One that remains after withholding."""

    # Its level in each group column, and then in each covariate.
    codes: list[int]
    # The buckets of the whole study that it holds: several, where small strata are pooled.
    members: list[int]
    is_pool: bool = False


def withhold(study: Study, least: int) -> tuple[Study, Ints]:
    """Drop groups under `least` people, and pool each group's small strata into one.

    Pooling keeps every remaining group's totals exact. Also returns where each bucket went, or -1.
    """
    least = int(np.ceil(number("min_group_size", least, 1)))
    if least <= minimum_of(study):
        return study, np.arange(len(study.buckets))
    covariates = [_with_withheld(factor) for factor in study.covariates]
    pool_codes = [factor.code(WITHHELD) for factor in covariates]
    without_rare, bucket_codes = _without_rare_levels(study, least)
    remaining = _remaining_buckets(study, bucket_codes, least, pool_codes)
    if not remaining:
        raise InputError(f"Every group has fewer than {least} people. Lower min_group_size.")

    members = [bucket.members for bucket in remaining]
    moved = np.full(len(study.buckets), -1, dtype=np.intp)
    for new, old in enumerate(members):
        moved[old] = new
    people = study.any_tally.people
    dropped = round(people[moved < 0].sum())
    pooled = round(sum(people[bucket.members].sum() for bucket in remaining if bucket.is_pool))

    excluded = dict(study.excluded)
    if dropped >= least:  # A smaller total is not given: it may be the size of a single group.
        excluded[f"withheld: in a group of fewer than {least}"] = dropped
    group_columns = len(study.groups)
    factors, codes = _without_unused_levels([*without_rare, *covariates], remaining)
    groups = tuple(factors[:group_columns])
    levels_before, levels_after = (
        sum(len(f.levels) for f in each) for each in (study.groups, groups)
    )
    lacks_groups = dropped > 0 or levels_after < levels_before
    notice = _notice(study, least, lacks_groups=lacks_groups, dropped=dropped, pooled=pooled)
    # Nothing is copied unless it is named here, since any field of a study could name a group.
    facts = {
        name: fact.metadata["redacted"](getattr(study, name), groups)
        for name, fact in FACTS.items()
    }
    changed: dict[str, Any] = {
        "words": study.words,
        "groups": groups,
        "covariates": tuple(factors[group_columns:]),
        "buckets": codes,
        "tallies": {name: _regrouped(tally, members) for name, tally in study.tallies.items()},
        "amounts": {
            name: amount.regrouped(moved).protected(buckets_by_group(codes, group_columns), least)
            for name, amount in study.amounts.items()
        },
        "products": study.products and study.products.regrouped(moved),
        "excluded": excluded,
        "withheld": f"{study.withheld} {notice}".strip(),
    }
    if study.timeline is not None:
        timeline, slices = study.timeline.after_withholding(moved, least)
        by_period = {name: _regrouped(tally, slices) for name, tally in timeline.tallies.items()}
        changed["timeline"] = replace(timeline, tallies=by_period)
        if POOLED in timeline.period_of_slice:
            changed["withheld"] = f"{changed['withheld']} {_PERIODS_NOTICE.format(least)}".strip()
    shared = SharedStudy(
        **(facts | changed),
        minimums=(*minimums_of(study), least),
        whole=whole_of(study),
        lacks_groups=lacks_groups or has_withheld_groups(study),
    )
    return shared, moved


def _without_rare_levels(study: Study, least: int) -> tuple[list[Factor], Ints]:
    """The group columns and the buckets' codes, which may now repeat.

    Where groups overlap, someone who is in a small one still counts in their others.
    """
    factors, codes = list(study.groups), study.buckets.copy()
    for column, factor in enumerate(study.groups):
        if not factor.combinations:
            continue
        people = study.grouping((factor.name,)).people
        rare = {code for (code,), count in people.items() if count < least}
        # Those who have only rare levels keep them, and are then too few to remain.
        shorter = [
            tuple(code for code in each if code not in rare) or each for each in factor.combinations
        ]
        new_code = {each: code for code, each in enumerate(sorted(set(shorter)))}
        factors[column] = replace(factor, combinations=tuple(new_code))
        codes[:, column] = np.array([new_code[each] for each in shorter])[codes[:, column]]
    return factors, codes


def _remaining_buckets(
    study: Study, codes: Ints, least: int, pool_codes: list[int]
) -> list[_Bucket]:
    """`pool_codes` are those of the level `WITHHELD` in each covariate."""
    people, columns = study.any_tally.people, len(study.groups)
    with_outcome = people - study.any_tally.people_unknown

    def size(buckets: Sequence[_Bucket]) -> float:
        return float(people[_members_of(buckets)].sum())

    by_group: dict[tuple[int, ...], list[_Bucket]] = {}
    for members in buckets_by_group(codes, len(study.factors)):
        bucket = _Bucket(codes=codes[members[0]].tolist(), members=list(members))
        by_group.setdefault(tuple(bucket.codes[:columns]), []).append(bucket)

    remaining = []
    for group, buckets in by_group.items():
        if size(buckets) < least:
            continue
        pool = [each for each in buckets if pool_codes and each.codes[columns:] == pool_codes]
        others = [each for each in buckets if each not in pool]
        # In order of known outcomes, so that `known_then_withheld` pools all that is pooled here.
        others.sort(key=lambda each: (with_outcome[each.members].sum(), each.members))
        pool += [each for each in others if size([each]) < least]
        for bucket in [each for each in others if size([each]) >= least]:
            # A pool that is itself too small would give its members away, so it takes the next
            # smallest stratum too.
            if 0 < size(pool) < least:
                pool.append(bucket)
            else:
                remaining.append(bucket)
        if pool:
            remaining.append(_Bucket([*group, *pool_codes], _members_of(pool), len(pool) > 1))
    # By level, and not by size, so that the order of the buckets reveals nothing.
    return sorted(remaining, key=lambda bucket: bucket.codes)


def _members_of(buckets: Sequence[_Bucket]) -> list[int]:
    return [member for bucket in buckets for member in bucket.members]


def _without_unused_levels(
    factors: list[Factor], buckets: list[_Bucket]
) -> tuple[list[Factor], Ints]:
    """The columns and the buckets' codes, renumbered. An empty level would show a withheld name."""
    codes = np.array([bucket.codes for bucket in buckets], dtype=np.intp)
    narrowed = []
    for column, factor in enumerate(factors):
        used, renumbered = np.unique(codes[:, column], return_inverse=True)
        codes[:, column] = renumbered
        narrowed.append(factor.narrowed(used))
    return narrowed, codes


def _with_withheld(factor: Factor) -> Factor:
    return Factor(factor.name, tuple(dict.fromkeys([*factor.levels, WITHHELD])))


def _regrouped(tally: Tally, members: list[list[int]]) -> Tally:
    """The tally with each list of buckets merged into one, now and after any recount."""
    source = tally.recount

    def recount(edges: Floats) -> Tally:
        assert source is not None
        return _regrouped(source(edges), members)

    def rescale(kept: Sequence[int]) -> Tally:
        assert tally.rescale is not None
        return _regrouped(tally.rescale([old for new in kept for old in members[new]]), members)

    buckets = tuple(merge_splits([tally.buckets[bucket] for bucket in pool]) for pool in members)
    return Tally(
        tally.scale,
        buckets,
        tally.edges,
        recount if source else None,
        rescale if tally.rescale else None,
    )


def _notice(study: Study, least: int, *, lacks_groups: bool, dropped: int, pooled: int) -> str:
    sentences = []
    if lacks_groups:
        in_all = f" (fewer than {least} people in all)" if 0 < dropped < least else ""
        if study.has_overlap and dropped:
            in_all = f", and so is anyone whose mix of groups is as rare{in_all}"
        sentences.append(f"{_GROUPS_NOTICE} {least} people are withheld{in_all}.")
        if dropped and len(study.groups) > 1:
            sentences.append("They are also left out when the groups are formed by fewer columns.")
    if pooled:
        sentences.append(
            f"Strata with fewer than {least} people of a group are pooled as {WITHHELD}, with the "
            f"next smallest where too few would remain. Those {pooled:,} people count in their "
            "group's totals, but in no named stratum."
        )
    return " ".join(sentences)
