/** Is the probability worth acting on? Net benefit, after Vickers and Elkin (2006). */

import { CELLS } from "@python/core/formula.ts";
import { divide } from "../../arrays.ts";
import { addCells, byCell, type Cells, type Counts, knownCells } from "../../counts/cells.ts";
import { effectiveSizeOfMean } from "../../stats/effective_size.ts";
import type { Estimate } from "../../stats/intervals.ts";

export interface NetBenefit extends Estimate {
  /** What it would be if everyone were flagged. */
  ofAll: number;
}

/** True positives per person, less false positives at the odds of the cutoff. */
export function netBenefit(counts: Counts, cutoff: number, z: number): NetBenefit {
  const everyone = addCells(knownCells(counts.weight));
  const shares = byCell((cell) => divide(counts.weight[cell], everyone));
  const odds = divide(cutoff, 1 - cutoff);
  const value = shares.tp - odds * shares.fp;

  // It is the mean of what each person is worth.
  const worth: Cells = { tp: 1, fp: -odds, fn: 0, tn: 0 };
  const classes = CELLS.map((cell) => ({ value: worth[cell], totals: counts[cell] }));
  const size = effectiveSizeOfMean(classes);
  // As Agresti and Coull do, add a few people, so that an empty cell still gives an interval.
  // They go to three classes: true positives, false positives, and those not flagged.
  const added = z ** 2 / 2;
  const paddedSize = size + 3 * added;
  const tp = (shares.tp * size + added) / paddedSize;
  const fp = (shares.fp * size + added) / paddedSize;
  const centre = tp - odds * fp;
  const half = z * Math.sqrt((tp + odds ** 2 * fp - centre ** 2) / paddedSize);
  return {
    value,
    low: Math.min(centre - half, value),
    high: Math.max(centre + half, value),
    ofAll: shares.tp + shares.fn - odds * (shares.fp + shares.tn),
  };
}
