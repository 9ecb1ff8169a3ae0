/**
 * Seeded resampling of a group's four cells, for metrics that are not proportions.
 *
 * This is the Bayesian bootstrap with half a person added to each cell, so that an empty cell
 * still varies. It repeats Python's draw for draw.
 */

import { CELLS } from "@python/core/formula.ts";
import { DRAWS, SEED, TRUSTED_Z } from "@python/core/stats/resampling.ts";
import type { CellName, Metric } from "@python/types.ts";
import { clamp, divide, interpolate, range, sum } from "../arrays.ts";
import { byCell, byDecision, type Counts, totalsOf } from "../counts/cells.ts";
import { hasClusters } from "../counts/totals.ts";
import { value } from "../metrics.ts";
import { errorOfGap } from "./correlation.ts";
import { effectiveSize, effectiveSizeOfMean } from "./effective_size.ts";
import type { Limits } from "./gaps.ts";
import { normalQuantile } from "./special.ts";

/** Park and Miller's generator, whose products are small enough to be exact in both languages. */
const MULTIPLIER = 48271;
const MODULUS = 2147483647;
/** Keeps a gamma draw above zero, which the cube of a very low normal draw would not be. */
const LEAST_ROOT = 0.01;

type Normals = Record<CellName, number[]>;

let knownQuantiles: number[] | undefined;
let knownNormals: { own: Normals; reference: Normals } | undefined;

/** One evenly spaced quantile of the normal distribution for each draw, ascending. */
const normalQuantiles = (): number[] =>
  knownQuantiles ??= range(DRAWS).map((draw) => normalQuantile((draw + 0.5) / DRAWS));

/** A shuffle of the same quantiles for each cell, of a group and of its reference. */
function normalDraws(): { own: Normals; reference: Normals } {
  const quantiles = [...normalQuantiles()];
  let seed = SEED;
  // Fisher and Yates's shuffle.
  const shuffleAgain = () => {
    for (let last = DRAWS - 1; last > 0; last--) {
      seed = seed * MULTIPLIER % MODULUS;
      const other = seed % (last + 1);
      [quantiles[last], quantiles[other]] = [quantiles[other], quantiles[last]];
    }
    return [...quantiles];
  };
  return { own: byCell(shuffleAgain), reference: byCell(shuffleAgain) };
}

/** The metric in each draw. Those drawn `asReference` are independent of the others. */
export function resample(
  metric: Metric,
  all: Counts,
  { asReference = false } = {},
): Float64Array {
  knownNormals ??= normalDraws();
  const normals = asReference ? knownNormals.reference : knownNormals.own;
  const counts = metric.counts_everyone ? byDecision(all) : all;
  const everyone = totalsOf(counts, CELLS);
  const inflation = hasClusters(everyone) ? inflationByClusters(counts) : 1;
  const { tp, fp, fn, tn } = byCell((cell) => {
    // A cell's people vary as if each had its typical weight, and at least the group's, since a
    // cell can lack heavy people by chance. An empty cell takes the group's.
    const { people, weight, squared_weight } = counts[cell];
    const ofCell = people > 0 ? divide(squared_weight, weight) : 0;
    const typicalWeight = inflation *
      Math.max(ofCell, divide(everyone.squared_weight, everyone.weight));
    return gammaDraws(normals[cell], counts[cell].weight / typicalWeight + 0.5, typicalWeight);
  });
  return new Float64Array(DRAWS).map((_, draw) =>
    value(metric, { tp: tp[draw], fp: fp[draw], fn: fn[draw], tn: tn[draw] })
  );
}

/** `own - base` for independent draws, spread as wide as figures with this correlation are. */
export function drawsOfGap(own: Float64Array, base: Float64Array, correlation: number) {
  const gaps = own.map((value, draw) => value - base[draw]);
  if (!correlation) return gaps;
  const error = errorOfGap(deviation(own), deviation(base), correlation);
  const stretch = error / Math.hypot(deviation(own), deviation(base));
  const centre = mean(gaps);
  return gaps.map((gap) => centre + (gap - centre) * stretch);
}

const mean = (draws: Float64Array): number => sum([...draws]) / draws.length;

function deviation(draws: Float64Array): number {
  const centre = mean(draws);
  return Math.sqrt(mean(draws.map((value) => (value - centre) ** 2)));
}

/** How many times the clusters raise the variance, in the cell where they raise it most. */
function inflationByClusters(counts: Counts): number {
  const sizeOfShare = (counted: CellName) =>
    effectiveSizeOfMean(
      CELLS.map((cell) => ({ value: cell === counted ? 1 : 0, totals: counts[cell] })),
    );
  return divide(effectiveSize(totalsOf(counts, CELLS)), Math.min(...CELLS.map(sizeOfShare)));
}

/** Wilson and Hilferty's cube turns a normal draw into a gamma draw. */
function gammaDraws(normals: number[], shape: number, scale: number): number[] {
  const meanOfRoot = 1 - 1 / (9 * shape);
  const steadiness = 3 * Math.sqrt(shape);
  return normals.map((normal) => {
    const root = Math.max(meanOfRoot + normal / steadiness, LEAST_ROOT);
    return scale * shape * root * root * root;
  });
}

/** The central interval of the draws, stretched to hold the observed value. */
export function percentiles(draws: Float64Array, observed: number, domain: number[]): Limits {
  const [least, most] = domain;
  const ordered = draws.toSorted();
  const drawAt = (z: number) => interpolate(z, normalQuantiles(), ordered);
  const limitAt = (z: number) => {
    // Beyond the trusted z the draws are too sparse. A limit there follows the straight line
    // through the draws at that z and at half of it.
    const trusted = clamp(z, -TRUSTED_Z, TRUSTED_Z);
    const edge = drawAt(trusted);
    const slope = (edge - drawAt(trusted / 2)) / (TRUSTED_Z / 2);
    return clamp(edge + slope * (Math.abs(z) - Math.abs(trusted)), least, most);
  };
  return (z) => ({
    value: observed,
    low: Math.min(limitAt(-z), observed),
    high: Math.max(limitAt(z), observed),
  });
}
