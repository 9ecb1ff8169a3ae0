/** Does a score mean the same in a group as in the reference? */

import {
  FEWEST_SLICES,
  PEOPLE_PER_SLICE,
  WEIGHTED_PER_SLICE,
} from "@python/core/results/calibration/gap.ts";
import { divide, range, sum, thin, union } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import type { Pool } from "../../counts/pool.ts";
import type { Group } from "../../counts/study.ts";
import { effectiveSize, effectiveSizeOfMean, proportionOf } from "../../stats/effective_size.ts";
import { type Estimate, type Proportion, type Verdict, verdict } from "../../stats/intervals.ts";

export interface CalibrationGap {
  verdict: Verdict;
  ratio: Estimate;
  /** The ratio differs along the score, so that the pooled one can hide a gap. */
  isUneven: boolean;
}

/** Parts of the ratio's top and bottom, and of Greenland and Robins's variance. */
interface Sums {
  top: number;
  bottom: number;
  spread: number;
}

export function calibrationGap(comparison: Comparison, group: Group): CalibrationGap {
  const [{ z, scale: { bands }, state: { tolerance } }, pools] = [
    comparison,
    [group, comparison.reference].map(comparison.pool),
  ];
  const edges = sliceEdges(comparison, pools);
  const overall = pools.map((pool) =>
    comparison.about.cluster === null ? undefined : sizePerWeight(pool, bands)
  );
  const byBand = range(bands.length - 1).map((band) => {
    const inside = edges.filter((edge) => edge >= bands[band] && edge <= bands[band + 1]);
    const [own, base] = pools.map((pool, side) => sliceRates(pool, inside, overall[side]));
    return added(own.map((rate, slice) => mantelHaenszel(rate, base[slice])));
  });
  const [ratio, ...ofBands] = [added(byBand), ...byBand].map((sums) => pooledRatio(sums, z));
  const strays = ofBands.some(({ value }) => value < tolerance || value > 1 / tolerance);
  const pooled = verdict(ratio, tolerance);
  const oneOutside = pooled === "within" &&
    ofBands.some((band) => verdict(band, tolerance) === "outside");
  const isUneven = oneOutside || (strays && hasTrend(byBand, ratio.value, z));
  return { ratio, isUneven, verdict: pooled === "within" && isUneven ? "inconclusive" : pooled };
}

function mantelHaenszel(own: Proportion, base: Proportion): Sums {
  if (!(own.n > 0 && base.n > 0)) return added([]);
  const [total, events, refEvents] = [own.n + base.n, own.p * own.n, base.p * base.n];
  return {
    top: events * base.n / total,
    bottom: refEvents * own.n / total,
    spread: (own.n * base.n * (events + refEvents) - events * refEvents * total) / total ** 2,
  };
}

const added = (parts: Sums[]): Sums => ({
  top: sum(parts.map(({ top }) => top)),
  bottom: sum(parts.map(({ bottom }) => bottom)),
  spread: sum(parts.map(({ spread }) => spread)),
});

function pooledRatio({ top, bottom, spread }: Sums, z: number): Estimate {
  const value = divide(top, bottom);
  const variance = spread > 1e-9 ? divide(spread, top * bottom) : NaN;
  const factor = Math.exp(Math.min(z * Math.sqrt(variance), 700));
  return { value, low: value / factor, high: value * factor };
}

function sliceEdges({ scale, about }: Comparison, pools: Pool[]): number[] {
  const size = Math.max(
    ...pools.map((pool) => effectiveSize(pool.everyone)),
  );
  const each = about.weighted ? WEIGHTED_PER_SLICE : PEOPLE_PER_SLICE;
  const slices = Math.max(Math.floor(size / each + 1e-9), FEWEST_SLICES);
  return union(scale.bands, thin(scale.stops, slices + 1));
}

/** For all bands at once, since one cluster reaches across them. */
function sizePerWeight(pool: Pool, edges: number[]): number {
  const residuals = pool.bands(edges).flatMap(({ negatives, positives }) => {
    const { p } = proportionOf(positives, negatives);
    return [{ value: -p || 0, totals: negatives }, { value: 1 - p || 0, totals: positives }];
  });
  return divide(effectiveSizeOfMean(residuals), pool.everyone.weight);
}

/** Each slice's outcome rate, and its share of its band's effective size. */
function sliceRates(pool: Pool, edges: number[], overall?: number): Proportion[] {
  const [{ negatives, positives }] = pool.bands([edges[0], edges[edges.length - 1]]);
  const perWeight = overall ?? divide(
    proportionOf(positives, negatives).n,
    negatives.weight + positives.weight,
  );
  return pool.bands(edges).map((slice) => {
    const weight = slice.negatives.weight + slice.positives.weight;
    return { p: divide(slice.positives.weight, weight), n: weight * perWeight };
  });
}

/** Whether the ratio rises, falls or bends along the bands by more than chance would make it. */
function hasTrend(byBand: Sums[], ratio: number, z: number): boolean {
  const total = (of: (sums: Sums, band: number) => number) => sum(byBand.map(of));
  const all = total(({ spread }) => spread);
  if (!(ratio > 0 && all > 1e-9)) return false;
  const centred = (values: number[]) => {
    const mean = total(({ spread }, band) => spread * values[band]) / all;
    return values.map((value) => value - mean);
  };
  const along = centred(range(byBand.length));
  return [along, centred(along.map((place) => place ** 2))].some((shape) => {
    const variance = ratio * total(({ spread }, band) => spread * shape[band] ** 2);
    const excess = total(({ top, bottom }, band) => shape[band] * (top - ratio * bottom));
    return variance > 1e-9 && excess ** 2 > z ** 2 * variance;
  });
}
