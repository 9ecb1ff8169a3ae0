/** Metrics from confusion counts. Each one's formula comes from Python. */

import { CELLS } from "@python/core/formula.ts";
import { MARGINS } from "@python/core/metrics.ts";
import type { CellName, Metric, Phrases } from "@python/types.ts";
import { sum } from "./arrays.ts";
import { type Cells, compiled, type Tree } from "./formula.ts";
import type { Proportion } from "./stats/intervals.ts";

/** Without sampling weights, the three are equal. */
export interface Measured<T> {
  weight: T;
  squares: T;
  people: T;
}
export type Totals = Measured<number>;
export type Counts = Measured<Cells>;

export const MEASURES = ["weight", "squares", "people"] as const;

export function measured<T>(make: (measure: keyof Totals, index: number) => T): Measured<T> {
  return { weight: make("weight", 0), squares: make("squares", 1), people: make("people", 2) };
}
export const cellsOf = ([tp, fp, fn, tn]: number[]): Cells => ({ tp, fp, fn, tn });
export const addTotals = (parts: Totals[]): Totals =>
  measured((measure) => sum(parts.map((part) => part[measure])));
export const addCells = (cells: Cells, names: readonly CellName[] = CELLS): number =>
  names.reduce((total, name) => total + cells[name], 0);
export const poolCells = (parts: Cells[]): Cells =>
  cellsOf(CELLS.map((name) => sum(parts.map((part) => part[name]))));
export const effectiveSize = ({ weight, squares }: Totals): number =>
  squares > 0 ? weight / squares * weight : 0;

const formulas = new WeakMap<Metric, (cells: Cells) => number>();

/** Any metric but AUC. */
export function value(metric: Metric, cells: Cells): number {
  let formula = formulas.get(metric);
  if (!formula) formulas.set(metric, formula = compiled(metric.tree as Tree));
  return formula(cells);
}

export function proportion(metric: Metric, counts: Counts): Proportion {
  const totals = measured((measure) => addCells(counts[measure], metric.denominator));
  return { p: value(metric, counts.weight), n: effectiveSize(totals) };
}

/** Which people are absent, for a value that came out as NaN. */
export function whoIsAbsent(metric: Metric, cells: Cells, phrases: Phrases): string {
  if (!addCells(cells)) return phrases.none_at_all;
  const margins = metric.given ? [metric.given] : Object.keys(MARGINS) as (keyof typeof MARGINS)[];
  const empty = margins.find((margin) => !addCells(cells, MARGINS[margin]));
  return phrases[`none_${empty ?? "to_divide_by"}`];
}
