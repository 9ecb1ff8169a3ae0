"""A result's table for people to read: the names of groups and strata in place of their keys."""

from collections.abc import Hashable, Mapping
from functools import cache

import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.factor import MISSING
from fairwidgets.core.counts.names import group_name, key_text
from fairwidgets.core.counts.study import Study
from fairwidgets.core.results.selection.local_law_144 import categories
from fairwidgets.core.tables import flat_index


def with_names(
    comparison: Comparison,
    table: pd.DataFrame,
    by: str | None = None,
    renamed: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """`by` is the column whose levels are the first level of the index, if the table is split."""
    study, group_by = comparison.study, comparison.state.group_by
    if by is None and len(group_by) > 1 and tuple(table.index.names) == group_by:
        table = table.set_axis(flat_index(table.index.tolist(), "group"))
    headings = list(table.index.names)
    levels = [table.index.get_level_values(at).tolist() for at in range(len(headings))]
    first = 0 if by is None else 1
    if "group" not in headings[first:]:
        return table
    if by is not None:
        strata = _strata(study, by)
        levels[0] = [strata.get(key, key_text(key)) for key in levels[0]]

    at = headings.index("group", first)
    if "category" in headings[first:at]:
        levels[at] = _in_categories(comparison, levels[at - 1], levels[at])
    else:
        # Split by a group column, the groups are those that the other columns form.
        is_covariate = any(factor.name == by for factor in study.covariates)
        columns = tuple(name for name in group_by if name != by or is_covariate)
        names = _groups(study, columns)
        levels[at] = [names.get(key, key_text(key)) for key in levels[at]]
    if renamed:
        levels[at] = [renamed.get(name, name) for name in levels[at]]
    if len(levels) == 1:
        return table.set_axis(flat_index(levels[0], "group"))
    return table.set_axis(pd.MultiIndex.from_arrays(levels, names=headings))


def subgroup_name(study: Study, where: Mapping[str, Hashable]) -> str:
    """From a subgroup's level in each of some columns, as `scan` gives it."""
    columns = [factor.name for factor in study.factors]
    positions = [columns.index(name) for name in where]
    levels = [
        study.level_names[at][study.factors[at].code(key)]
        for at, key in zip(positions, where.values(), strict=True)
    ]
    return group_name(levels)


def _groups(study: Study, columns: tuple[str, ...]) -> dict[Hashable, str]:
    grouping = study.grouping(columns)
    return {grouping.key(codes): grouping.label(codes) for codes in grouping.buckets}


def _strata(study: Study, by: str) -> dict[Hashable, str]:
    """A column that is both is taken as the covariate, which comes last."""
    columns = dict(zip(study.factors, study.level_names, strict=True))
    *_, factor = (factor for factor in columns if factor.name == by)
    return {key: level.value for key, level in zip(factor.levels, columns[factor], strict=True)}


def _in_categories(comparison: Comparison, titles: list[str], keys: list[Hashable]) -> list[str]:
    """In Local Law 144's table, each category has its own groups, and a row for all the unknown."""
    columns = {" × ".join(each): each for each in categories(comparison)}

    @cache
    def names(title: str) -> dict[Hashable, str]:
        return _groups(comparison.study, columns[title]) | {MISSING: MISSING}

    return [names(title).get(key, key_text(key)) for title, key in zip(titles, keys, strict=True)]
