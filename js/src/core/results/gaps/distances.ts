/** How far apart two groups' scores are. */

import { divide, sum } from "../../arrays.ts";
import { poolMoments } from "../../stats/moments.ts";
import type { Comparison } from "../../comparison.ts";
import { type Outcome, partWith } from "../../counts/parts.ts";
import type { Group } from "../../counts/study.ts";
import { addTotals } from "../../counts/totals.ts";
import { effectiveSize, effectiveSizeOfMean } from "../../stats/effective_size.ts";

export const comparableEdges = ({ scale }: Comparison): number[] =>
  scale.complete ? scale.stops : scale.bands;

/** The share of a group's people with these outcomes that lies in each class. */
export function shares(
  comparison: Comparison,
  group: Group,
  outcomes: Outcome[],
  edges: number[],
): number[] {
  const weights = comparison.pool(group).bands(edges, comparison.current.extra_counts)
    .map((band) => sum(outcomes.map((outcome) => band[partWith(outcome)].weight)));
  const total = sum(weights);
  return weights.map((weight) => divide(weight, total));
}

export const totalVariation = (own: number[], base: number[]): number =>
  sum(own.map((share, index) => Math.abs(share - base[index]))) / 2;

export function distance(comparison: Comparison, group: Group, outcomes: Outcome[]) {
  const [own, base] = [group, comparison.reference].map((member) => {
    const pool = comparison.pool(member);
    const parts = outcomes.map((y) => ({ ...pool.scoreMoments(y), weight: pool.total(y).weight }));
    return {
      ...poolMoments(parts),
      n: effectiveSize(addTotals(outcomes.map((y) => pool.total(y)))),
      size: sizeBehindMean(comparison, member, outcomes),
      shares: shares(comparison, member, outcomes, comparableEdges(comparison)),
    };
  });
  const freedom = Math.max(own.n + base.n - 2, 0);
  const pooled = Math.sqrt(divide(own.variance * own.n + base.variance * base.n, freedom));
  const cohensD = divide(own.mean - base.mean, pooled);
  const ofMeans = sum([own, base].map(({ variance, size }) => divide(variance, size - 1)));
  const variance = divide(ofMeans, pooled ** 2) + cohensD ** 2 / (2 * (own.size + base.size));
  return {
    mean: own.mean,
    cohensD,
    margin: group === comparison.reference ? NaN : comparison.z * Math.sqrt(variance),
    totalVariation: totalVariation(own.shares, base.shares),
  };
}

/** As far as the histogram's bars tell. At least 1. */
function sizeBehindMean({ scale: { bars }, pool }: Comparison, group: Group, outcomes: Outcome[]) {
  const classes = pool(group).bands(bars).map((band, bar) => ({
    value: bars[bar + 1],
    totals: addTotals(outcomes.map((outcome) => band[partWith(outcome)])),
  }));
  return Math.max(effectiveSizeOfMean(classes), 1);
}
