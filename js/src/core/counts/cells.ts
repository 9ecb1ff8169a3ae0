/** The four cells of a confusion table. */

import { CELLS } from "@python/core/formula.ts";
import type { CellName } from "@python/types.ts";
import { sum } from "../arrays.ts";
import { addTotals, type Totals } from "./totals.ts";

/** A plain number in each cell, which is all that a metric's formula needs. */
export type Cells = Record<CellName, number>;

/** The totals in each cell, which intervals need. Two of the sums are also there as tables. */
export interface Counts extends Record<CellName, Totals> {
  weight: Cells;
  people: Cells;
}

export function countsOf({ tp, fp, fn, tn }: Record<CellName, Totals>): Counts {
  const weight = { tp: tp.weight, fp: fp.weight, fn: fn.weight, tn: tn.weight };
  const people = { tp: tp.people, fp: fp.people, fn: fn.people, tn: tn.people };
  return { tp, fp, fn, tn, weight, people };
}

export const byCell = <T>(make: (cell: CellName) => T): Record<CellName, T> => (
  { tp: make("tp"), fp: make("fp"), fn: make("fn"), tn: make("tn") }
);

/** From a list in the order of `CELLS`, which is how a note keeps them. */
export const cellsOf = ([tp, fp, fn, tn]: number[]): Cells => ({ tp, fp, fn, tn });

/** The named cells of one table added up; by default, all four. */
export const addCells = (cells: Cells, names: readonly CellName[] = CELLS): number =>
  names.reduce((total, name) => total + cells[name], 0);

/** The totals of the people in the named cells; by default, of everyone. */
export const totalsOf = (counts: Counts, names: readonly CellName[] = CELLS): Totals =>
  addTotals(names.map((name) => counts[name]));

/** Several tables as one, cell by cell. */
export const poolCells = (tables: Cells[]): Cells =>
  byCell((cell) => sum(tables.map((cells) => cells[cell])));

export const poolCounts = (tables: Counts[]): Counts =>
  countsOf(byCell((cell) => addTotals(tables.map((counts) => counts[cell]))));
