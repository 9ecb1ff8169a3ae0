/** Metrics from confusion counts. Each one's formula comes from Python. */

import { AMONG_KNOWN, INFLUENCE_STEP, MARGINS, NO_KNOWN_OUTCOME } from "@python/core/metrics.ts";
import { CELLS } from "@python/core/formula.ts";
import type { About, Metric, Phrases } from "@python/types.ts";
import { divide } from "./arrays.ts";
import { addCells, type Cells, type Counts, totalsOf } from "./counts/cells.ts";
import { NOBODY } from "./counts/totals.ts";
import { compiled, type Tree } from "./formula.ts";
import { batchPulls, proportionOf } from "./stats/effective_size.ts";
import type { Proportion } from "./stats/intervals.ts";

const formulas = new WeakMap<Metric, (cells: Cells) => number>();

/** Whether outcomes are known on both sides of the decision, as error rates and Δ need. */
export const knowsErrors = (about: About): boolean =>
  about.outcome !== null && !about.why_errors_unknowable;

export const knowableMetrics = (about: About): Metric[] =>
  about.metrics.filter((metric) => !metric.why_unknowable);

/** False without an outcome, or if the metric needs outcomes that the decision hides. */
export const canKnow = (about: About, name: string): boolean =>
  about.metrics.some((metric) => metric.name === name && !metric.why_unknowable);

/** Any metric but AUC. It is NaN if it cannot be known. */
export const value = (metric: Metric, cells: Cells): number =>
  metric.why_unknowable ? NaN : asCounted(metric, cells);

/** What the formula gives, whether or not that means anything. */
export function asCounted(metric: Metric, cells: Cells): number {
  if (metric.counts_everyone) return divide(addCells(cells, metric.numerator), addCells(cells));
  let formula = formulas.get(metric);
  if (!formula) {
    formula = compiled(metric.tree as Tree);
    formulas.set(metric, formula);
  }
  return formula(cells);
}

/** A rate, and the effective size that it rests on. */
export function proportion(metric: Metric, counts: Counts): Proportion {
  if (metric.why_unknowable) return proportionOf(NOBODY, NOBODY);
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
  if (metric.why_unknowable) return metric.why_unknowable;
  if (!addCells(cells)) return phrases.none_at_all;
  const known = addCells(cells, CELLS);
  if (!known) return NO_KNOWN_OUTCOME;
  const margins = metric.given ? [metric.given] : Object.keys(MARGINS) as (keyof typeof MARGINS)[];
  const empty = margins.find((margin) => !addCells(cells, MARGINS[margin]));
  if (!empty) return phrases.none_to_divide_by;
  return phrases[`none_${empty}`] + (addCells(cells) > known ? AMONG_KNOWN : "");
}
