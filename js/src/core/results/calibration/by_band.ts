/** The outcome rate along the score, in each group. */

import { clamp, divide, sum } from "../../arrays.ts";
import { poolMoments } from "../../stats/moments.ts";
import type { Comparison } from "../../comparison.ts";
import { addParts, OUTCOMES } from "../../counts/parts.ts";
import type { Group } from "../../counts/study.ts";
import { addTotals } from "../../counts/totals.ts";
import { proportionOf } from "../../stats/effective_size.ts";
import { type Proportion, wilson } from "../../stats/intervals.ts";

export interface Band extends Proportion {
  from: number;
  to: number;
  people: number;
  /** Off by at most half the distance between two stops, where scores lie between them. */
  meanScore: number;
}

export const isProbability = ({ scale }: Comparison): boolean => scale.low >= 0 && scale.high <= 1;

export function bandRates(comparison: Comparison, group: Group): Band[] {
  const { bands, band_levels, low, high } = comparison.scale;
  return comparison.pool(group).bands(bands).map(({ negatives, positives }, index) => {
    const [from, to] = [index, index + 1]
      .map((edge) => band_levels?.[index] ?? clamp(bands[edge], low, high));
    return {
      ...proportionOf(positives, negatives),
      from,
      to,
      people: negatives.people + positives.people,
      meanScore: clamp(meanScore(comparison, group, bands[index], bands[index + 1]), from, to),
    };
  });
}

function meanScore(comparison: Comparison, group: Group, from: number, to: number): number {
  const { stops, complete, low, high } = comparison.scale;
  const edges = stops.filter((stop) => stop >= from && stop <= to);
  const weights = comparison.pool(group).bands(edges).map((slice) => addParts(slice).weight);
  const scoreOf = (slice: number) =>
    complete
      ? edges[comparison.about.inclusive ? slice : slice + 1]
      : (clamp(edges[slice], low, high) + clamp(edges[slice + 1], low, high)) / 2;
  return divide(sum(weights.map((weight, slice) => weight * scoreOf(slice))), sum(weights));
}

/** The mean score and the outcome rate of all who are compared, if they clearly disagree. */
export function misstatedProbability(comparison: Comparison): [number, number] | undefined {
  if (comparison.about.decided || !isProbability(comparison)) return undefined;
  const pools = comparison.groups.map(comparison.pool);
  const { mean } = poolMoments(
    pools.flatMap((pool) =>
      OUTCOMES.map((y) => ({ ...pool.scoreMoments(y), weight: pool.total(y).weight }))
    ),
  );
  const [negatives, positives] = OUTCOMES.map((y) => addTotals(pools.map((pool) => pool.total(y))));
  const { value, low, high } = wilson(proportionOf(positives, negatives), comparison.z);
  const { tolerance } = comparison.state;
  return mean < low * tolerance || mean > high / tolerance ? [mean, value] : undefined;
}
