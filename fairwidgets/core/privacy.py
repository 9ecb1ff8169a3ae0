"""Withhold small groups and strata from the counts themselves."""

from dataclasses import replace

import numpy as np

from fairwidgets.core.arrays import Floats, Ints
from fairwidgets.core.errors import InputError, number
from fairwidgets.core.factor import WITHHELD, Factor
from fairwidgets.core.study import Study
from fairwidgets.core.tally import Tally, merge_splits


def withhold(study: Study, least: int) -> tuple[Study, Ints]:
    """Drop groups under `least` people, and pool each group's small strata into one.

    Pooling keeps every remaining group's totals exact. Also returns where each cell went, or -1.
    """
    least = int(np.ceil(number("min_group_size", least, 1)))
    people, width = study.any_tally.people, len(study.groups)
    grouping = study.grouping(tuple(factor.name for factor in study.groups))
    factors = [*study.groups, *(_with_withheld(factor) for factor in study.covariates)]
    hidden = [factor.code(WITHHELD) for factor in factors[width:]]
    members: list[list[int]] = []
    rows: list[list[int]] = []
    dropped = pooled = 0
    for codes, cells in grouping.cells.items():
        if grouping.people[codes] < least:
            dropped += int(grouping.people[codes])
            continue
        pool = [cell for cell in cells if study.cells[cell, width:].tolist() == hidden and hidden]
        for cell in sorted(set(cells) - set(pool), key=lambda cell: (people[cell], cell)):
            # A pool that is itself too small would give its members away, so it takes the next.
            if people[cell] < least or 0 < people[pool].sum() < least:
                pool.append(cell)
            else:
                members.append([cell])
                rows.append(study.cells[cell].tolist())
        if pool:
            pooled += int(people[pool].sum())
            members.append(pool)
            rows.append([*codes, *hidden])
    if not members:
        raise InputError(f"Every group has fewer than {least} people. Lower min_group_size.")

    moved = np.full(len(study.cells), -1, dtype=np.intp)
    for new, cells_in in enumerate(members):
        moved[cells_in] = new
    table = np.array(rows, dtype=np.intp)
    for column, factor in enumerate(factors):  # A withheld name must not remain as an empty level.
        used, table[:, column] = np.unique(table[:, column], return_inverse=True)
        factors[column] = Factor(factor.name, tuple(factor.levels[code] for code in used))
    reason = f"withheld: in a group of fewer than {least}"
    shown = replace(
        study,
        groups=tuple(factors[:width]),
        covariates=tuple(factors[width:]),
        cells=table,
        tallies={name: _regrouped(tally, members) for name, tally in study.tallies.items()},
        excluded=study.excluded | ({reason: dropped} if dropped else {}),
        withheld=_notice(least, dropped, pooled) or study.withheld,
    )
    return shown, moved


def _with_withheld(factor: Factor) -> Factor:
    return Factor(factor.name, tuple(dict.fromkeys([*factor.levels, WITHHELD])))


def _regrouped(tally: Tally, members: list[list[int]]) -> Tally:
    source = tally.recount

    def recount(edges: Floats) -> Tally:
        assert source is not None
        return _regrouped(source(edges), members)

    cells = tuple(merge_splits([tally.cells[cell] for cell in pool]) for pool in members)
    return Tally(tally.scale, cells, tally.edges, recount if source else None)


def _notice(least: int, dropped: int, pooled: int) -> str:
    sentences = []
    if dropped:
        sentences.append(f"Groups of fewer than {least} people are withheld.")
    if pooled:
        sentences.append(
            f"Strata with fewer than {least} people of a group are pooled as {WITHHELD}: those "
            f"{pooled:,} people count in their group's totals, but in no named stratum."
        )
    return " ".join(sentences)
