/**
 * Does a score mean the same in a group as in the reference?
 *
 * The score is cut into thin slices, and the two groups' outcome rates are compared within each.
 * Mantel and Haenszel's method pools those comparisons into one ratio. The ten or so wider *bands*
 * of the chart then show whether that ratio holds all along the score.
 *
 * The ratio rests most on the scores where both groups are many, so it does not say how many people
 * are affected. For that, the gap in each slice is summed over one group's own people.
 */

import {
  FEWEST_SLICES,
  PEOPLE_PER_SLICE,
  WEIGHTED_PER_SLICE,
} from "@python/core/results/calibration/gap.ts";
import { divide, range, sum, thin, union } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import type { Pool } from "../../counts/pool.ts";
import type { Group } from "../../counts/study.ts";
import {
  batchPulls,
  effectiveSize,
  effectiveSizeOfMean,
  proportionOf,
  type ValueClass,
} from "../../stats/effective_size.ts";
import {
  type Estimate,
  type Proportion,
  safeExp,
  type Verdict,
  verdict,
} from "../../stats/intervals.ts";
import { correlationOf, errorOfGap } from "../../stats/correlation.ts";

/** Anything smaller than this is rounding. */
const ROUNDING = 1e-9;

export interface CalibrationGap {
  verdict: Verdict;
  /** Of outcome rates at equal scores, pooled over all scores. */
  ratio: Estimate;
  /** The ratio differs along the score, so that the pooled one can hide a gap. */
  isUneven: boolean;
  /** Averaged over the group's people. */
  overGroup: MeanGap;
  /** Averaged over the reference's people. */
  overReference: MeanGap;
}

/** The group's outcome rate less the reference's at the same score. */
interface MeanGap {
  value: number;
  /** The half-width of its interval. */
  margin: number;
}

/** One group's people in one slice of the score, and their outcome rate. */
interface Slice extends Proportion {
  weight: number;
}

/** The slices of one band. */
type Band = { group: Slice; reference: Slice }[];

/** What Mantel and Haenszel's ratio is made of. Each adds up over slices. */
interface RatioSums {
  top: number;
  bottom: number;
  /** The numerator of Greenland and Robins's (1985) variance of the ratio's logarithm. */
  spread: number;
}

export function calibrationGap(comparison: Comparison, group: Group): CalibrationGap {
  const { z, state: { tolerance } } = comparison;
  const slices = sliced(comparison, group);
  const inflation = inflationBySharing(comparison, group);
  const byBand = slices.map((band) => {
    const sums = addSums(band.map((slice) => mantelHaenszel(slice.group, slice.reference)));
    return { ...sums, spread: sums.spread * inflation };
  });
  const ratio = pooledRatio(addSums(byBand), z);
  const overall = verdict(ratio, tolerance);

  const bands = byBand.map((sums) => pooledRatio(sums, z));
  const isABandOutside = bands.some((band) => verdict(band, tolerance) === "outside");
  const doesABandStray = bands.some(({ value }) => value < tolerance || value > 1 / tolerance);
  const isUneven = (overall === "within" && isABandOutside) ||
    (doesABandStray && hasTrend(byBand, ratio.value, z));
  return {
    ratio,
    isUneven,
    verdict: overall === "within" && isUneven ? "inconclusive" : overall,
    overGroup: meanGap(slices, "group", z, inflation),
    overReference: meanGap(slices, "reference", z, inflation),
  };
}

/**
 * The gap in outcome rates, averaged over one side's people.
 *
 * People whose slice lacks either group get the mean gap of their band. If the whole band lacks
 * one, no gap is counted for them.
 */
function meanGap(
  bands: Band[],
  over: "group" | "reference",
  z: number,
  inflation: number,
): MeanGap {
  const weightOf = (slices: Band) => sum(slices.map((slice) => slice[over].weight));
  const everyone = sum(bands.map(weightOf));
  let value = 0;
  let variance = 0;
  for (const band of bands) {
    const matched = band.filter(({ group, reference }) => group.n > 0 && reference.n > 0);
    const sharePerWeight = weightOf(band) / weightOf(matched) / everyone;
    const ofGroup = varianceOfOne(band.map(({ group }) => group));
    const ofReference = varianceOfOne(band.map(({ reference }) => reference));
    for (const slice of matched) {
      const share = slice[over].weight * sharePerWeight;
      value += share * (slice.group.p - slice.reference.p);
      variance += share ** 2 * (ofGroup / slice.group.n + ofReference / slice.reference.n);
    }
  }
  return { value, margin: z * Math.sqrt(variance * inflation) };
}

/**
 * A slice is too small to show its own variance, so its band's rate is used. With one person added
 * on each side, a band where nobody has the outcome does not look certain.
 */
function varianceOfOne(band: Slice[]): number {
  const filled = band.filter(({ n }) => n > 0);
  const rate = (sum(filled.map(({ p, n }) => p * n)) + 1) / (sum(filled.map(({ n }) => n)) + 2);
  return rate * (1 - rate);
}

