/** Net benefit, after Vickers and Elkin (2006). */

import { CELLS } from "@python/core/formula.ts";
import { divide } from "../arrays.ts";
import { addCells, byCell, type Counts, sizeBehind } from "../metrics.ts";

/** A false positive costs the odds of the cutoff. */
export function netBenefit(counts: Counts, cutoff: number, z: number) {
  const odds = divide(cutoff, 1 - cutoff);
  const [tp, fp, fn, tn] = CELLS.map((name) =>
    divide(counts.weight[name], addCells(counts.weight))
  );
  const value = tp - odds * fp;
  const size = sizeBehind([1, -odds, 0, 0], byCell(counts));
  const half = z * Math.sqrt(divide(Math.max(tp + odds ** 2 * fp - value ** 2, 0), size));
  return { value, low: value - half, high: value + half, ofAll: tp + fn - odds * (fp + tn) };
}
