/** The change that turns the audit to some people. */

import type { Labels, Patch, State } from "@python/types.ts";
import type { Comparison } from "../comparison.ts";
import { type Group, largestOf } from "../counts/study.ts";
import type { Conditions } from "../results/findings/subgroups.ts";

/** Their group becomes the focus and their strata the filter. Nobody's cutoff changes. */
export function patchToShow(comparison: Comparison, who: Conditions, against?: Conditions): Patch {
  const { study, state } = comparison;
  const isGroup = ([column]: Conditions[0]) => column < study.layout.groups.length;
  const strata = who.filter((each) => !isGroup(each))
    .map((
      [column, code],
    ): State["where"][0] => [study.factors[column].name, [study.factors[column].labels[code]]]);
  const where = [
    ...state.where.filter(([name]) => !strata.some(([own]) => own === name)),
    ...strata,
  ];
  const named = who.filter(isGroup).map(([column]) => study.factors[column].name);
  if (!named.length) return { where };

  // Groups with cutoffs of their own can be divided further, but not merged.
  const needed = state.group_cutoffs.length ? [...named, ...state.group_by] : named;
  const isSame = new Set([...needed, ...state.group_by]).size ===
    Math.min(new Set(needed).size, state.group_by.length);
  const group_by = isSame
    ? state.group_by
    : study.layout.groups.map(({ name }) => name).filter((name) => needed.includes(name));
  const groups = isSame ? comparison.groups : [...study.grouping(group_by).values()];
  const among = (conditions: Conditions, candidates: Group[]) =>
    candidates.filter(({ buckets }) =>
      conditions.filter(isGroup).every(([column, code]) => study.code(buckets[0], column) === code)
    );
  const focus = largestOf(among(who, groups));
  const others = groups.filter((group) => group !== focus);
  const keepsReference = isSame && !against && focus !== comparison.reference;
  const reference = keepsReference ? comparison.reference : largestOf(among(against ?? [], others));
  const patch = { where, reference: reference.labels, focus: focus.labels };
  if (isSame) return patch;

  const isPartOf = ({ labels }: Group, old: Labels) =>
    state.group_by.every((name, at) => labels[group_by.indexOf(name)] === old[at]);
  const group_cutoffs = state.group_cutoffs.flatMap(([model, old, cutoff]) =>
    groups.filter((group) => isPartOf(group, old)).map((
      { labels },
    ): State["group_cutoffs"][0] => [model, labels, cutoff])
  );
  return { ...patch, group_by, group_cutoffs };
}
