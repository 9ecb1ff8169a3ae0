/** Metrics from confusion counts. Each one's formula comes from Python. */

import { CELLS } from "@python/core/formula.ts";
import { MARGINS } from "@python/core/metrics.ts";
import type { CellName, Metric, Phrases } from "@python/types.ts";
import { divide, sum } from "./arrays.ts";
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
export const poolCounts = (parts: Counts[]): Counts =>
  measured((measure) => poolCells(parts.map((part) => part[measure])));
export const effectiveSize = ({ weight, squares }: Totals): number =>
  squares > 0 ? weight / squares * weight : 0;

/** The effective size behind a weighted mean, from each class's value and totals. */
export function sizeBehind(values: readonly number[], classes: Totals[]): number {
  const totals = addTotals(classes);
  const average = (measure: keyof Totals, of: (value: number) => number) =>
    divide(sum(classes.map((each, at) => each[measure] * of(values[at]))), totals[measure]);
  const mean = average("weight", (value) => value);
  const spread = average("weight", (value) => (value - mean) ** 2);
  const growth = divide(average("squares", (value) => (value - mean) ** 2), spread);
  return effectiveSize(totals) / (spread > 1e-24 * mean ** 2 && growth > 1 + 1e-9 ? growth : 1);
}

export function proportionOf(hits: Totals, misses: Totals): Proportion {
  const p = divide(hits.weight, hits.weight + misses.weight);
  const isUnweighted = hits.squares === hits.weight && misses.squares === misses.weight &&
    hits.people === hits.weight && misses.people === misses.weight;
  return { p, n: isUnweighted ? hits.people + misses.people : sizeBehind([1, 0], [hits, misses]) };
}

const formulas = new WeakMap<Metric, (cells: Cells) => number>();

/** Any metric but AUC. */
export function value(metric: Metric, cells: Cells): number {
  let formula = formulas.get(metric);
  if (!formula) formulas.set(metric, formula = compiled(metric.tree as Tree));
  return formula(cells);
}

export function proportion(metric: Metric, counts: Counts): Proportion {
  const misses = metric.denominator.filter((cell) => !metric.numerator.includes(cell));
  const totalsOf = (cells: CellName[]) => measured((measure) => addCells(counts[measure], cells));
  return proportionOf(totalsOf(metric.numerator), totalsOf(misses));
}

/** Which people are absent, for a value that came out as NaN. */
export function whoIsAbsent(metric: Metric, cells: Cells, phrases: Phrases): string {
  if (!addCells(cells)) return phrases.none_at_all;
  const margins = metric.given ? [metric.given] : Object.keys(MARGINS) as (keyof typeof MARGINS)[];
  const empty = margins.find((margin) => !addCells(cells, MARGINS[margin]));
  return phrases[`none_${empty ?? "to_divide_by"}`];
}
