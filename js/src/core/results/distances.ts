/** How far apart two groups' scores are. */

import { divide, poolMoments, sum } from "../arrays.ts";
import type { Comparison } from "../comparison.ts";
import type { Outcome } from "../counts/pool.ts";
import type { Group } from "../counts/study.ts";
import { addTotals, effectiveSize } from "../metrics.ts";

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
    .map((band) => sum(outcomes.map((outcome) => band[outcome].weight)));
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
      shares: shares(comparison, member, outcomes, comparableEdges(comparison)),
    };
  });
  const freedom = Math.max(own.n + base.n - 2, 0);
  const pooled = Math.sqrt(divide(own.variance * own.n + base.variance * base.n, freedom));
  return {
    mean: own.mean,
    cohensD: divide(own.mean - base.mean, pooled),
    totalVariation: totalVariation(own.shares, base.shares),
  };
}
