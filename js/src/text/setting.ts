/** What a figure that leaves the screen must take with it: rule, filter, reference and policy. */

import { knowsErrors } from "../core/metrics.ts";
import * as wording from "@python/text/setting.ts";
import type { Note, Policy, State } from "@python/types.ts";
import { type Comparison, isEstimated } from "../core/comparison.ts";
import type { Study } from "../core/counts/study.ts";
import { expectedCounts, fill, filters, joined, statedRule } from "./sentences.ts";

export const setting = (
  comparison: Comparison,
  { rule = statedRule(comparison), showsDelta = false }: { rule?: string; showsDelta?: boolean } =
    {},
): string => stated(comparison.study, rule, comparison.state, showsDelta);

export const settingOfNote = (study: Study, note: Note, { showsDelta = false } = {}): string =>
  stated(study, note.figures.rule, note.state, showsDelta);

/** The same as named parts, for the columns of a table. */
export function settingParts(comparison: Comparison, ownRule = statedRule(comparison)): string[][] {
  const { about, state, reference } = comparison;
  const parts = [["Rule", ownRule], ["Filter", filters(comparison)], [
    "Reference group",
    reference.label,
  ]];
  if (comparison.isEstimated) return [...parts, ["Groups", expectedCounts(about, state)]];
  return !knowsErrors(about) ? parts : [...parts, ["Policy", policyInWords(state.policy)]];
}

function stated(study: Study, ownRule: string, state: State, showsDelta: boolean): string {
  const policy = policyInWords(state.policy);
  // That there is no policy matters only to someone who reads a Δ.
  const hasDelta = knowsErrors(study.about) && !isEstimated(study.about, state);
  const isTold = hasDelta && (showsDelta || policy !== wording.POLICY_NONE);
  return joined(
    `${ownRule}.`,
    filters({ study, state }),
    fill(wording.REFERENCE, { group: study.groupNamed(state.group_by, state.reference) }),
    isTold && fill(wording.POLICY, { policy }),
    expectedCounts(study.about, state),
  );
}

function policyInWords(policy: Policy): string {
  if (policy.kind === "function") return fill(wording.POLICY_FUNCTION, { name: policy.name });
  const { kind, by, unit, ranges, scale } = policy;
  if (kind === "minmax" && by === null && !unit && String(ranges) === ",0,1") {
    return wording.POLICY_NONE;
  }
  const spans = ranges.map(([level, low, high]) =>
    fill(wording.POLICY_RANGE, { low, high, unit }).trim() +
    (by === null ? "" : fill(wording.POLICY_WHERE, { by, level }))
  );
  const over = scale ? fill(wording.POLICY_SCALE, { low: scale[0], high: scale[1] }) : "";
  return `${wording.POLICY_KINDS[kind]}, ${spans.join("; ")}${over}`;
}
