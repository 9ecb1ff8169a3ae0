/** The four cells of a confusion table, and beside them the people with no known outcome. */

import { EVERYONE } from "@python/core/counts/cells.ts";
import type { CellName, CountName } from "@python/types.ts";
import { sum } from "../arrays.ts";
import { addTotals, NOBODY, type Totals } from "./totals.ts";

/** The two counts beside the cells are only in an audit where some outcomes are not known. */
type Table<T> = Record<CellName, T> & Partial<Record<CountName, T>>;

/** A plain number in each cell, which is all that a metric's formula needs. */
export type Cells = Table<number>;

/** The totals in each cell, which intervals need. Two of the sums are also there as tables. */
export interface Counts extends Table<Totals> {
  weight: Cells;
  people: Cells;
}

export function countsOf(table: Table<Totals>): Counts {
  const { tp, fp, fn, tn, unknown_flagged, unknown_not_flagged } = table;
  const weight = mapTable(table, (totals) => totals.weight);
  const people = mapTable(table, (totals) => totals.people);
  return { tp, fp, fn, tn, unknown_flagged, unknown_not_flagged, weight, people };
}

export const byCell = <T>(make: (cell: CellName) => T): Record<CellName, T> => (
  { tp: make("tp"), fp: make("fp"), fn: make("fn"), tn: make("tn") }
);

/** The same change made to each count that a table has. */
export function mapTable<From, To>(
  table: Table<From>,
  change: (count: From, name: CountName) => To,
): Table<To> {
  const changed: Table<To> = byCell((cell) => change(table[cell], cell));
  const { unknown_flagged, unknown_not_flagged } = table;
  if (unknown_flagged !== undefined && unknown_not_flagged !== undefined) {
    changed.unknown_flagged = change(unknown_flagged, "unknown_flagged");
    changed.unknown_not_flagged = change(unknown_not_flagged, "unknown_not_flagged");
  }
  return changed;
}

/** From a list in the order of `EVERYONE`, or of the four cells alone, as a note keeps them. */
export const cellsOf = (
  [tp, fp, fn, tn, unknown_flagged, unknown_not_flagged]: number[],
): Cells => (
  { tp, fp, fn, tn, unknown_flagged, unknown_not_flagged }
);

/** The confusion table alone: those whose outcome is known. */
export const knownCells = ({ tp, fp, fn, tn }: Cells): Cells => ({ tp, fp, fn, tn });

/** Everyone in four cells, as if there were no outcome: each unknown one as a negative. */
export const byDecision = (counts: Counts): Counts =>
  countsOf({
    tp: counts.tp,
    fp: totalsOf(counts, ["fp", "unknown_flagged"]),
    fn: counts.fn,
    tn: totalsOf(counts, ["tn", "unknown_not_flagged"]),
  });

/** The named counts of one table added up; by default, everyone, with a known outcome or not. */
export const addCells = (cells: Cells, names: readonly CountName[] = EVERYONE): number =>
  names.reduce((total, name) => total + (cells[name] ?? 0), 0);

/** The totals of the people in the named counts; by default, of everyone. */
export const totalsOf = (counts: Counts, names: readonly CountName[] = EVERYONE): Totals =>
  addTotals(names.map((name) => counts[name] ?? NOBODY));

/** Several tables as one, cell by cell. */
export const poolCells = (tables: Cells[]): Cells =>
  mapTable(tables[0] ?? byCell(() => 0), (_, name) => sum(tables.map((cells) => cells[name] ?? 0)));

export const poolCounts = (tables: Counts[]): Counts =>
  countsOf(mapTable(
    tables[0] ?? byCell(() => NOBODY),
    (_, name) => addTotals(tables.map((counts) => counts[name] ?? NOBODY)),
  ));
