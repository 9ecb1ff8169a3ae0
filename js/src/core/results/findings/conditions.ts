/** A set of people, described by their level in some columns: "women, with no priors". */

import { combinations, range, remember } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import { type Counts, poolCounts } from "../../counts/cells.ts";
import type { Group, Study } from "../../counts/study.ts";

/**
 * `column` is a position in `Study.factors`: the group columns, and then the covariates. `code` is
 * a position among that column's levels.
 */
export type Condition = readonly [column: number, code: number];

/** All of these hold. They are in order of column, so that equal sets have equal keys. */
export type Conditions = Condition[];

/** Some people, and their confusion table. */
export interface Counted {
  who: Conditions;
  counts: Counts;
}

/** What stands for a set of people in a `Map` or a `Set`. */
export const keyOf = (conditions: Conditions): string => String(conditions);

/** Every set that holds these people, by dropping conditions. The last is the set itself. */
export const partsOf = (conditions: Conditions): Conditions[] =>
  range(conditions.length).flatMap((size) => combinations(conditions, size + 1));

/** A group, as conditions. */
export function conditionsOf({ study, state }: Comparison, group: Group): Conditions {
  return study.layout.groups.flatMap(({ name, labels }, column): Conditions => {
    const place = state.group_by.indexOf(name);
    return place < 0 ? [] : [[column, labels.indexOf(group.labels[place])]];
  });
}

/** Whether their level in a group column means "not known". */
export function isUnknown(study: Study, who: Conditions): boolean {
  return who.some(([column, code]) => {
    if (column >= study.layout.groups.length) return false;
    const { labels, unknown } = study.factors[column];
    return unknown.includes(labels[code]);
  });
}

/** Every combination of these columns' levels that has anyone, and a table for each. */
export function crossed(comparison: Comparison, columns: number[]): Counted[] {
  const { study } = comparison;
  const isInView = inView(comparison);
  const members = new Map<number, { who: Conditions; tables: Counts[] }>();
  for (const [bucket, counts] of comparison.bucketCounts) {
    for (const codes of study.levelsOf(bucket, columns)) {
      const who = columns.map((column, at): Condition => [column, codes[at]]);
      if (!isInView(bucket, who)) continue;
      // One number for each combination, with the levels as its digits, so that they sort in order.
      let combination = 0;
      for (const [column, code] of who) {
        combination = combination * study.factors[column].labels.length + code;
      }
      remember(members, combination, () => ({ who, tables: [] })).tables.push(counts);
    }
  }
  const inOrder = [...members].sort(([first], [second]) => first - second);
  return inOrder.map(([, { who, tables }]) => ({ who, counts: poolCounts(tables) }));
}

/** Someone who is in a compared group must not bring in another of theirs that is not. */
function inView(comparison: Comparison): (bucket: number, who: Conditions) => boolean {
  if (!comparison.overlaps || !comparison.state.groups) return () => true;
  const groups = comparison.groups.map((group) => ({
    buckets: new Set(group.buckets),
    codeIn: new Map(conditionsOf(comparison, group)),
  }));
  return (bucket, who) =>
    groups.some(({ buckets, codeIn }) =>
      buckets.has(bucket) && who.every(([column, code]) => (codeIn.get(column) ?? code) === code)
    );
}
