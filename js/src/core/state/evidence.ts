/** The fuller view of a claim, and the state and the choices under which it shows that claim. */

import { NOISE } from "@python/core/arrays.ts";
import { USUAL_DEPTH, USUAL_MIN_SIZE } from "@python/core/results/findings/subgroups.ts";
import { FOUR_FIFTHS } from "@python/core/results/selection/adverse_impact.ts";
import type { Choices, Patch } from "@python/types.ts";
import type { Comparison } from "../comparison.ts";
import type { Claim } from "../results/findings/claim.ts";
import { type Conditions, conditionsOf, keyOf } from "../results/findings/conditions.ts";
import { wrongedOutcome } from "../results/gaps/direction.ts";
import { impact } from "../results/gaps/impact.ts";
import { withPatch } from "./changes.ts";

/** The choice that names the subgroup which Subgroups opens with. Notes do not keep it. */
export const MARKED_SUBGROUP = "_marked_subgroup";

const INVITATIONS = {
  Disparities: "See it beside the other groups",
  AdverseImpact: "See it as adverse impact",
  Subgroups: "See it among the subgroups",
  Calibration: "See it score by score",
  ImpactReadout: "See it for both outcomes",
};

const linkTo = (view: keyof typeof INVITATIONS, patch: Patch, choices: Choices): FullerView => (
  { view, invitation: INVITATIONS[view], patch, choices }
);

export interface FullerView {
  view: string;
  /** The words of the link. */
  invitation: string;
  patch: Patch;
  choices: Choices;
}

/** There is none if no view would show the claim's own figures, for the same people. */
export function fullerView(comparison: Comparison, claim: Claim): FullerView | undefined {
  if (claim.written) return asWritten(comparison, claim.written.link);
  if (!claim.against) return amongSubgroups(claim);
  const patch = patchToPair(comparison, claim.who, claim.against);
  if (!patch) return undefined;
  const turned = comparison.at(withPatch(comparison.study, comparison.state, patch));

  if (claim.metric === "calibration") return linkTo("Calibration", patch, {});
  if (claim.metric === "delta") {
    // Where ranges differ by stratum, Δ with the two sides swapped need not be its opposite.
    const { delta } = impact(turned, turned.focus, wrongedOutcome(turned));
    const isSame = Math.abs(delta.value - claim.gap.value) < NOISE;
    return isSame ? linkTo("ImpactReadout", patch, {}) : undefined;
  }
  if (claim.isSpared) {
    // Only AdverseImpact shows this share, and it opens with it only where it is the rarer one. It
    // judges by four fifths, and rates no unknown group.
    const isRarer = claim.own.value + claim.other.value < 1 - NOISE;
    if (!isRarer || turned.state.tolerance !== FOUR_FIFTHS || turned.focus.isUnknown) {
      return undefined;
    }
    return linkTo("AdverseImpact", patch, { against: "reference", ll144: false });
  }
  const choices = { overview: false, simultaneous: false };
  return linkTo("Disparities", { ...patch, metric: claim.metric }, choices);
}

function asWritten({ state }: Comparison, link: FullerView): FullerView | undefined {
  const regroups = String(link.patch.group_by ?? state.group_by) !== String(state.group_by);
  // Grouping anew would drop groups' own cutoffs.
  return regroups && state.group_cutoffs.length ? undefined : link;
}

function amongSubgroups(claim: Claim): FullerView | undefined {
  if (claim.isSpared) return undefined; // Subgroups shows the share flagged.
  const choices = {
    metric: claim.metric,
    worse: claim.gap.value > 0 ? "higher" : "lower",
    depth: USUAL_DEPTH,
    min_size: USUAL_MIN_SIZE,
    [MARKED_SUBGROUP]: keyOf(claim.who),
  };
  return linkTo("Subgroups", {}, choices);
}

/** The change that makes `who` the focus and `against` the reference, if there is one. */
function patchToPair(
  comparison: Comparison,
  who: Conditions,
  against: Conditions,
): Patch | undefined {
  const { study, state, groups, grouping } = comparison;
  const groupOf = (people: Conditions) =>
    groups.find((group) => keyOf(conditionsOf(comparison, group)) === keyOf(people));
  const [focus, reference] = [groupOf(who), groupOf(against)];
  if (focus && reference) return { focus: focus.labels, reference: reference.labels };

  // Grouping anew would bring back any group that is switched off, and drop groups' own cutoffs.
  if (groups.length < grouping.size || state.group_cutoffs.length) return undefined;
  const labelsOf = (people: Conditions) =>
    people.map(([column, code]) => study.factors[column].labels[code]);
  return {
    group_by: who.map(([column]) => study.factors[column].name),
    focus: labelsOf(who),
    reference: labelsOf(against),
  };
}
