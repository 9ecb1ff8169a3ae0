/** How far apart two groups' score distributions are. */

import { divide, sum } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import { addParts, type Outcome, partsAmong } from "../../counts/parts.ts";
import type { Pool } from "../../counts/pool.ts";
import type { Group } from "../../counts/study.ts";
import { batchPulls, effectiveSize, effectiveSizeOfMean } from "../../stats/effective_size.ts";
import { type Moments, poolMoments } from "../../stats/moments.ts";
import { correlationOf, errorOfGap, type Pulled } from "../../stats/correlation.ts";

export interface Distance {
  mean: number;
  cohensD: number;
  /** Half the width of the interval of Cohen's d. */
  margin: number;
  totalVariation: number;
}

/**
 * Edges of the classes that distributions are compared on.
 *
 * Continuous scores never coincide, so comparing them value by value would always give 1.
 */
export const comparableEdges = ({ scale }: Comparison): number[] =>
  scale.complete ? scale.stops : scale.bands;

/** The share of a group's people in each class: of those with an outcome, or else of all. */
export function shares(
  comparison: Comparison,
  group: Group,
  outcome: Outcome | null,
  edges: number[],
): number[] {
  const bands = comparison.pool(group).bands(edges, comparison.current.extra_counts);
  const weights = bands.map((band) => addParts(band, partsAmong(outcome)).weight);
  const total = sum(weights);
  return weights.map((weight) => divide(weight, total));
}

/** Half the absolute difference of two sets of shares. */
export const totalVariation = (own: number[], base: number[]): number =>
  sum(own.map((share, index) => Math.abs(share - base[index]))) / 2;

/** A group's scores against the reference's, among people with one outcome, or else among all. */
export function distance(comparison: Comparison, group: Group, outcome: Outcome | null): Distance {
  const { reference } = comparison;
  const own = summary(comparison.pool(group), outcome);
  const base = summary(comparison.pool(reference), outcome);

  // Cohen's d is in the deviation within the two groups.
  const freedom = Math.max(own.size + base.size - 2, 0);
  const within = Math.sqrt(divide(own.variance * own.size + base.variance * base.size, freedom));
  const cohensD = divide(own.mean - base.mean, within);
  // Its variance comes from the two means, and from the deviation, which is itself an estimate.
  const errorOf = ({ variance, sizeOfMean }: Summary) =>
    Math.sqrt(divide(variance, sizeOfMean - 1));
  const ofMeans = errorOfGap(errorOf(own), errorOf(base), correlationOf(own, base)) ** 2;
  const ofDeviation = cohensD ** 2 / (2 * (own.sizeOfMean + base.sizeOfMean));
  const error = Math.sqrt(divide(ofMeans, within ** 2) + ofDeviation);

  const edges = comparableEdges(comparison);
  return {
    mean: own.mean,
    cohensD,
    margin: group === reference ? NaN : comparison.z * error,
    totalVariation: totalVariation(
      shares(comparison, group, outcome, edges),
      shares(comparison, reference, outcome, edges),
    ),
  };
}

/** Of some people's scores. */
interface Summary extends Moments, Pulled {
  /** Kish's effective size. */
  size: number;
  sizeOfMean: number;
}

function summary(pool: Pool, outcome: Outcome | null): Summary {
  const parts = partsAmong(outcome).flatMap((part) => {
    const moments = pool.momentsByPart[part];
    return moments ? { ...moments, weight: addParts(pool.totals, [part]).weight } : [];
  });
  return {
    ...poolMoments(parts),
    size: effectiveSize(addParts(pool.totals, partsAmong(outcome))),
    ...steadiness(pool, outcome),
  };
}

/** Of a mean score, as far as the histogram's bars tell. The size is at least 1. */
function steadiness(pool: Pool, outcome: Outcome | null): Pick<Summary, "sizeOfMean" | "pulls"> {
  const { bars } = pool.tally.scale;
  const classes = pool.bands(bars).map((band, bar) => ({
    value: bars[bar + 1],
    totals: addParts(band, partsAmong(outcome)),
  }));
  return { sizeOfMean: Math.max(effectiveSizeOfMean(classes), 1), pulls: batchPulls(classes) };
}
