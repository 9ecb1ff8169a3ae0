/** Search every conjunction of a few levels for those who are worse off than everyone else. */

import { WITHHELD } from "@python/core/counts/factor.ts";
import { MOST_SUBGROUPS_LIVE } from "@python/core/results/findings/subgroups.ts";
import type { Metric } from "@python/types.ts";
import { combinations, range, remember, sortedBy } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import type { Study } from "../../counts/study.ts";
import { addCells, byCell, type Counts, countsOf, poolCounts } from "../../counts/cells.ts";
import { mapSums, subtractTotals } from "../../counts/totals.ts";
import { proportion } from "../../metrics.ts";
import {
  clopperPearson,
  differenceOf,
  type Estimate,
  newcombe,
  sharedConfidence,
} from "../../stats/intervals.ts";
import { zValue } from "../../stats/special.ts";
import { worseSign } from "../gaps/direction.ts";

/** Pairs of a column's position among the study's factors, and the code of a level; by position. */
export type Conditions = (readonly [number, number])[];

export interface Subgroup {
  conditions: Conditions;
  /** The weight in the rate's denominator. */
  size: number;
  own: Estimate;
  rest: Estimate;
  difference: Estimate;
  /** The least that it is worse off by; above zero, it surely is. */
  sureGap: number;
  excess: number;
}

export interface Search {
  metric: Metric;
  sign: number;
  z: number;
  /** With the surest harm first. */
  subgroups: Subgroup[];
  /** Whether a subgroup is clearly worse off than the others in one that holds it. */
  standsOut(narrow: Conditions, broad: Conditions, z: number): boolean;
}

/** Every conjunction of some of these conditions, ending with all of them. */
export const partsOf = (conditions: Conditions): Conditions[] =>
  range(conditions.length).flatMap((size) => combinations(conditions, size + 1));

const columnSets = ({ factors }: Study, depth: number): number[][] =>
  range(depth).flatMap((size) => combinations(range(factors.length), size + 1));

/** The greatest depth, up to this one, that is quick enough for a page. */
export function liveDepth(study: Study, depth: number): number {
  const widths = study.factors.map(({ labels }) => labels.length);
  const size = columnSets(study, depth)
    .map((columns) =>
      Math.min(columns.reduce((total, at) => total * widths[at], 1), study.bucketCount)
    )
    .reduce((a, b) => a + b);
  return depth === 1 || size <= MOST_SUBGROUPS_LIVE ? depth : liveDepth(study, depth - 1);
}

/** The combinations of some columns' levels that have anyone, and their counts. */
export function crossed(comparison: Comparison, columns: number[]): [Conditions, Counts][] {
  const { study } = comparison;
  const widths = study.factors.map(({ labels }) => labels.length);
  const members = new Map<number, { bucket: number; parts: Counts[] }>();
  for (const [bucket, counts] of comparison.bucketCounts) {
    const key = columns.reduce(
      (sofar, column) => sofar * widths[column] + study.code(bucket, column),
      0,
    );
    remember(members, key, () => ({ bucket, parts: [] })).parts.push(counts);
  }
  return [...members].sort(([a], [b]) => a - b).map(([, { bucket, parts }]) => [
    columns.map((column) => [column, study.code(bucket, column)] as const),
    poolCounts(parts),
  ]);
}

/** Intervals hold over the whole search, at `confidence`. */
export function search(
  comparison: Comparison,
  metric: Metric,
  depth: number,
  minSize: number,
  confidence: number,
): Search {
  const { factors } = comparison.study;
  const every = columnSets(comparison.study, depth).flatMap((columns) =>
    crossed(comparison, columns)
  )
    .filter(([conditions]) =>
      conditions.every(([column, code]) => factors[column].labels[code] !== WITHHELD)
    );
  const known = new Map(every.map(([conditions, counts]) => [String(conditions), counts]));
  const everyone = poolCounts(comparison.bucketCounts.map(([, counts]) => counts));
  const people = (counts: Counts) => addCells(counts.people, metric.denominator);
  const kept = every.filter(([, counts]) =>
    people(counts) >= minSize && people(counts) < people(everyone)
  );
  const [z, sign] = [
    zValue(sharedConfidence(confidence, kept.length)),
    worseSign(comparison, metric.name),
  ];
  const sureOf = ({ low, high }: Estimate) => sign > 0 ? low : -high;
  const subgroups = kept.map(([conditions, counts]) => {
    const [own, rest] = [counts, without(everyone, counts)].map((side) =>
      clopperPearson(proportion(metric, side), z)
    );
    const [difference, size] = [
      differenceOf(own, rest),
      addCells(counts.weight, metric.denominator),
    ];
    return {
      conditions,
      size,
      own,
      rest,
      difference,
      sureGap: sureOf(difference),
      excess: sign * difference.value * size,
    };
  });
  return {
    metric,
    sign,
    z,
    subgroups: sortedBy(subgroups, ({ sureGap }) => [-sureGap]),
    standsOut(narrow, broad, at) {
      const [own, whole] = [narrow, broad].map((each) => known.get(String(each)) as Counts);
      return sureOf(
        newcombe(proportion(metric, own), proportion(metric, without(whole, own)), at),
      ) > 0;
    },
  };
}

/** For each subgroup that is surely worse off: the broader one that explains it, if any. */
export function explanations(found: Search, z: number): Map<Subgroup, Subgroup | undefined> {
  const sure = found.subgroups.filter(({ sureGap }) => sureGap > 0);
  const place = new Map(sure.map(({ conditions }, at) => [String(conditions), at]));
  const roots = new Map<number, number>();
  for (const at of sortedBy(range(sure.length), (each) => [sure[each].conditions.length])) {
    const narrow = sure[at].conditions;
    const causes = partsOf(narrow).slice(0, -1).flatMap((broad) => {
      const cause = place.get(String(broad));
      if (cause === undefined || (cause > at && found.standsOut(narrow, broad, z))) return [];
      return [roots.get(cause) ?? cause];
    });
    if (causes.length) roots.set(at, Math.min(...causes));
  }
  const explained = new Map(
    sure.map((each, at): [Subgroup, Subgroup | undefined] => [each, sure[roots.get(at) ?? -1]]),
  );
  const worst = worstOff(found, sure);
  const root = worst && explained.get(worst);
  if (root && found.standsOut(worst.conditions, root.conditions, z)) {
    explained.set(worst, undefined);
  }
  return explained;
}

/** The one with the worst rate. */
export const worstOff = ({ sign }: Search, among: Subgroup[]): Subgroup | undefined =>
  sortedBy(among, ({ own }) => [-sign * own.value])[0];

/** Weights leave rounding behind where nobody is left. */
const without = (whole: Counts, part: Counts): Counts =>
  countsOf(byCell((cell) => {
    const left = subtractTotals(whole[cell], part[cell]);
    return left.people > 0 ? left : mapSums(left, () => 0);
  }));
