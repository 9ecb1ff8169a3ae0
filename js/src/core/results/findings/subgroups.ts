/** Search every conjunction of a few levels for those who are worse off than everyone else. */

import { WITHHELD } from "@python/core/counts/factor.ts";
import { MOST_SUBGROUPS_LIVE, WORSE_SIGNS } from "@python/core/results/findings/subgroups.ts";
import type { Metric } from "@python/types.ts";
import { combinations, range, sortedBy, sum } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import { addCells, type Counts, countsOf, mapTable, poolCounts } from "../../counts/cells.ts";
import type { Study } from "../../counts/study.ts";
import { mapSums, NOBODY, subtractTotals } from "../../counts/totals.ts";
import { proportion } from "../../metrics.ts";
import {
  clopperPearson,
  differenceOf,
  type Estimate,
  type Interval,
  newcombe,
  sharedConfidence,
} from "../../stats/intervals.ts";
import { zValue } from "../../stats/special.ts";
import { worseSign } from "../gaps/direction.ts";
import { type Conditions, type Counted, crossed, keyOf, partsOf } from "./conditions.ts";
import { correlationOf } from "../../stats/correlation.ts";

export interface Subgroup {
  conditions: Conditions;
  counts: Counts;
  /** Of everyone else. */
  restCounts: Counts;
  /** The weight in the rate's denominator. */
  size: number;
  own: Estimate;
  /** The rate of everyone else. */
  rest: Estimate;
  /** How `own` and `rest` move together, where they share clusters. */
  correlation: number;
  /** Of `own` less `rest`. */
  difference: Estimate;
  /** The least that it is worse off by; above zero, it surely is. */
  sureGap: number;
  /** How many would fare better at the rate of the rest. */
  excess: number;
}

export interface Search {
  metric: Metric;
  /** 1 where a higher rate is worse, and -1 where a lower one is. */
  sign: number;
  z: number;
  /**
   * For asking whether a part of a subgroup is worse off than the rest of it. Some part is always
   * the worst by chance, so this too allows for the whole search. The question is one-sided.
   */
  zOfPart: number;
  /** With the surest harm first. */
  subgroups: Subgroup[];
  /** Whether a subgroup is clearly worse off than the others in one that holds it. */
  standsOut(narrow: Conditions, broad: Conditions, z: number): boolean;
}

/** The most subgroups that there can be, known before any is counted. */
function sizeOfSearch(study: Study, depth: number): number {
  const combinationsOf = (columns: number[]) =>
    columns.reduce((product, column) => product * study.factors[column].labels.length, 1);
  return sum(
    columnSets(study, depth).map((columns) => Math.min(combinationsOf(columns), study.bucketCount)),
  );
}

/** The greatest depth, up to this one, that is quick enough for a page. */
export function liveDepth(study: Study, depth: number): number {
  while (depth > 1 && sizeOfSearch(study, depth) > MOST_SUBGROUPS_LIVE) depth--;
  return depth;
}

/**
 * Each subgroup against everyone else. Intervals hold over the whole search, at `confidence`.
 *
 * `worse` is the side to search for. By default it follows from whether a flag is a harm.
 */
