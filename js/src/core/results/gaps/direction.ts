/** Which side of a gap is worse off. That follows from whether being flagged is a harm. */

import { ERRORS, RISE_WITH_FLAGS } from "@python/core/results/gaps/direction.ts";
import type { Comparison } from "../../comparison.ts";
import type { Outcome } from "../../counts/parts.ts";

export const isBenefit = ({ state, about }: Comparison): boolean =>
  state.favorable ?? about.outcome === null;

/** The outcome of those whom a mistake hurts. */
export const wrongedOutcome = (comparison: Comparison): Outcome => isBenefit(comparison) ? 1 : 0;

export function harmMetric(comparison: Comparison): string {
  if (comparison.about.outcome === null) return "selection_rate";
  return isBenefit(comparison) ? "fnr" : "fpr";
}

/** The audit's metric where that is a rate other than the default, and otherwise the harm. */
export function leadingMetric(comparison: Comparison): string {
  const { is_rate, name } = comparison.metric;
  return is_rate && name !== "fpr" ? name : harmMetric(comparison);
}

/** 1 if a higher rate is worse for the people concerned, and -1 if a lower one is. */
export function worseSign(comparison: Comparison, metric: string): number {
  const isAmong = (names: readonly string[]) => names.includes(metric);
  const isUnstated = comparison.state.favorable === null;
  if (comparison.about.formulas.some(([name]) => name === metric)) {
    const countsOnly = (...cells: string[]) =>
      comparison.study.metric(metric).numerator.every((cell) => cells.includes(cell));
    if (countsOnly("tp", "fp") || countsOnly("fn", "tn")) {
      return countsOnly("tp", "fp") !== isBenefit(comparison) ? 1 : -1;
    }
    return countsOnly("fp", "fn") ? 1 : -1;
  }
  if (metric === "accuracy" || (isUnstated && !isAmong(["prevalence", "selection_rate"]))) {
    return isAmong(ERRORS) ? 1 : -1;
  }
  return isAmong(RISE_WITH_FLAGS) !== isBenefit(comparison) ? 1 : -1;
}
