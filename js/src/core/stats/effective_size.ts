/**
 * How many independent, equally weighted people would give a figure that is as steady.
 *
 * Every interval is a textbook one, with this size in place of the number of people.
 */

import { TOO_FEW_BATCHES } from "@python/core/stats/effective_size.ts";
import type { About } from "@python/types.ts";
import { divide, sum } from "../arrays.ts";
import { addTotals, hasClusters, type Totals } from "../counts/totals.ts";
import type { Proportion } from "./intervals.ts";

/** A relative difference smaller than this is rounding. */
const ROUNDING = 1e-9;
/** A variance smaller than this, relative to the squared mean, is rounding. */
const ROUNDING_IN_VARIANCE = 1e-24;

/** Some people who all count as the same value towards a mean. */
export interface ValueClass {
  value: number;
  totals: Totals;
}

/** Whether an effective size can differ from the number of people. */
export const hasEffectiveSizes = ({ weighted, cluster }: About): boolean =>
  weighted || cluster !== null;

/** Kish's size: the total weight, squared, over the sum of squared weights. Zero for nobody. */
export const effectiveSize = ({ weight, squared_weight }: Totals): number =>
  squared_weight > 0 ? weight / squared_weight * weight : 0;

/**
 * The effective size behind the weighted mean of a quantity. For a rate, the classes are hits and
 * misses, and their values 1 and 0.
 *
 * Kish's size supposes that weights have nothing to do with the values. Where the heavy people
 * hold the unusual values the mean is less steady, and the size shrinks to match. Clusters can
 * shrink it further. It never exceeds Kish's.
 */
export function effectiveSizeOfMean(classes: ValueClass[]): number {
  const everyone = addTotals(classes.map(({ totals }) => totals));
  const average = (by: "weight" | "squared_weight", of: (value: number) => number) =>
    divide(sum(classes.map(({ value, totals }) => totals[by] * of(value))), everyone[by]);
  const mean = average("weight", (value) => value);
  const squaredDeviation = (value: number) => (value - mean) ** 2;
  const variance = average("weight", squaredDeviation);
  const varies = variance > ROUNDING_IN_VARIANCE * mean ** 2;

  // The variance of a weighted mean follows the squared weights.
  const inflation = divide(average("squared_weight", squaredDeviation), variance);
  const size = effectiveSize(everyone) / (varies && inflation > 1 + ROUNDING ? inflation : 1);
  if (!hasClusters(everyone)) return size;

  // At worst, and where the batches cannot tell, a whole cluster counts as one person.
  const onePerCluster = divide(everyone.weight ** 2, everyone.cluster_weight) || 0;
  const byBatches = varies ? sizeByBatches(classes, everyone, mean, variance) : 0;
  return Math.min(size, Math.max(byBatches, onePerCluster));
}

/** How many batches have anyone. Subtracting totals leaves rounding where there is nobody. */
export const batchesWithPeople = ({ weight, batch_weights = [] }: Totals): number =>
  batch_weights.filter((inBatch) => inBatch > ROUNDING * weight).length;

/**
 * The size that the scatter between batches implies; zero where they are too few to tell.
 *
 * No cluster lies in two batches, so the batches are independent, and their summed deviations
 * from the mean show the mean's variance.
 */
function sizeByBatches(
  classes: ValueClass[],
  everyone: Required<Totals>,
  mean: number,
  variance: number,
): number {
  const batches = batchesWithPeople(everyone);
  if (batches <= TOO_FEW_BATCHES) return 0;
  const deviationIn = (batch: number) =>
    sum(classes.map(({ value, totals }) => (totals.batch_weights?.[batch] ?? 0) * (value - mean)));
  const scatter = sum(everyone.batch_weights.map((_, batch) => deviationIn(batch) ** 2));
  // The mean's variance is scatter / weight², times k / (k - 3) for k batches, as for Student's t.
  return variance * everyone.weight ** 2 * (batches - TOO_FEW_BATCHES) / (scatter * batches);
}

/** The share of hits, and the effective size behind it. */
export function proportionOf(hits: Totals, misses: Totals): Proportion {
  const p = divide(hits.weight, hits.weight + misses.weight);
  if (isPlainCount(hits) && isPlainCount(misses)) return { p, n: hits.people + misses.people };
  const n = effectiveSizeOfMean([{ value: 1, totals: hits }, { value: 0, totals: misses }]);
  return { p, n };
}

const isPlainCount = (totals: Totals): boolean =>
  totals.weight === totals.people && totals.squared_weight === totals.people &&
  !hasClusters(totals);
