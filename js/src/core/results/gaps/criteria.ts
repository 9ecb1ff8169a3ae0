/** The paper's four criteria, each judged against the reference and a stated tolerance. */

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

export function criterionVerdict(
  comparison: Comparison,
  criterion: Criterion,
  group: Group,
  exact: Exact,
): Verdict {
  if (criterion === "calibration") return exact.calibration(group).verdict;
  const base = comparison.counts(comparison.reference);
  return judge(comparison, criterion, comparison.counts(group), base);
}
