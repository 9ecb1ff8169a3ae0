/** The comparison as it is shown: with a direction, a focus and a metric, chosen or not. */

import { UNCHOSEN } from "@python/core/results/findings/shown.ts";
import type { State } from "@python/types.ts";
import { sortedBy } from "../../arrays.ts";
import { Comparison } from "../../comparison.ts";
import type { Group } from "../../counts/study.ts";
import { withPatch } from "../../state/changes.ts";
import { harmMetric, isBenefit } from "../gaps/direction.ts";
import type { Claim } from "./claim.ts";
import { type Conditions, conditionsOf, keyOf } from "./conditions.ts";
import type { Findings } from "./ranking.ts";

/**
 * The comparison with whatever the user has left open filled in, and named in `filledIn`.
 *
 * `findings` is called only if the focus or the metric is open.
 */
export function asShown(chosen: Comparison, findings: () => Findings): Comparison {
  const state = { ...chosen.state };
  const filledIn = [...chosen.filledIn];
  // With amounts alone nothing is assumed: more months are a harm, and more pay is a benefit.
  if (state.favorable === null && chosen.about.has_decision) {
    state.favorable = isBenefit(chosen);
    filledIn.push("favorable");
  }

  const lacksFocus = state.focus === null && chosen.groups.length > 1;
  if (lacksFocus || !state.metric_chosen) {
    const { focus, metric } = leading(chosen, findings());
    if (lacksFocus) {
      state.focus = focus.labels;
      filledIn.push("focus");
    }
    if (!state.metric_chosen) {
      state.metric = metric;
      state.metric_chosen = true;
      filledIn.push("metric");
    }
  }
  return new Comparison(chosen.study, { ...chosen.current, state }, filledIn);
}

/** The comparison's state, with the focus or the metric left open if `names` has it. */
export function leftOpen({ study, state }: Comparison, names: readonly string[]): State {
  let open = state;
  for (const [name, change] of Object.entries(UNCHOSEN)) {
    if (names.includes(name)) open = withPatch(study, open, change);
  }
  return open;
}

/** The group and the metric of the first finding that a group and the reference can show. */
function leading(comparison: Comparison, found: Findings): { focus: Group; metric: string } {
  for (const claim of found.claims) {
    const focus = groupShowing(comparison, found, claim);
    if (focus) {
      const isMetric = comparison.about.metrics.some(({ name }) => name === claim.metric);
      return { focus, metric: isMetric ? claim.metric : harmMetric(comparison) };
    }
  }
  return { focus: comparison.focus, metric: harmMetric(comparison) };
}

/** The group to set against the reference, if the claim is about any that are compared. */
function groupShowing(comparison: Comparison, found: Findings, claim: Claim): Group | undefined {
  const conditions = (group: Group) => conditionsOf(comparison, group);
  const isReferenceWorseOff = overlap(conditions(comparison.reference), claim.who);
  const side = isReferenceWorseOff ? claim.against : claim.who;
  if (!side) return undefined; // A part of the reference, against everyone else.

  const sureGaps = new Map<Group, number>();
  for (const [group, own] of found.judged) {
    if (own.metric !== claim.metric || !(own.sureGap > 0)) continue;
    const isSameWay = (keyOf(own.who) !== keyOf(conditions(group))) === isReferenceWorseOff;
    if (isSameWay) sureGaps.set(group, own.sureGap);
  }
  const onThatSide = comparison.others.filter((group) => overlap(conditions(group), side));
  return sortedBy(onThatSide, (group) => [-(sureGaps.get(group) ?? 0), group.rank])[0];
}

/** Whether the two have a column in common, and the same level in every such column. */
function overlap(group: Conditions, people: Conditions): boolean {
  const levels = new Map(group);
  const inCommon = people.filter(([column]) => levels.has(column));
  return inCommon.length > 0 && inCommon.every(([column, code]) => levels.get(column) === code);
}
