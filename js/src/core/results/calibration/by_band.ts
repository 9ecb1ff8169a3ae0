/** The outcome rate along the score, in each group. */

import { clamp, divide, sum } from "../../arrays.ts";
import { poolMoments } from "../../stats/moments.ts";
import type { Comparison } from "../../comparison.ts";
import { addParts, KNOWN_PARTS, OUTCOMES } from "../../counts/parts.ts";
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
  return comparison.pool(group).bands(bands).map(({ negatives, positives }, band) => {
    // Where scores are few, each band is one of them.
    const from = band_levels?.[band] ?? clamp(bands[band], low, high);
    const to = band_levels?.[band] ?? clamp(bands[band + 1], low, high);
    const mean = meanScore(comparison, group, bands[band], bands[band + 1]);
    return {
      ...proportionOf(positives, negatives),
      from,
      to,
      people: negatives.people + positives.people,
      // Sums of equal scores can stray just outside the band.
      meanScore: clamp(mean, from, to),
    };
  });
}

/** Between two of the stops, from the weight at each step between them. */
function meanScore(comparison: Comparison, group: Group, from: number, to: number): number {
  const { stops, complete, low, high } = comparison.scale;
  const edges = stops.filter((stop) => stop >= from && stop <= to);
  const weights = comparison.pool(group).bands(edges).map((step) =>
    addParts(step, KNOWN_PARTS).weight
  );
  const scoreAt = (step: number) => {
    const lower = edges[step];
    const upper = edges[step + 1];
    // If every score is a stop, all in this step have the one that its lower edge just flags.
    if (complete) return comparison.about.inclusive ? lower : upper;
    return (clamp(lower, low, high) + clamp(upper, low, high)) / 2;
  };
  return divide(sum(weights.map((weight, step) => weight * scoreAt(step))), sum(weights));
}

/** The mean score and the outcome rate of all who are compared, if they clearly disagree. */
export function misstatedProbability(comparison: Comparison): [number, number] | undefined {
  if (comparison.about.decided || !isProbability(comparison)) return undefined;
  const pools = comparison.onceEach.map(comparison.pool);
  const parts = pools.flatMap((pool) =>
    OUTCOMES.map((outcome) => ({
      ...pool.scoreMoments(outcome),
      weight: pool.total(outcome).weight,
    }))
  );
  const { mean } = poolMoments(parts);
  const negatives = addTotals(pools.map(({ totals }) => totals.negatives));
  const positives = addTotals(pools.map(({ totals }) => totals.positives));
  const { value, low, high } = wilson(proportionOf(positives, negatives), comparison.z);
  const { tolerance } = comparison.state;
  return mean < low * tolerance || mean > high / tolerance ? [mean, value] : undefined;
}
