/** The four cells of a confusion table. */

import { CELLS } from "@python/core/formula.ts";
import type { CellName } from "@python/types.ts";
import { sum } from "../arrays.ts";
import { combined, type Measured, type Totals } from "./totals.ts";

export type Cells = Record<CellName, number>;
export type Counts = Measured<Cells>;

export const cellsOf = ([tp, fp, fn, tn]: number[]): Cells => ({ tp, fp, fn, tn });
export const addCells = (cells: Cells, names: readonly CellName[] = CELLS): number =>
  names.reduce((total, name) => total + cells[name], 0);
export const poolCells = (parts: Cells[]): Cells =>
  cellsOf(CELLS.map((name) => sum(parts.map((part) => part[name]))));
export const poolCounts = (parts: Counts[]): Counts => combined(parts, poolCells);
export const totalsOf = (counts: Counts, names: readonly CellName[] = CELLS): Totals =>
  combined([counts], ([cells]) => addCells(cells, names));
export const byCell = (counts: Counts): Totals[] => CELLS.map((name) => totalsOf(counts, [name]));
