/** How an audit's rates, ratios and amounts are rounded, alike wherever they are shown. */

import * as wording from "@python/text/rounding.ts";
import type { Metric, Note } from "@python/types.ts";
import type { Comparison } from "../core/comparison.ts";
import { idOf } from "../core/counts/study.ts";
import { addCells, cellsOf } from "../core/counts/cells.ts";
import { remember } from "../core/arrays.ts";
import { proportion, value } from "../core/metrics.ts";
import type { Proportion } from "../core/stats/intervals.ts";
import { hasNoRange, policyRange } from "../core/results/gaps/impact.ts";
import {
  type Digits,
  finest,
  type Format,
  inPercent,
  inUnits,
  onScale,
  rateDigits,
  type Rates,
  ratioFormat,
} from "./numbers.ts";

// Every cell of a table asks for its digits, on every frame of a drag.
const digitsOf = new WeakMap<Comparison, Map<string, Digits>>();

/**
 * How a metric is written wherever it is shown. It does not depend on the focus.
 *
 * `also` are further pairs that are shown with the groups, such as a subgroup and everyone else.
 */
export function metricDigits(comparison: Comparison, name: string, ...also: Rates[]): Digits {
  const metric = comparison.study.metric(name);
  if (!metric.is_rate) {
    const { decimals, value } = inUnits(3);
    const gaps = metric.is_bounded ? inPercent(1) : inUnits(3);
    return { ...gaps, decimals, value };
  }
  if (!digitsOf.has(comparison)) digitsOf.set(comparison, new Map());
  const digits = remember(digitsOf.get(comparison)!, name, () => {
    const rates = comparison.groups.map((group) => proportion(metric, comparison.counts(group)));
    return rateDigits(ratesAgainst(rates, comparison.groups.indexOf(comparison.reference)));
  });
  return finest([digits, rateDigits(also)]);
}

/** One of some rates, paired with each of the others, or else alone. */
export function ratesAgainst(rates: Proportion[], base: number): Rates[] {
  const variances = rates.map(({ p, n }) => p * (1 - p) / n);
  const pairs = rates.map(({ p }, at) => ({
    own: p,
    base: rates[base].p,
    error: Math.sqrt(Math.max(variances[at] + variances[base], 0)),
  })).toSpliced(base, 1);
  return pairs.length ? pairs : [{ own: rates[base].p, base: NaN }];
}

/** For a rate as a note saw it. A note holds only its cells, which stand in for the sizes. */
export function noteDigits({ figures: { groups }, state }: Note, metric: Metric): Digits {
  const rates = groups.map(({ counts, unknown = [] }) => cellsOf([...counts, ...unknown]))
    .map((cells) => ({ p: value(metric, cells), n: addCells(cells, metric.denominator) }));
  const base = groups.findIndex(({ group }) => idOf(group) === idOf(state.reference));
  return rateDigits(rates.length ? ratesAgainst(rates, Math.max(base, 0)) : []);
}

/** For a metric in several strata, or under several models, side by side. */
export const sharedDigits = (comparisons: Comparison[], name: string): Digits =>
  finest(comparisons.map((each) => metricDigits(each, name)));

export const ratioFormatOf = ({ state }: Comparison): Format => ratioFormat(state.tolerance);

/** With no range set, a mean is the chance of a flag and Δ a gap in it: they read as rates. */
export function deltaDigits(comparison: Comparison, outcome: number): Digits {
  if (hasNoRange(comparison)) return metricDigits(comparison, wording.FLAGGED_GIVEN[outcome]);
  return amountDigits(comparison);
}

export function amountDigits(comparison: Comparison): Digits {
  const [low, high] = policyRange(comparison);
  return onScale(high - low);
}

/** How to write an amount of the policy in force. */
export function amountFormat(comparison: Comparison): Format {
  return amountDigits(comparison).value;
}