/** One slice's part. A slice that lacks either group adds nothing. */
function mantelHaenszel(own: Proportion, base: Proportion): RatioSums {
  if (!(own.n > 0 && base.n > 0)) return { top: 0, bottom: 0, spread: 0 };
  const total = own.n + base.n;
  const events = own.p * own.n;
  const baseEvents = base.p * base.n;
  return {
    top: events * base.n / total,
    bottom: baseEvents * own.n / total,
    spread: (own.n * base.n * (events + baseEvents) - events * baseEvents * total) / total ** 2,
  };
}

const addSums = (each: RatioSums[]): RatioSums => ({
  top: sum(each.map(({ top }) => top)),
  bottom: sum(each.map(({ bottom }) => bottom)),
  spread: sum(each.map(({ spread }) => spread)),
});

function pooledRatio({ top, bottom, spread }: RatioSums, z: number): Estimate {
  const value = divide(top, bottom);
  const logVariance = spread > ROUNDING ? divide(spread, top * bottom) : NaN;
  const factor = safeExp(z * Math.sqrt(logVariance));
  return { value, low: value / factor, high: value * factor };
}

function sliced(comparison: Comparison, group: Group): Band[] {
  const edges = sliceEdges(comparison, group);
  const own = sliceRates(comparison, group, edges);
  const base = sliceRates(comparison, comparison.reference, edges);
  return own.map((slices, band) =>
    slices.map((slice, at) => ({ group: slice, reference: base[band][at] }))
  );
}

/** As many as the larger group can fill. The bands' edges are among them. */
function sliceEdges({ scale, about, pool, reference }: Comparison, group: Group): number[] {
  const size = Math.max(
    effectiveSize(pool(group).known),
    effectiveSize(pool(reference).known),
  );
  const perSlice = about.weighted ? WEIGHTED_PER_SLICE : PEOPLE_PER_SLICE;
  const slices = Math.max(Math.floor(size / perSlice + ROUNDING), FEWEST_SLICES);
  return union(scale.bands, thin(scale.stops, slices + 1));
}

/**
 * The outcome rate and effective size, by band and then by slice.
 *
 * A slice has too few people to tell its own effective size, so it gets a share of its band's.
 */
function sliceRates(comparison: Comparison, group: Group, edges: number[]): Slice[][] {
  const { bands } = comparison.scale;
  const pool = comparison.pool(group);
  const perWeight = sizesPerWeight(comparison, pool);
  return range(bands.length - 1).map((band) => {
    const inside = edges.filter((edge) => edge >= bands[band] && edge <= bands[band + 1]);
    return pool.bands(inside).map(({ negatives, positives }) => {
      const weight = negatives.weight + positives.weight;
      return { weight, p: divide(positives.weight, weight), n: weight * perWeight[band] };
    });
  });
}

/** The effective size that a unit of weight is worth, in each band. */
function sizesPerWeight({ about, scale }: Comparison, pool: Pool): number[] {
  const bands = pool.bands(scale.bands);
  if (about.cluster === null) {
    return bands.map(({ negatives, positives }) =>
      divide(proportionOf(positives, negatives).n, negatives.weight + positives.weight)
    );
  }
  // One cluster reaches across the bands, so a single size is found for all of them.
  const perWeight = divide(effectiveSizeOfMean(residualsIn(pool)), pool.known.weight);
  return bands.map(() => perWeight);
}

/** The outcome less its band's rate, and the people who have each such value. */
function residualsIn(pool: Pool): ValueClass[] {
  return pool.bands(pool.tally.scale.bands).flatMap(({ negatives, positives }) => {
    const weight = negatives.weight + positives.weight;
    if (weight === 0) return [];
    const rate = positives.weight / weight;
    return [{ value: -rate, totals: negatives }, { value: 1 - rate, totals: positives }];
  });
}

/** The gap's variance, over what it would be if the two groups shared no clusters. */
function inflationBySharing({ about, pool, reference }: Comparison, group: Group): number {
  if (about.cluster === null) return 1;
  const [own, base] = [group, reference].map((side) => {
    const residuals = residualsIn(pool(side));
    return { pulls: batchPulls(residuals), error: 1 / Math.sqrt(effectiveSizeOfMean(residuals)) };
  });
  const correlation = correlationOf(own, base);
  if (!correlation) return 1; // One of the groups may have nobody.
  return errorOfGap(own.error, base.error, correlation) ** 2 / (own.error ** 2 + base.error ** 2);
}

/**
 * Whether the ratio rises, falls or bends along the bands by more than chance would make it.
 *
 * These are score tests of a straight line, and of a parabola, in the band's position.
 */
function hasTrend(byBand: RatioSums[], ratio: number, z: number): boolean {
  const spreads = byBand.map(({ spread }) => spread);
  if (!(ratio > 0 && sum(spreads) > ROUNDING)) return false;
  const centred = (values: number[]) => {
    const mean = dot(values, spreads) / sum(spreads);
    return values.map((value) => value - mean);
  };
  const residuals = byBand.map(({ top, bottom }) => top - ratio * bottom);
  const line = centred(range(byBand.length));
  const parabola = centred(squares(line));
  return [line, parabola].some((shape) => {
    const variance = ratio * dot(squares(shape), spreads);
    return variance > ROUNDING && dot(shape, residuals) ** 2 > z ** 2 * variance;
  });
}

const squares = (values: number[]): number[] => values.map((value) => value ** 2);
const dot = (first: number[], second: number[]): number =>
  sum(first.map((value, index) => value * second[index]));
