/** Metrics from confusion counts. Each one's formula comes from Python. */

import { CELLS } from "@python/core/formula.ts";
import { MARGINS } from "@python/core/metrics.ts";
import type { About, CellName, Metric, Phrases } from "@python/types.ts";
import { divide, sum } from "./arrays.ts";
import { type Cells, compiled, type Tree } from "./formula.ts";
import type { Proportion } from "./stats/intervals.ts";

/** Without sampling weights, the three are equal. */
export interface Measured<T> {
  weight: T;
  squares: T;
  people: T;
  /** With clusters: each weight times that of its cluster, and then the weight in each lot. */
  ofClusters: T[];
}
export type Totals = Measured<number>;
export type Counts = Measured<Cells>;

/** From the rows in Python's order. There is one where the first three would be equal. */
export const measured = <T>([weight, squares = weight, people = weight, ...ofClusters]: T[]) => (
  { weight, squares, people, ofClusters }
);

/** Make one value of each measure from those of the parts. */
export function combined<From, To>(
  parts: Measured<From>[],
  make: (values: From[]) => To,
): Measured<To> {
  const clustered = parts.filter(({ ofClusters }) => ofClusters.length);
  return {
    weight: make(parts.map(({ weight }) => weight)),
    squares: make(parts.map(({ squares }) => squares)),
    people: make(parts.map(({ people }) => people)),
    ofClusters: (clustered[0]?.ofClusters ?? []).map((_, row) =>
      make(clustered.map(({ ofClusters }) => ofClusters[row]))
    ),
  };
}

export const cellsOf = ([tp, fp, fn, tn]: number[]): Cells => ({ tp, fp, fn, tn });
export const addTotals = (parts: Totals[]): Totals => combined(parts, sum);
export const addCells = (cells: Cells, names: readonly CellName[] = CELLS): number =>
  names.reduce((total, name) => total + cells[name], 0);
export const poolCells = (parts: Cells[]): Cells =>
  cellsOf(CELLS.map((name) => sum(parts.map((part) => part[name]))));
export const poolCounts = (parts: Counts[]): Counts => combined(parts, poolCells);
export const totalsOf = (counts: Counts, names: readonly CellName[] = CELLS): Totals =>
  combined([counts], ([cells]) => addCells(cells, names));
export const byCell = (counts: Counts): Totals[] => CELLS.map((name) => totalsOf(counts, [name]));
export const hasEffectiveSizes = ({ weighted, cluster }: About): boolean =>
  weighted || cluster !== null;
export const effectiveSize = ({ weight, squares }: Totals): number =>
  squares > 0 ? weight / squares * weight : 0;

/** The effective size behind a weighted mean, from each class's value and totals. */
export function sizeBehind(values: readonly number[], classes: Totals[]): number {
  const totals = addTotals(classes);
  const average = (measure: "weight" | "squares", of: (value: number) => number) =>
    divide(sum(classes.map((each, at) => each[measure] * of(values[at]))), totals[measure]);
  const mean = average("weight", (value) => value);
  const spread = average("weight", (value) => (value - mean) ** 2);
  const growth = divide(average("squares", (value) => (value - mean) ** 2), spread);
  const varies = spread > 1e-24 * mean ** 2;
  const size = effectiveSize(totals) / (varies && growth > 1 + 1e-9 ? growth : 1);
  if (!totals.ofClusters.length) return size;

  const [shared, ...inLots] = totals.ofClusters;
  const lots = inLots.filter((weight) => weight > 1e-9 * totals.weight).length;
  const scatter = sum(
    inLots.map((_, lot) =>
      sum(classes.map((each, at) => (each.ofClusters[lot + 1] ?? 0) * (values[at] - mean))) ** 2
    ),
  );
  const byLots = varies && lots > 3
    ? spread * totals.weight ** 2 * (lots - 3) / (scatter * lots)
    : 0;
  return Math.min(size, Math.max(byLots, divide(totals.weight ** 2, shared) || 0));
}

export function proportionOf(hits: Totals, misses: Totals): Proportion {
  const p = divide(hits.weight, hits.weight + misses.weight);
  const isUnweighted = hits.squares === hits.weight && misses.squares === misses.weight &&
    hits.people === hits.weight && misses.people === misses.weight && !hits.ofClusters.length;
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
  return proportionOf(totalsOf(counts, metric.numerator), totalsOf(counts, misses));
}

/** Which people are absent, for a value that came out as NaN. */
export function whoIsAbsent(metric: Metric, cells: Cells, phrases: Phrases): string {
  if (!addCells(cells)) return phrases.none_at_all;
  const margins = metric.given ? [metric.given] : Object.keys(MARGINS) as (keyof typeof MARGINS)[];
  const empty = margins.find((margin) => !addCells(cells, MARGINS[margin]));
  return phrases[`none_${empty ?? "to_divide_by"}`];
}
