"""Withhold small groups and strata from the counts themselves."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from fairwidgets.core.arrays import Floats, Ints
from fairwidgets.core.counts.factor import WITHHELD, Factor
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.tally import Tally, merge_splits
from fairwidgets.core.errors import InputError, number

_GROUPS_NOTICE = "Groups of fewer than"


@dataclass(frozen=True, eq=False, kw_only=True)
class SharedStudy(Study):
    """A study made from another, by withholding or by saving and loading."""

    # Each `min_group_size` that has been applied, rising.
    minimums: tuple[int, ...] = ()
    # The study before anything was withheld, where it is in memory. It is never exported.
    whole: Study | None = None
    saved_fingerprint: str = ""

    @cached_property
    def fingerprint(self) -> str:
        """Of the remaining counts only: guesses at withheld ones could be tried on a wider hash."""
        return self.saved_fingerprint or "-".join([super().fingerprint, *map(str, self.minimums)])


def minimums_of(source: Study | str) -> tuple[int, ...]:
    """The minimum sizes applied to a study, or to the study that a fingerprint came from."""
    if isinstance(source, str):
        return tuple(int(part) for part in source.split("-")[1:9] if part.isdecimal() and int(part))
    return source.minimums if isinstance(source, SharedStudy) else ()


def whole_of(study: Study) -> Study:
    return study.whole if isinstance(study, SharedStudy) and study.whole else study


def minimum_of(source: Study | str) -> int:
    return max(minimums_of(source), default=0)


def withheld_labels(study: Study) -> set[str]:
    """The levels that have gone, as far as the whole study is in memory to tell."""
    before, after = (
        {label for factor in each.factors for label in factor.labels}
        for each in (whole_of(study), study)
    )
    return before - after


def has_withheld_groups(study: Study) -> bool:
    return _GROUPS_NOTICE in study.withheld  # A saved audit holds only the notice.


def same_data(study: Study, fingerprint: str) -> bool:
    """Whether a fingerprint is of this study's data, with more or less of it withheld."""
    if fingerprint == study.fingerprint:
        return True
    study = whole_of(study)
    try:
        for least in minimums_of(fingerprint):
            study = withhold(study, least)[0]
    except InputError:
        return False
    return fingerprint == study.fingerprint


def withhold(study: Study, least: int) -> tuple[Study, Ints]:
    """Drop groups under `least` people, and pool each group's small strata into one.

    Pooling keeps every remaining group's totals exact. Also returns where each bucket went, or -1.
    """
    least = int(np.ceil(number("min_group_size", least, 1)))
    if least <= minimum_of(study):
        return study, np.arange(len(study.buckets))
    width = len(study.groups)
    factors = [*study.groups, *(_with_withheld(factor) for factor in study.covariates)]
    hidden = [factor.code(WITHHELD) for factor in factors[width:]]
    members, rows = _pools(study, least, hidden)
    if not members:
        raise InputError(f"Every group has fewer than {least} people. Lower min_group_size.")

    moved = np.full(len(study.buckets), -1, dtype=np.intp)
    for new, buckets_in in enumerate(members):
        moved[buckets_in] = new
    table, people = np.array(rows, dtype=np.intp), study.any_tally.people
    dropped = round(people[moved < 0].sum())
    pooled = round(sum(people[buckets].sum() for buckets in members if len(buckets) > 1))
    for column, factor in enumerate(factors):  # A withheld name must not remain as an empty level.
        used, table[:, column] = np.unique(table[:, column], return_inverse=True)
        factors[column] = Factor(factor.name, tuple(factor.levels[code] for code in used))
    # A total under the minimum may be the size of a single withheld group.
    left_out = {f"withheld: in a group of fewer than {least}": dropped} if dropped >= least else {}
    same = {field.name: getattr(study, field.name) for field in fields(Study) if field.init}
    changed: dict[str, Any] = {
        "groups": tuple(factors[:width]),
        "covariates": tuple(factors[width:]),
        "buckets": table,
        "tallies": {name: _regrouped(tally, members) for name, tally in study.tallies.items()},
        "excluded": study.excluded | left_out,
        "withheld": f"{study.withheld} {_notice(least, dropped, pooled, width > 1)}".strip(),
    }
    minimums = (*minimums_of(study), least)
    return SharedStudy(**(same | changed), minimums=minimums, whole=whole_of(study)), moved


def _pools(study: Study, least: int, hidden: list[int]) -> tuple[list[list[int]], list[list[int]]]:
    """For each bucket that remains, the old buckets in it and its level codes."""
    people, width = study.any_tally.people, len(study.groups)
    grouping = study.grouping(tuple(factor.name for factor in study.groups))
    members: list[list[int]] = []
    rows: list[list[int]] = []
    for codes, buckets in grouping.buckets.items():
        if grouping.people[codes] < least:
            continue
        pool = [
            bucket
            for bucket in buckets
            if hidden and study.buckets[bucket, width:].tolist() == hidden
        ]
        for bucket in sorted(set(buckets) - set(pool), key=lambda bucket: (people[bucket], bucket)):
            # A pool that is itself too small would give its members away, so it takes the next.
            if people[bucket] < least or 0 < people[pool].sum() < least:
                pool.append(bucket)
            else:
                members.append([bucket])
                rows.append(study.buckets[bucket].tolist())
        if pool:
            members.append(pool)
            rows.append([*codes, *hidden])
    # By level, not by size: the order of buckets should say nothing of its own.
    order = sorted(range(len(rows)), key=rows.__getitem__)
    return [members[bucket] for bucket in order], [rows[bucket] for bucket in order]


def _with_withheld(factor: Factor) -> Factor:
    return Factor(factor.name, tuple(dict.fromkeys([*factor.levels, WITHHELD])))


def _regrouped(tally: Tally, members: list[list[int]]) -> Tally:
    source = tally.recount

    def recount(edges: Floats) -> Tally:
        assert source is not None
        return _regrouped(source(edges), members)

    buckets = tuple(merge_splits([tally.buckets[bucket] for bucket in pool]) for pool in members)
    return Tally(tally.scale, buckets, tally.edges, recount if source else None)


def _notice(least: int, dropped: int, pooled: int, crossed: bool) -> str:
    sentences = []
    if dropped:
        in_all = f" (fewer than {least} people in all)" if dropped < least else ""
        sentences.append(f"{_GROUPS_NOTICE} {least} people are withheld{in_all}.")
        if crossed:
            sentences.append("They are also left out when the groups are formed by fewer columns.")
    if pooled:
        sentences.append(
            f"Strata with fewer than {least} people of a group are pooled as {WITHHELD}, with the "
            f"next smallest where too few would remain. Those {pooled:,} people count in their "
            "group's totals, but in no named stratum."
        )
    return " ".join(sentences)