export function search(
  comparison: Comparison,
  metric: Metric,
  depth: number,
  minSize: number,
  confidence: number,
  worse: keyof typeof WORSE_SIGNS | null = null,
): Search {
  const every = conjunctions(comparison, depth);
  const everyone = poolCounts(comparison.bucketCounts.map(([, counts]) => counts));
  const people = (counts: Counts) => addCells(counts.people, metric.denominator);
  const tested = every.filter(({ counts }) => {
    const leavesOthers = people(counts) < people(everyone);
    return people(counts) >= minSize && leavesOthers;
  });
  const z = zValue(sharedConfidence(confidence, tested.length));
  const sign = worse ? WORSE_SIGNS[worse] : worseSign(comparison, metric.name);

  const subgroups = tested.map(({ who, counts }): Subgroup => {
    const restCounts = without(everyone, counts);
    const [ownRate, restRate] = [proportion(metric, counts), proportion(metric, restCounts)];
    const [own, rest] = [clopperPearson(ownRate, z), clopperPearson(restRate, z)];
    const correlation = correlationOf(ownRate, restRate);
    const difference = differenceOf(own, rest, correlation);
    const size = addCells(counts.weight, metric.denominator);
    const sureGap = leastHarm(difference, sign);
    const excess = sign * difference.value * size;
    return {
      conditions: who,
      counts,
      restCounts,
      size,
      own,
      rest,
      correlation,
      difference,
      sureGap,
      excess,
    };
  });
  const tables = new Map(every.map(({ who, counts }) => [keyOf(who), counts]));
  return {
    metric,
    sign,
    z,
    zOfPart: zValue(1 - 2 * (1 - comparison.state.confidence) / Math.max(tested.length, 2)),
    subgroups: sortedBy(subgroups, ({ sureGap }) => [-sureGap]),
    standsOut(narrow, broad, atZ) {
      const own = tables.get(keyOf(narrow)) as Counts;
      const others = without(tables.get(keyOf(broad)) as Counts, own);
      const gap = newcombe(proportion(metric, own), proportion(metric, others), atZ);
      return leastHarm(gap, sign) > 0;
    },
  };
}

/** Every set of up to `depth` conditions that has anyone, and a table for each. */
function conjunctions(comparison: Comparison, depth: number): Counted[] {
  const { study } = comparison;
  const every = columnSets(study, depth).flatMap((columns) => crossed(comparison, columns));
  // The pool of small strata is no subgroup: it means other people in each group.
  return every.filter(({ who }) =>
    who.every(([column, code]) => study.factors[column].labels[code] !== WITHHELD)
  );
}

/**
 * For each subgroup that is surely worse off: the broader one that explains it, if any.
 *
 * That is one which ranks higher, or from whose other people it does not stand out. The very
 * worst off stay in sight as long as they stand out.
 */
export function explanations(found: Search): Map<Subgroup, Subgroup | undefined> {
  const sure = found.subgroups.filter(({ sureGap }) => sureGap > 0);
  const ranks = new Map(sure.map(({ conditions }, rank) => [keyOf(conditions), rank]));
  // From a subgroup's rank to that of its explanation.
  const causeOf = new Map<number, number>();
  // The broadest first, so that their own causes are known.
  for (const rank of sortedBy(range(sure.length), (each) => [sure[each].conditions.length])) {
    const narrow = sure[rank].conditions;
    const causes = [];
    for (const broad of partsOf(narrow).slice(0, -1)) {
      const broadRank = ranks.get(keyOf(broad));
      if (broadRank === undefined) continue;
      if (broadRank < rank || !found.standsOut(narrow, broad, found.zOfPart)) {
        causes.push(causeOf.get(broadRank) ?? broadRank);
      }
    }
    if (causes.length) causeOf.set(rank, Math.min(...causes));
  }

  const worst = worstOff(found, sure);
  return new Map(sure.map((subgroup, rank) => {
    const causeRank = causeOf.get(rank);
    if (causeRank === undefined) return [subgroup, undefined];
    const cause = sure[causeRank];
    const staysInSight = subgroup === worst &&
      found.standsOut(subgroup.conditions, cause.conditions, found.zOfPart);
    return [subgroup, staysInSight ? undefined : cause];
  }));
}

/** The one with the worst rate. */
export const worstOff = ({ sign }: Search, among: Subgroup[]): Subgroup | undefined =>
  sortedBy(among, ({ own }) => [-sign * own.value])[0];

/** Every choice of up to `depth` columns. */
const columnSets = ({ factors }: Study, depth: number): number[][] =>
  range(depth).flatMap((size) => combinations(range(factors.length), size + 1));

const leastHarm = (gap: Interval, sign: number): number => sign > 0 ? gap.low : -gap.high;

function without(whole: Counts, part: Counts): Counts {
  return countsOf(mapTable(whole, (everyone, name) => {
    const left = subtractTotals(everyone, part[name] ?? NOBODY);
    // Where nobody is left, subtracting sums of weights leaves rounding, which must be zero.
    return left.people > 0 ? left : mapSums(left, () => 0);
  }));
}
