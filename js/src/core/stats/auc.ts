/** The area under the ROC curve from counts at the stops, and its interval. */

import { FEW_FOR_DELONG, SCORE_STEPS } from "@python/core/stats/auc.ts";
import { poolMoments } from "./moments.ts";
import type { Pool } from "../counts/pool.ts";
import { batchPulls, effectiveSizeOfMean, type ValueClass } from "./effective_size.ts";
import type { Limits } from "./gaps.ts";
import { type Estimate, safeExp, wilson } from "./intervals.ts";

/** Rounding must not decide on which side of a limit an effective size lies. */
const ROUNDING = 1e-9;
const ROUNDING_IN_VARIANCE = 1e-24;

export interface Auc {
  value: number;
  /** NaN where it cannot be estimated: one person in a class, or perfect separation. */
  variance: number;
  /** How far the exact value can be from this one: zero unless scores lie between stops. */
  error: number;
  /** Effective sizes. */
  negatives: number;
  positives: number;
}

const known = new WeakMap<Pool, Auc>();

export function aucOf(pool: Pool): Auc {
  if (!known.has(pool)) known.set(pool, delong(pool));
  return known.get(pool) as Auc;
}

/**
 * The AUC and DeLong's variance.
 *
 * A person's placement is the share of the other class who score below them, where a tie counts
 * half. The AUC is the positives' mean placement, and each class adds the variance of its own
 * mean. People between the same two stops count as tied.
 */
function delong(pool: Pool): Auc {
  const { stops, complete } = pool.tally.scale;
  const { ofNegatives, ofPositives, halfOfTies } = placementsIn(pool, stops);
  const negatives = meanPlacement(ofNegatives);
  const positives = meanPlacement(ofPositives);
  const variance = negatives.varianceOfMean + positives.varianceOfMean;
  const canBeEstimated = variance > ROUNDING_IN_VARIANCE &&
    Math.min(negatives.size, positives.size) > 1 + ROUNDING;
  return {
    value: positives.mean,
    variance: canBeEstimated ? variance : NaN,
    error: complete ? 0 : halfOfTies,
    negatives: negatives.size,
    positives: positives.size,
  };
}

/** AUC's `batchPulls`, from the histogram's bars. */
export function aucPulls(pool: Pool): number[] {
  const { ofNegatives, ofPositives } = placementsIn(pool, pool.tally.scale.bars);
  const onNegatives = batchPulls(ofNegatives);
  // A negative who is placed high lowers the AUC.
  return batchPulls(ofPositives).map((pull, batch) => pull - (onNegatives[batch] ?? 0));
}

/** People between the same two edges count as tied. */
function placementsIn(pool: Pool, edges: number[]) {
  const ofNegatives: ValueClass[] = [];
  const ofPositives: ValueClass[] = [];
  let negativesBelow = 0;
  let positivesBelow = 0;
  let halfOfTies = 0;
  for (const band of pool.bands(edges)) {
    const negativesHere = band.negatives.weight / pool.totals.negatives.weight;
    const positivesHere = band.positives.weight / pool.totals.positives.weight;
    ofNegatives.push({ value: positivesBelow + positivesHere / 2, totals: band.negatives });
    ofPositives.push({ value: negativesBelow + negativesHere / 2, totals: band.positives });
    negativesBelow += negativesHere;
    positivesBelow += positivesHere;
    halfOfTies += negativesHere * positivesHere / 2;
  }
  return { ofNegatives, ofPositives, halfOfTies };
}

function meanPlacement(placements: ValueClass[]) {
  const { mean, variance } = poolMoments(
    placements.map(({ value, totals }) => ({ weight: totals.weight, mean: value, variance: 0 })),
  );
  const size = effectiveSizeOfMean(placements);
  return { mean, size, varianceOfMean: variance / (size - 1) };
}

export function aucLimits(auc: Auc): Limits {
  const value = Math.min(auc.value, 1);
  const hasFew = Math.min(auc.negatives, auc.positives) < FEW_FOR_DELONG - ROUNDING;
  if (Number.isNaN(auc.variance) || hasFew) {
    return (z) => scoreInterval(auc, value, z);
  }
  // On the logit, so that the interval is longer on the side away from 0 or 1.
  return (z) => {
    const oddsFactor = safeExp(z * Math.sqrt(auc.variance) / (value * (1 - value)));
    return {
      value,
      low: value / (value + (1 - value) * oddsFactor),
      high: value / (value + (1 - value) / oddsFactor),
    };
  };
}

/**
 * Newcombe's (2006) score interval on Hanley and McNeil's variance.
 *
 * Each limit is Wilson's for a number of people that depends, only a little, on the limit itself.
 * So a few rounds of putting the one into the other settle it.
 */
function scoreInterval(auc: Auc, value: number, z: number): Estimate {
  const meanClassSize = (auc.negatives + auc.positives) / 2;
  const sizeAt = (limit: number) => {
    const overlap = (1 - limit) / (2 - limit) + limit / (1 + limit);
    return auc.negatives * auc.positives / (1 + (meanClassSize - 1) * overlap);
  };
  let low = value;
  let high = value;
  for (let step = 0; step < SCORE_STEPS; step++) {
    low = wilson({ p: value, n: sizeAt(low) }, z).low;
    high = wilson({ p: value, n: sizeAt(high) }, z).high;
  }
  return { value, low, high };
}
