/** The area under the ROC curve from counts at the stops, and its interval. */

import { FEW_FOR_DELONG, SCORE_STEPS } from "@python/core/stats/auc.ts";
import { poolMoments, sum } from "../arrays.ts";
import { OUTCOMES, type Pool } from "../counts/pool.ts";
import { effectiveSizeOfMean } from "./effective_size.ts";
import type { Limits } from "./gaps.ts";
import { wilson } from "./intervals.ts";

export interface Auc {
  value: number;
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

function delong(pool: Pool): Auc {
  const { stops, complete } = pool.tally.scale;
  const totals = [pool.total(0), pool.total(1)];
  let [negativesBelow, positivesBelow, tied] = [0, 0, 0];
  const bands = pool.bands(stops);
  const placements = bands.map((band) => {
    const [negatives, positives] = band.map((part, y) => part.weight / totals[y].weight);
    const beaten = { weight: positives, mean: negativesBelow + negatives / 2, variance: 0 };
    const beating = { weight: negatives, mean: positivesBelow + positives / 2, variance: 0 };
    negativesBelow += negatives;
    positivesBelow += positives;
    tied += negatives * positives / 2;
    return [beating, beaten];
  });
  const sides = OUTCOMES.map((y) => {
    const own = placements.map((pair) => pair[y]);
    const size = effectiveSizeOfMean(own.map(({ mean }) => mean), bands.map((band) => band[y]));
    return { ...poolMoments(own), size };
  });
  const variance = sum(sides.map((side) => side.variance / (side.size - 1)));
  const estimable = variance > 1e-24 && sides.every((side) => side.size > 1 + 1e-9);
  return {
    value: sides[1].mean,
    variance: estimable ? variance : NaN,
    error: complete ? 0 : tied,
    negatives: sides[0].size,
    positives: sides[1].size,
  };
}

export function aucLimits(auc: Auc): Limits {
  const [value, { variance, negatives, positives }] = [Math.min(auc.value, 1), auc];
  const scoreLimit = (z: number, side: "low" | "high") => {
    let limit = value;
    for (let step = 0; step < SCORE_STEPS; step++) {
      const overlap = (1 - limit) / (2 - limit) + limit / (1 + limit);
      const n = negatives * positives / (1 + ((negatives + positives) / 2 - 1) * overlap);
      limit = wilson({ p: value, n }, z)[side];
    }
    return limit;
  };
  return (z) => {
    if (Number.isNaN(variance) || Math.min(negatives, positives) < FEW_FOR_DELONG - 1e-9) {
      return { value, low: scoreLimit(z, "low"), high: scoreLimit(z, "high") };
    }
    const factor = Math.exp(Math.min(z * Math.sqrt(variance) / (value * (1 - value)), 700));
    const [low, high] = [factor, 1 / factor].map((odds) => value / (value + (1 - value) * odds));
    return { value, low, high };
  };
}
