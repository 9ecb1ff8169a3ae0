/** Which of the subgroups that a search finds are worth a claim. */

import { USUAL_DEPTH, USUAL_MIN_SIZE } from "@python/core/results/findings/subgroups.ts";
import { sortedBy } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import { ratioOf, verdict } from "../../stats/intervals.ts";
import { harmMetric } from "../gaps/direction.ts";
import { type Claim, distanceFromZero, rateClaim, rateOf } from "./claim.ts";
import { explanations, liveDepth, type Search, search, type Subgroup } from "./subgroups.ts";

export interface Scanned {
  /** Those that no broader one explains, and that owe something to a group column. */
  worthy: Claim[];
  /** Those that no broader one explains, and that are made of covariates alone. */
  strata: Claim[];
  /** The plainest of all real gaps, if there is one. Its subgroup may be the better off. */
  plainest: Claim[];
  searched: number;
}

export function subgroupClaims(comparison: Comparison, confidence: number): Scanned {
  const { study, state } = comparison;
  const metric = study.metric(harmMetric(comparison));
  const depth = liveDepth(study, USUAL_DEPTH);
  const found = search(comparison, metric, depth, USUAL_MIN_SIZE, confidence);
  const worthy: Subgroup[] = [];
  const strata: Subgroup[] = [];
  for (const [subgroup, explainedBy] of explanations(found)) {
    if (explainedBy) continue;
    const who = subgroup.conditions;
    const stratum = who.filter(([column]) => column >= study.layout.groups.length);
    const isWholeGroup = who.length === 1; // It has claims of its own, against other groups.
    if (stratum.length === who.length) strata.push(subgroup);
    // Unless it stands out there, everyone in its stratum may fare as badly.
    else if (!isWholeGroup && (!stratum.length || found.standsOut(who, stratum, found.z))) {
      worthy.push(subgroup);
    }
  }
  const claimOf = (subgroup: Subgroup) =>
    rateClaim(comparison, {
      kind: "subgroup",
      metric: metric.name,
      who: subgroup.conditions,
      own: rateOf(metric, subgroup.counts, found.z),
      other: rateOf(metric, subgroup.restCounts, found.z),
    });
  return {
    worthy: worthy.map(claimOf),
    strata: strata.map(claimOf),
    plainest: plainest(found, state.tolerance).map(claimOf),
    searched: found.subgroups.length,
  };
}

/** The real gap that stays furthest from zero, preferring one that is not within tolerance. */
function plainest({ subgroups }: Search, tolerance: number): Subgroup[] {
  const real = subgroups.filter(({ difference }) => distanceFromZero(difference) > 0);
  return sortedBy(real, ({ own, rest, correlation, difference }) => [
    verdict(ratioOf(own, rest, correlation), tolerance) === "within",
    -distanceFromZero(difference),
  ]).slice(0, 1);
}
