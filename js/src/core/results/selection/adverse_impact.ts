/** Adverse impact: how often each group gets the favourable decision, against a benchmark. */

import { NOISE } from "@python/core/arrays.ts";
import { NOT_SHOWN } from "@python/core/counts/factor.ts";
import { FLAGGED, NOT_FLAGGED } from "@python/core/counts/cells.ts";
import { FOUR_FIFTHS, UNKNOWN } from "@python/core/results/selection/adverse_impact.ts";
import type { ViewOptions } from "@python/types.ts";
import { compareInTurn, divide } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import { addCells, type Counts, totalsOf } from "../../counts/cells.ts";
import { proportionOf } from "../../stats/effective_size.ts";
import type { Group } from "../../counts/study.ts";
import { bare, type Estimate, type Proportion } from "../../stats/intervals.ts";
import { rateContrast, rateTest } from "../gaps/disparities.ts";

export interface Category {
  label: string;
  levels: Group["levels"];
  counts: Counts;
  /** Why it has no ratio, if it has none. */
  note: string;
}

export interface Selection extends Category {
  people: number;
  n: number;
  selected: number;
  rate: number;
  /** Its rate as ratios use it, which is NaN if it has a note. */
  compared: Proportion;
  ratio: number;
  isBenchmark: boolean;
  isBelow: boolean;
  /** It and the benchmark both have a rate. */
  isTested: boolean;
  /** Computed on request: exact limits and tests are slow beside the rest. */
  interval: () => Estimate;
  pValue: () => number;
  /** How many more must be selected to reach an impact ratio of four fifths, and of 1. */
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
  const rows = categories.map((category) => rated(comparison, category));
  let pairs = 1;
  if (benchmark === undefined) {
    // The highest is partly the luckiest, so allow for every pair that could have been met.
    const withRates = rows.filter(({ compared }) => !Number.isNaN(compared.p)).length;
    pairs = withRates * (withRates - 1) / 2;
  }
  const base = benchmark === undefined ? highest(rows) : rows[benchmark];
  return rows.map((row) => {
    const ratio = divide(row.compared.p, base.compared.p);
    const moreNeeded = (wanted: number) => {
      if (Number.isNaN(ratio)) return NaN;
      const shortfall = (wanted * base.compared.p - row.rate) * row.n;
      // Rounding error must not ask for one more.
      return Math.max(comparison.about.weighted ? shortfall : Math.ceil(shortfall - 1e-7), 0);
    };
    const isBase = row === base;
    return {
      ...row,
      ratio,
      isBenchmark: isBase && !Number.isNaN(ratio),
      isBelow: ratio < FOUR_FIFTHS - NOISE,
      isTested: !isBase && !Number.isNaN(row.compared.p) && !Number.isNaN(base.compared.p),
      interval: () =>
        isBase ? bare(ratio) : rateContrast(comparison, row.compared, base.compared, pairs).ratio,
      pValue: () => isBase ? NaN : rateTest(comparison, row.compared, base.compared, pairs),
      toFourFifths: moreNeeded(FOUR_FIFTHS),
      toParity: moreNeeded(1),
    };
  });
}

type Rated = Category & Pick<Selection, "people" | "n" | "selected" | "rate" | "compared">;

function rated({ state }: Comparison, category: Category): Rated {
  const flagged = totalsOf(category.counts, FLAGGED);
  const spared = totalsOf(category.counts, NOT_FLAGGED);
  // Where a flag is a harm, those not flagged are the ones selected.
  const [selected, refused] = state.favorable === false ? [spared, flagged] : [flagged, spared];
  const own = proportionOf(selected, refused);
  return {
    ...category,
    people: addCells(category.counts.people),
    n: addCells(category.counts.weight),
    selected: selected.weight,
    rate: own.p,
    compared: category.note ? { ...own, p: NaN } : own,
  };
}

/** Of those tied for the highest rate, the largest, which gives the strongest test. */
function highest(rows: Rated[]): Rated {
  const standing = ({ compared, n }: Rated) => [Number.isNaN(compared.p) ? -1 : compared.p, n];
  return rows.reduce((best, row) => compareInTurn(standing(row), standing(best)) > 0 ? row : best);
}

export function adverseImpact(
  comparison: Comparison,
  against: ViewOptions["AdverseImpact"]["against"] = "highest",
): Selection[] {
  const benchmark = against === "reference" ? comparison.reference : undefined;
  const noteOn = (group: Group) => {
    if (comparison.isWithheld(group)) return NOT_SHOWN;
    return group.isUnknown && group !== benchmark ? UNKNOWN : "";
  };
  const categories = comparison.groups.map((group) => ({
    label: group.label,
    levels: group.levels,
    counts: comparison.counts(group),
    note: noteOn(group),
  }));
  return selections(comparison, categories, benchmark && comparison.groups.indexOf(benchmark));
}
