/** Net benefit, after Vickers and Elkin (2006). */

import { CELLS } from "@python/core/formula.ts";
import { divide } from "../../arrays.ts";
import { addCells, type Counts } from "../../counts/cells.ts";
import { effectiveSizeOfMean } from "../../stats/effective_size.ts";

/** A false positive costs the odds of the cutoff. */
export function netBenefit(counts: Counts, cutoff: number, z: number) {
  const odds = divide(cutoff, 1 - cutoff);
  const [tp, fp, fn, tn] = CELLS.map((name) =>
    divide(counts.weight[name], addCells(counts.weight))
  );
  const value = tp - odds * fp;
  const worth = { tp: 1, fp: -odds, fn: 0, tn: 0 };
  const size = effectiveSizeOfMean(
    CELLS.map((cell) => ({ value: worth[cell], totals: counts[cell] })),
  );
  const added = z ** 2 / 2;
  const [hits, alarms] = [tp, fp].map((share) => (share * size + added) / (size + 3 * added));
  const centre = hits - odds * alarms;
  const half = z * Math.sqrt((hits + odds ** 2 * alarms - centre ** 2) / (size + 3 * added));
  const [low, high] = [Math.min(centre - half, value), Math.max(centre + half, value)];
  return { value, low, high, ofAll: tp + fn - odds * (fp + tn) };
}
