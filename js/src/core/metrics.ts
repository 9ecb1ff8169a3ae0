/** Metrics from confusion counts. Each one's formula comes from Python. */

import { AMONG_KNOWN, INFLUENCE_STEP, MARGINS, NO_KNOWN_OUTCOME } from "@python/core/metrics.ts";
import { CELLS } from "@python/core/formula.ts";
import type { Metric, Phrases } from "@python/types.ts";
import { divide } from "./arrays.ts";
import { addCells, type Cells, type Counts, totalsOf } from "./counts/cells.ts";
import { compiled, type Tree } from "./formula.ts";
import { batchPulls, proportionOf } from "./stats/effective_size.ts";
import type { Proportion } from "./stats/intervals.ts";

const formulas = new WeakMap<Metric, (cells: Cells) => number>();

/** Any metric but AUC. */
export function value(metric: Metric, cells: Cells): number {
  if (!metric.needs_outcome) return divide(addCells(cells, metric.numerator), addCells(cells));
  let formula = formulas.get(metric);
  if (!formula) {
    formula = compiled(metric.tree as Tree);
    formulas.set(metric, formula);
  }
  return formula(cells);
}

/** A rate, and the effective size that it rests on. */
export function proportion(metric: Metric, counts: Counts): Proportion {
  const misses = metric.denominator.filter((cell) => !metric.numerator.includes(cell));
  return proportionOf(totalsOf(counts, metric.numerator), totalsOf(counts, misses));
}

/** The `batchPulls` of any metric but AUC, from how far one more person in each cell moves it. */
export function formulaPulls(metric: Metric, counts: Counts): number[] {
  const cells = counts.weight;
  const step = INFLUENCE_STEP * addCells(cells, CELLS);
  return batchPulls(CELLS.map((cell) => {
    const moved = value(metric, { ...cells, [cell]: cells[cell] + step });
    return { value: (moved - value(metric, cells)) / step, totals: counts[cell] };
  }));
}

/** Which people are absent, for a value that came out as NaN. */
export function whoIsAbsent(metric: Metric, cells: Cells, phrases: Phrases): string {
  if (!addCells(cells)) return phrases.none_at_all;
  const known = addCells(cells, CELLS);
  if (!known) return NO_KNOWN_OUTCOME;
  const margins = metric.given ? [metric.given] : Object.keys(MARGINS) as (keyof typeof MARGINS)[];
  const empty = margins.find((margin) => !addCells(cells, MARGINS[margin]));
  if (!empty) return phrases.none_to_divide_by;
  return phrases[`none_${empty}`] + (addCells(cells) > known ? AMONG_KNOWN : "");
}
