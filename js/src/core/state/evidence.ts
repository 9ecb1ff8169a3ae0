/** The change of state that shows the people whom a finding or a subgroup is about. */

import type { Labels, Patch, State } from "@python/types.ts";
import type { Comparison } from "../comparison.ts";
import { type Group, largestOf, type Study } from "../counts/study.ts";
import type { Conditions } from "../results/findings/conditions.ts";

/**
 * The group of the people `who` becomes the focus, and their strata become the filter. `against`
 * are the people whom they are compared with, if that is one group. Nobody's cutoff changes.
 */
export function patchToShow(comparison: Comparison, who: Conditions, against?: Conditions): Patch {
  const { study, state } = comparison;
  const where = filteredTo(study, state.where, who);
  const named = onGroupColumns(study, who).map(([column]) => study.factors[column].name);
  if (!named.length) return { where };

  // Groups with cutoffs of their own can be divided further, but not merged.
  const needed = new Set(state.group_cutoffs.length ? [...named, ...state.group_by] : named);
  const keepsGrouping = needed.size === state.group_by.length &&
    state.group_by.every((name) => needed.has(name));
  const group_by = keepsGrouping
    ? state.group_by
    : study.layout.groups.map(({ name }) => name).filter((name) => needed.has(name));
  const groups = keepsGrouping ? comparison.groups : [...study.grouping(group_by).values()];

  const focus = largestOf(groupsMeeting(study, who, groups));
  const others = groups.filter((group) => group !== focus);
  const keepsReference = keepsGrouping && !against && focus !== comparison.reference;
  const reference = keepsReference
    ? comparison.reference
    : largestOf(groupsMeeting(study, against ?? [], others));

  const patch = { where, reference: reference.labels, focus: focus.labels };
  if (keepsGrouping) return patch;
  return { ...patch, group_by, group_cutoffs: inheritedCutoffs(state, group_by, groups) };
}

/** Among a study's factors, the group columns come first and the covariates after them. */
const isGroupColumn = (study: Study, column: number) => column < study.layout.groups.length;

const onGroupColumns = (study: Study, conditions: Conditions): Conditions =>
  conditions.filter(([column]) => isGroupColumn(study, column));

/** The filter, with each covariate that the conditions name set to that one level. */
function filteredTo(study: Study, where: State["where"], conditions: Conditions): State["where"] {
  const strata: State["where"] = [];
  for (const [column, code] of conditions) {
    const { name, labels } = study.factors[column];
    if (!isGroupColumn(study, column)) strata.push([name, [labels[code]]]);
  }
  const replaced = new Set(strata.map(([name]) => name));
  return [...where.filter(([name]) => !replaced.has(name)), ...strata];
}

/** The groups that meet every condition on a group column, judged by any one of their buckets. */
function groupsMeeting(study: Study, conditions: Conditions, groups: Group[]): Group[] {
  const levels = onGroupColumns(study, conditions);
  return groups.filter(({ buckets }) =>
    levels.every(([column, code]) => study.code(buckets[0], column) === code)
  );
}

/** Under a finer grouping, each group takes the cutoff of the old group that it was part of. */
function inheritedCutoffs(
  before: State,
  groupBy: string[],
  groups: Group[],
): State["group_cutoffs"] {
  const isPartOf = (labels: Labels, oldLabels: Labels) =>
    before.group_by.every((name, at) => labels[groupBy.indexOf(name)] === oldLabels[at]);
  const cutoffs: State["group_cutoffs"] = [];
  for (const [model, oldLabels, cutoff] of before.group_cutoffs) {
    for (const { labels } of groups) {
      if (isPartOf(labels, oldLabels)) cutoffs.push([model, labels, cutoff]);
    }
  }
  return cutoffs;
}
