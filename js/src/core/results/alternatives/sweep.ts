/** Everyone compared, and the cost of their errors, now and across cutoffs. */

import { divide } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import { addCells, type Cells, knownCells, poolCells } from "../../counts/cells.ts";

/** The cost of errors per person, where a false negative costs 1 and a false positive `costRatio`. */
export const expectedCost = (cells: Cells, costRatio: number): number =>
  divide(costRatio * cells.fp + cells.fn, addCells(knownCells(cells)));

/** Everyone compared, each group at its own cutoff. */
export const pooledNow = (comparison: Comparison): Cells =>
  poolCells(comparison.onceEach.map((group) => comparison.counts(group).weight));

/** Everyone compared, all at one stop. */
export const pooledAt = (comparison: Comparison, stop: number): Cells =>
  poolCells(comparison.onceEach.map((group) => comparison.pool(group).counts(stop).weight));
