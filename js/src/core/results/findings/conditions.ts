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
  const { groups } = study.layout;
  const columns = range(groups.length).filter((at) => state.group_by.includes(groups[at].name));
  return conditionsOfBucket(study, group.buckets[0], columns);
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
  const members = new Map<number, { bucket: number; tables: Counts[] }>();
  for (const [bucket, counts] of comparison.bucketCounts) {
    // One number for each combination, with the levels as its digits, so that they sort in order.
    let combination = 0;
    for (const column of columns) {
      combination = combination * study.factors[column].labels.length + study.code(bucket, column);
    }
    remember(members, combination, () => ({ bucket, tables: [] })).tables.push(counts);
  }
  const inOrder = [...members].sort(([first], [second]) => first - second);
  return inOrder.map(([, { bucket, tables }]) => ({
    who: conditionsOfBucket(study, bucket, columns),
    counts: poolCounts(tables),
  }));
}

const conditionsOfBucket = (study: Study, bucket: number, columns: number[]): Conditions =>
  columns.map((column) => [column, study.code(bucket, column)]);
