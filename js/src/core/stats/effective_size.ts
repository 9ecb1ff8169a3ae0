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
  const { everyone, mean, variance, varies } = spreadOf(classes);

  // The variance of a weighted mean follows the squared weights.
  const bySquares = sum(
    classes.map(({ value, totals }) => totals.squared_weight * (value - mean) ** 2),
  );
  const inflation = divide(divide(bySquares, everyone.squared_weight), variance);
  const size = effectiveSize(everyone) / (varies && inflation > 1 + ROUNDING ? inflation : 1);
  if (!hasClusters(everyone)) return size;

  // At worst, and where the batches cannot tell, a whole cluster counts as one person.
  const byBatches = varies ? sizeByBatches(classes, everyone, variance) : 0;
  return Math.min(size, Math.max(byBatches, onePerCluster(everyone)));
}

/** The jackknife: the mean, less what it would be without each batch. None without clusters. */
export function batchPulls(classes: ValueClass[]): number[] {
  const { everyone, mean, variance, varies } = spreadOf(classes);
  const { weight, batch_weights = [] } = everyone;
  return batch_weights.map((weightOfBatch, batch) => {
    const residual = sum(
      classes.map(({ value, totals }) => (totals.batch_weights?.[batch] ?? 0) * (value - mean)),
    );
    const weightOfRest = weight - weightOfBatch;
    // Rounding is no pull, and neither is that of a batch which holds everyone.
    const doesPull = varies && Math.abs(residual) > ROUNDING * weight * Math.sqrt(variance) &&
      weightOfRest > ROUNDING * weight;
    return doesPull ? residual / weightOfRest : 0;
  });
}

/**
 * How many clusters of equal weight some people's are worth, up to the number of batches.
 *
 * A filter keeps only part of each cluster, which `cluster_weight` cannot know. The batches then
 * tell more.
 */
export function effectiveClusters(totals: Totals): number {
  const { weight, batch_weights = [] } = totals;
  const equalBatches = divide(weight ** 2, sum(batch_weights.map((each) => each ** 2))) || 0;
  return Math.min(Math.max(onePerCluster(totals), equalBatches), batchesWithPeople(totals));
}

/** Of a quantity about its weighted mean. */
function spreadOf(classes: ValueClass[]) {
  const everyone = addTotals(classes.map(({ totals }) => totals));
  const average = (of: (value: number) => number) =>
    divide(sum(classes.map(({ value, totals }) => totals.weight * of(value))), everyone.weight);
  const mean = average((value) => value);
  const variance = average((value) => (value - mean) ** 2);
  return { everyone, mean, variance, varies: variance > ROUNDING_IN_VARIANCE * mean ** 2 };
}

/** Kish's size, were each cluster one person. */
const onePerCluster = ({ weight, cluster_weight = 0 }: Totals): number =>
  divide(weight ** 2, cluster_weight) || 0;

/** How many batches have anyone. Subtracting totals leaves rounding where there is nobody. */
const batchesWithPeople = ({ weight, batch_weights = [] }: Totals): number =>
  batch_weights.filter((inBatch) => inBatch > ROUNDING * weight).length;

/** The size that the scatter between batches implies; zero where they are too few to tell. */
function sizeByBatches(classes: ValueClass[], everyone: Totals, variance: number): number {
  const batches = batchesWithPeople(everyone);
  if (batches <= TOO_FEW_BATCHES) return 0;
  const jackknife = sum(batchPulls(classes).map((pull) => pull ** 2)) * (batches - 1) / batches;
  // Widened by the variance of Student's t.
  return variance / (jackknife * (batches - 1) / (batches - TOO_FEW_BATCHES));
}

/** The share of hits, and the effective size behind it. */
export function proportionOf(hits: Totals, misses: Totals): Proportion {
  const p = divide(hits.weight, hits.weight + misses.weight);
  if (isPlainCount(hits) && isPlainCount(misses)) return { p, n: hits.people + misses.people };
  const classes = [{ value: 1, totals: hits }, { value: 0, totals: misses }];
  return { p, n: effectiveSizeOfMean(classes), pulls: batchPulls(classes) };
}

const isPlainCount = (totals: Totals): boolean =>
  totals.weight === totals.people && totals.squared_weight === totals.people &&
  !hasClusters(totals);
