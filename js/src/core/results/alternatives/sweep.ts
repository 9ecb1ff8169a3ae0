/** Everyone compared, and the cost of their errors, now and across cutoffs. */

import { divide } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import { addCells, type Cells, poolCells } from "../../counts/cells.ts";

/** The cost of errors per person, where a false negative costs 1. */
export const expectedCost = (cells: Cells, costRatio: number): number =>
  divide(costRatio * cells.fp + cells.fn, addCells(cells));

export const pooledNow = (comparison: Comparison): Cells =>
  poolCells(comparison.groups.map((group) => comparison.counts(group).weight));

export const pooledAt = (comparison: Comparison, stop: number): Cells =>
  poolCells(comparison.groups.map((group) => comparison.pool(group).counts(stop).weight));
