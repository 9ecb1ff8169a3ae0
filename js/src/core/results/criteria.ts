/** The paper's four criteria. */

import { CRITERIA } from "@python/core/results/criteria.ts";
import type { Comparison } from "../comparison.ts";
import type { Group } from "../counts/study.ts";
import type { Counts } from "../metrics.ts";
import { type Verdict, verdict } from "../stats/intervals.ts";
import { calibration } from "./calibration.ts";
import { rateContrast } from "./disparities.ts";

export type Criterion = keyof typeof CRITERIA;

/** The verdict on a criterion that asks for equal rates. */
export function judge(
  comparison: Comparison,
  criterion: Criterion,
  own: Counts,
  base: Counts,
): Verdict {
  const each = CRITERIA[criterion].map((name: string) =>
    verdict(
      rateContrast(comparison, comparison.study.metric(name), own, base).ratio,
      comparison.state.tolerance,
    )
  );
  if (each.includes("outside")) return "outside";
  return each.includes("inconclusive") ? "inconclusive" : "within";
}

export const criterionNames = (comparison: Comparison): Criterion[] =>
  comparison.about.outcome === null ? ["statistical_parity"] : Object.keys(CRITERIA) as Criterion[];

export const criterionVerdict = (
  comparison: Comparison,
  criterion: Criterion,
  group: Group,
): Verdict =>
  criterion === "calibration" ? calibration(comparison, group).verdict : judge(
    comparison,
    criterion,
    comparison.counts(group),
    comparison.counts(comparison.reference),
  );
