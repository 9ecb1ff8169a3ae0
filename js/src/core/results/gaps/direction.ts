/** Which side of a gap is worse off. That follows from whether being flagged is a harm. */

import { knowsErrors } from "../../metrics.ts";
import { ERRORS, RISE_WITH_FLAGS } from "@python/core/results/gaps/direction.ts";
import type { CountName } from "@python/types.ts";
import type { Comparison } from "../../comparison.ts";
import type { Outcome } from "../../counts/parts.ts";

/** Unless it is stated: a risk score's flag is a harm, and a bare selection or a stage a benefit. */
export const isBenefit = ({ state, about }: Comparison): boolean =>
  state.favorable ?? (about.outcome === null || about.stages.length > 0);

/** The outcome of those whom a mistake hurts. */
export const wrongedOutcome = (comparison: Comparison): Outcome => isBenefit(comparison) ? 1 : 0;

/** The mistake that hurts the person: a wrong flag, or a benefit wrongly refused. */
export function harmMetric(comparison: Comparison): string {
  if (!knowsErrors(comparison.about)) return "selection_rate";
  return isBenefit(comparison) ? "fnr" : "fpr";
}

/** For a view that can show only these: the metric in force, or the harm, or else the first. */
export function metricAmong(comparison: Comparison, names: readonly string[]): string {
  const preferred = [comparison.state.metric, harmMetric(comparison)];
  return preferred.find((name) => names.includes(name)) ?? names[0];
}

/** For a view that can show any rate, and no other metric. */
export function shownRate(comparison: Comparison): string {
  const rates = comparison.about.metrics.filter(({ is_rate }) => is_rate);
  return metricAmong(comparison, rates.map(({ name }) => name));
}

/** 1 if a higher rate is worse for the people concerned, and -1 if a lower one is. */
export const worseSign = (comparison: Comparison, metric: string): number =>
  isHigherWorse(comparison, metric) ? 1 : -1;

function isHigherWorse(comparison: Comparison, metric: string): boolean {
  const isAmong = (names: readonly string[]) => names.includes(metric);
  const isUsersOwn = comparison.about.formulas.some(([name]) => name === metric);
  if (isUsersOwn) {
    return isMoreWorse(comparison.study.metric(metric).numerator, isBenefit(comparison));
  }
  if (metric === "accuracy") return false;
  if (comparison.state.favorable === null && !isAmong(["prevalence", "selection_rate"])) {
    // With no direction stated, all that is sure is that mistakes are bad.
    return isAmong(ERRORS);
  }
  return isBenefit(comparison) ? !isAmong(RISE_WITH_FLAGS) : isAmong(RISE_WITH_FLAGS);
}

/** A rate of the user's own is judged by the cells that it counts. */
function isMoreWorse(counted: CountName[], flagIsBenefit: boolean): boolean {
  const countsOnly = (...cells: CountName[]) => counted.every((cell) => cells.includes(cell));
  if (countsOnly("tp", "fp")) return !flagIsBenefit; // Only people who are flagged.
  if (countsOnly("fn", "tn")) return flagIsBenefit; // Only people who are not.
  return countsOnly("fp", "fn"); // Only mistakes.
}
