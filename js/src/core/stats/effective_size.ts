/** How many independent people a weighted or clustered sample is worth. */

import type { About } from "@python/types.ts";
import { divide, sum } from "../arrays.ts";
import { addTotals, type Totals } from "../counts/totals.ts";
import type { Proportion } from "./intervals.ts";

export const hasEffectiveSizes = ({ weighted, cluster }: About): boolean =>
  weighted || cluster !== null;
export const effectiveSize = ({ weight, squares }: Totals): number =>
  squares > 0 ? weight / squares * weight : 0;

/** The effective size behind a weighted mean, from each class's value and totals. */
export function effectiveSizeOfMean(values: readonly number[], classes: Totals[]): number {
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
  return {
    p,
    n: isUnweighted ? hits.people + misses.people : effectiveSizeOfMean([1, 0], [hits, misses]),
  };
}
