/** The area under the ROC curve from counts at the stops, with DeLong's variance. */

import { poolMoments } from "../arrays.ts";
import type { Pool } from "../counts/pool.ts";
import { effectiveSize } from "../metrics.ts";

export interface Auc {
  value: number;
  variance: number;
  /** How far the exact value can be from this one: zero unless scores lie between stops. */
  error: number;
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
  const placements = pool.bands(stops).map((band) => {
    const [negatives, positives] = band.map((part, y) => part.weight / totals[y].weight);
    const beaten = { weight: positives, mean: negativesBelow + negatives / 2, variance: 0 };
    const beating = { weight: negatives, mean: positivesBelow + positives / 2, variance: 0 };
    negativesBelow += negatives;
    positivesBelow += positives;
    tied += negatives * positives / 2;
    return [beating, beaten];
  });
  const sides = totals.map((total, y) => ({
    ...poolMoments(placements.map((pair) => pair[y])),
    freedom: effectiveSize(total) - 1,
  }));
  const variance = sides[0].variance / sides[0].freedom + sides[1].variance / sides[1].freedom;
  const estimable = variance > 1e-24 && sides.every((side) => side.freedom > 1e-9);
  return { value: sides[1].mean, variance: estimable ? variance : NaN, error: complete ? 0 : tied };
}
