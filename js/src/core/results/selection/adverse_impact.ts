/** How often each group gets the favourable decision, against a benchmark. */

import { NOT_SHOWN } from "@python/core/counts/factor.ts";
import { MARGINS } from "@python/core/metrics.ts";
import { FOUR_FIFTHS, UNKNOWN } from "@python/core/results/selection/adverse_impact.ts";
import type { ViewOptions } from "@python/types.ts";
import { divide } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import { addCells, type Counts, totalsOf } from "../../counts/cells.ts";
import { proportionOf } from "../../stats/effective_size.ts";
import { bare, type Estimate } from "../../stats/intervals.ts";
import { rateContrast, rateTest } from "../gaps/disparities.ts";

interface Category {
  label: string;
  counts: Counts;
  /** Why it has no ratio, if it has none. */
  note: string;
}

export interface Selection extends Category {
  n: number;
  selected: number;
  rate: number;
  ratio: number;
  isBenchmark: boolean;
  isBelow: boolean;
  /** It and the benchmark both have a rate. */
  isTested: boolean;
  /** Computed on request: exact limits and tests are slow beside the rest. */
  interval: () => Estimate;
  pValue: () => number;
  toFourFifths: number;
  toParity: number;
}

/** The decision that is compared. Unless the user says otherwise, it is being flagged. */
export const benefit = ({ state, about: { phrases } }: Comparison): string =>
  state.favorable === false ? phrases.spared : phrases.acted;

/** A category with a note has no ratio. The benchmark is by default the highest of the others. */
export function selections(
  comparison: Comparison,
  categories: Category[],
  benchmark?: number,
): Selection[] {
  const sides = [MARGINS.flagged, MARGINS.clear];
  if (comparison.state.favorable === false) sides.reverse();
  const rows = categories.map((category) => {
    const [hits, misses] = sides.map((cells) => totalsOf(category.counts, cells));
    const own = proportionOf(hits, misses);
    const rated = category.note ? { p: NaN, n: own.n } : own;
    return {
      ...category,
      rated,
      rate: own.p,
      n: addCells(category.counts.weight),
      selected: hits.weight,
    };
  });
  const height = (row: typeof rows[0]) => Number.isNaN(row.rated.p) ? -1 : row.rated.p;
  const top = benchmark === undefined
    ? rows.reduce((a, b) => (height(b) - height(a) || b.n - a.n) > 0 ? b : a)
    : rows[benchmark];
  const known = rows.filter((row) => height(row) >= 0).length;
  const pairs = benchmark === undefined ? known * (known - 1) / 2 : 1;
  return rows.map((row) => {
    const ratio = divide(row.rated.p, top.rated.p);
    const needed = (share: number) => {
      const missing = Number.isNaN(ratio) ? NaN : (share * top.rated.p - row.rate) * row.n;
      return Math.max(comparison.about.weighted ? missing : Math.ceil(missing - 1e-7), 0);
    };
    return {
      ...row,
      ratio,
      isBenchmark: row === top && !Number.isNaN(ratio),
      isBelow: ratio < FOUR_FIFTHS - 1e-12,
      isTested: row !== top && !Number.isNaN(row.rated.p + top.rated.p),
      interval: () =>
        row === top ? bare(ratio) : rateContrast(comparison, row.rated, top.rated, pairs).ratio,
      pValue: () => row === top ? NaN : rateTest(comparison, row.rated, top.rated, pairs),
      toFourFifths: needed(FOUR_FIFTHS),
      toParity: needed(1),
    };
  });
}

export function adverseImpact(
  comparison: Comparison,
  against: ViewOptions["AdverseImpact"]["against"] = "highest",
): Selection[] {
  const chosen = against === "reference" ? comparison.reference : undefined;
  const categories = comparison.groups.map((group) => ({
    label: group.label,
    counts: comparison.counts(group),
    note: comparison.isWithheld(group)
      ? NOT_SHOWN
      : group.isUnknown && group !== chosen
      ? UNKNOWN
      : "",
  }));
  return selections(comparison, categories, chosen && comparison.groups.indexOf(chosen));
}
