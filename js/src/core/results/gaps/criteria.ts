/** The paper's four criteria. */

import { CRITERIA } from "@python/core/results/gaps/criteria.ts";
import type { Comparison } from "../../comparison.ts";
import type { Group } from "../../counts/study.ts";
import type { Counts } from "../../counts/cells.ts";
import { proportion } from "../../metrics.ts";
import { katz, type Verdict, verdict, worstVerdict } from "../../stats/intervals.ts";
import type { Exact } from "../exact.ts";

export type Criterion = keyof typeof CRITERIA;

/** The verdict on a criterion that asks for equal rates. */
export function judge(
  comparison: Comparison,
  criterion: Criterion,
  own: Counts,
  base: Counts,
): Verdict {
  const each = CRITERIA[criterion].map((name: string) => {
    const metric = comparison.study.metric(name);
    const ratio = katz(proportion(metric, own), proportion(metric, base), comparison.z);
    return verdict(ratio, comparison.state.tolerance);
  });
  return worstVerdict(each);
}

export const criterionNames = (comparison: Comparison): Criterion[] =>
  comparison.about.outcome === null ? ["statistical_parity"] : Object.keys(CRITERIA) as Criterion[];

export const criterionVerdict = (
  comparison: Comparison,
  criterion: Criterion,
  group: Group,
  exact: Exact,
): Verdict =>
  criterion === "calibration" ? exact.calibration(group).verdict : judge(
    comparison,
    criterion,
    comparison.counts(group),
    comparison.counts(comparison.reference),
  );
