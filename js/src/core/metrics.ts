/** Metrics from confusion counts. Which cells make a rate is decided in Python. */

import type { Proportion } from "./stats/intervals.ts";
import { divide, sum } from "./arrays.ts";
import type { About, CellName, Metric } from "./wire.ts";

export const CELLS: CellName[] = ["tp", "fp", "fn", "tn"];
export type Cells = Record<CellName, number>;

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
export const addCells = (cells: Cells, names: CellName[] = CELLS): number =>
  names.reduce((total, name) => total + cells[name], 0);
export const poolCells = (parts: Cells[]): Cells =>
  cellsOf(CELLS.map((name) => sum(parts.map((part) => part[name]))));
export const effectiveSize = ({ weight, squares }: Totals): number =>
  squares > 0 ? weight / squares * weight : 0;

export function value(metric: Metric, cells: Cells): number {
  const { tp, fp, fn, tn } = cells;
  switch (metric.name) {
    case "balanced_accuracy":
      return (divide(tp, tp + fn) + divide(tn, tn + fp)) / 2;
    case "f1":
      return divide(2 * tp, 2 * tp + fp + fn);
    case "mcc":
      return divide(tp * tn - fp * fn, Math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)));
    default:
      return divide(addCells(cells, metric.numerator), addCells(cells, metric.denominator));
  }
}

export function proportion(metric: Metric, counts: Counts): Proportion {
  const totals = measured((measure) => addCells(counts[measure], metric.denominator));
  return { p: value(metric, counts.weight), n: effectiveSize(totals) };
}

/** The cost of errors per person, where a false negative costs 1. */
export const expectedCost = (cells: Cells, costRatio: number): number =>
  divide(costRatio * cells.fp + cells.fn, addCells(cells));

export function whyUndefined(about: About, metric: Metric, cells: Cells): string {
  if (!addCells(cells)) return "nobody is in this group";
  const needs = metric.name === "mcc" ? ["tpr", "fpr", "ppv", "npv"] : ["tpr", "fpr"];
  const rates = about.metrics.filter(({ name }) => needs.includes(name));
  const empty = (metric.denominator.length ? [metric] : rates)
    .find((rate) => !addCells(cells, rate.denominator));
  return empty ? `the group has none of ${about.phrases[`those_${empty.given}`]}` : "";
}
