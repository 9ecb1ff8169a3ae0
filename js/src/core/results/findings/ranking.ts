/** Choose the findings: the claims that stand out from chance, allowing for all that were tried. */

import { knowsErrors } from "../../metrics.ts";
import {
  MOST_CLAIMS,
  MOST_PER_OTHER_METRIC,
  TIERS,
} from "@python/core/results/findings/ranking.ts";
import { USUAL_DEPTH, USUAL_MIN_SIZE } from "@python/core/results/findings/subgroups.ts";
import { sortedBy } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import type { Group } from "../../counts/study.ts";
import { sharedConfidence } from "../../stats/intervals.ts";
import type { Exact } from "../exact.ts";
import { harmMetric, isBenefit } from "../gaps/direction.ts";
import { isTwoValued } from "../gaps/impact.ts";
import { type Claim, isReal, rateClaim, rateOf } from "./claim.ts";
import {
  againstOthers,
  againstReference,
  type GroupClaim,
  groupsInDepth,
  otherGroupColumns,
  rateKinds,
} from "./claims.ts";
import { type Conditions, conditionsOf, isUnknown, keyOf, partsOf } from "./conditions.ts";
import { explanations, liveDepth, search } from "./subgroups.ts";

export interface Findings {
  /** Those that stand out, the gravest first. */
  claims: Claim[];
  /** The others that stand out, for which a short list has no room. */
  further: Claim[];
  /** Each group against the reference, whatever came of it. */
  judged: GroupClaim[];
  /** The groups that no finding names, and that are not within tolerance on everything. */
  unsettled: Group[];
  comparisons: number;
  /** Whether some gap is real, and is not a finding because it is within tolerance. */
  hasTolerated: boolean;
}

export function find(given: Comparison, exact: Exact): Findings {
  const comparison = given.at({ favorable: isBenefit(given) });
  const { confidence, together } = groupLevel(comparison);
  const judged = againstReference(comparison, confidence, exact);
  const scan = subgroupClaims(comparison);
  const every = [
    ...judged.map(([, claim]) => claim),
    ...againstOthers(comparison, confidence),
    ...scan.claims,
  ];

  const standingOut = every.filter(standsOut);
  const distinct = withoutRepeats(comparison, standingOut);
  const { shown, further } = byRoom(comparison, distinct);
  return {
    claims: shown,
    further,
    judged,
    unsettled: unsettled(comparison, judged, standingOut),
    comparisons: together + scan.searched,
    hasTolerated: every.some((claim) => isReal(claim) && !standsOut(claim)),
  };
}

/**
 * The confidence that each comparison of groups needs, and their number.
 *
 * They get half of the chance of error, and the scan, where there is one, gets the other half.
 */
function groupLevel(comparison: Comparison): { confidence: number; together: number } {
  const { study, about, state } = comparison;
  const groupings = [
    comparison.groups.length,
    ...otherGroupColumns(comparison).map((column) => study.factors[column].labels.length),
  ];
  const otherRates = rateKinds(comparison).size - 1;
  let together = 0;
  for (const groups of groupings) {
    // On selection any pair could have been met, since the best group is a benchmark too.
    const pairs = groups * (groups - 1) / 2;
    together += pairs + (groups - 1) * otherRates;
  }
  if (about.outcome !== null) {
    const inDepth = groupsInDepth(comparison).length;
    if (!about.decided) together += inDepth; // Calibration.
    if (knowsErrors(about) && !isTwoValued(comparison)) together += inDepth; // Δ.
  }
  const halves = hasScan(comparison) ? 2 : 1;
  return { confidence: sharedConfidence(state.confidence, halves * together), together };
}

/** Whether a claim is worth reporting: the gap is real, and not known to be tolerable. */
const standsOut = (claim: Claim): boolean => isReal(claim) && claim.verdict !== "within";

const hasScan = ({ study }: Comparison): boolean => study.factors.length > 1;

/**
 * The subgroups worth a finding, and how many were searched.
 *
 * Such a one is not explained by a broader one, and owes something to a group column.
 */
function subgroupClaims(comparison: Comparison): { claims: Claim[]; searched: number } {
  if (!hasScan(comparison)) return { claims: [], searched: 0 };
  const { study, state } = comparison;
  const metric = study.metric(harmMetric(comparison));
  const confidence = sharedConfidence(state.confidence, 2);
  const depth = liveDepth(study, USUAL_DEPTH);
  const found = search(comparison, metric, depth, USUAL_MIN_SIZE, confidence);
  const claims: Claim[] = [];
  for (const [subgroup, explainedBy] of explanations(found, comparison.z)) {
    const who = subgroup.conditions;
    const stratum = who.filter(([column]) => column >= study.layout.groups.length);
    const isWholeGroup = who.length === 1; // It has claims of its own, against other groups.
    if (explainedBy || isWholeGroup || stratum.length === who.length) continue;
    // Everyone in that stratum may fare as badly, whatever their group.
    if (stratum.length && !found.standsOut(who, stratum, found.z)) continue;
    claims.push(rateClaim(comparison, {
      kind: "subgroup",
      metric: metric.name,
      who,
      own: rateOf(metric, subgroup.counts, found.z),
      other: rateOf(metric, subgroup.restCounts, found.z),
    }));
  }
  return { claims, searched: found.subgroups.length };
}

const victimKey = (metric: string, who: Conditions): string => `${metric}/${keyOf(who)}`;
const sidesKey = (worse: Conditions = [], better: Conditions = []): string =>
  `${keyOf(worse)}/${keyOf(better)}`;

/** The gravest first, and without those that say again what another does. */
function withoutRepeats(comparison: Comparison, claims: Claim[]): Claim[] {
  const gravity = (claim: Claim) => [
    claim.verdict !== "outside",
    isUnknown(comparison.study, claim.who),
    TIERS[claim.kind],
    -claim.sureGap,
  ];
  const kept = new Map<string, Claim>();
  for (const claim of sortedBy(oneForEachVictim(comparison, claims), gravity)) {
    const hasBroader = partsOf(claim.who).some((part) => kept.has(victimKey(claim.metric, part)));
    // The scan has already dropped the subgroups that a broader one explains.
    if (claim.kind === "subgroup" || !hasBroader) {
      kept.set(victimKey(claim.metric, claim.who), claim);
    }
  }
  return [...kept.values()];
}

/** The same people can be worse off on one measure than several others. One claim says it. */
function oneForEachVictim(comparison: Comparison, claims: Claim[]): Claim[] {
  const harm = harmMetric(comparison);
  const onHarm = claims.filter(({ metric }) => metric === harm);
  const harmed = new Set(onHarm.map(({ who, against }) => sidesKey(who, against)));
  // A sure verdict; then the scan's, against everyone; then against the largest group.
  const preference = (claim: Claim) => [
    claim.verdict !== "outside",
    claim.against !== undefined,
    -claim.other.people,
  ];
  const best = new Map<string, Claim>();
  for (const claim of sortedBy(claims, preference)) {
    // Where prevalence differs, one group's higher error rate forces a PPV that looks worse for
    // the other (equation 2.6). That is the same gap, and not a second victim.
    const isTradeOff = claim.metric === "ppv" && harmed.has(sidesKey(claim.against, claim.who));
    if (isTradeOff || isUnknown(comparison.study, claim.against ?? [])) continue;
    const key = victimKey(claim.metric, claim.who);
    if (!best.has(key)) best.set(key, claim);
  }
  return [...best.values()];
}

/** Those that a short list has room for, and the rest. */
function byRoom(comparison: Comparison, claims: Claim[]): { shown: Claim[]; further: Claim[] } {
  const harm = harmMetric(comparison);
  const shown: Claim[] = [];
  const further: Claim[] = [];
  for (const claim of claims) {
    const onSameMetric = shown.filter(({ metric }) => metric === claim.metric);
    const hasMetricRoom = claim.metric === harm || onSameMetric.length < MOST_PER_OTHER_METRIC;
    if (hasMetricRoom && shown.length < MOST_CLAIMS) shown.push(claim);
    else further.push(claim);
  }
  return { shown, further };
}

function unsettled(comparison: Comparison, judged: GroupClaim[], found: Claim[]): Group[] {
  const notCleared = new Set<Group>();
  const withAGap = new Set<Group>();
  for (const [group, claim] of judged) {
    if (claim.verdict !== "within") notCleared.add(group);
    if (standsOut(claim)) withAGap.add(group);
  }
  const named = new Set(found.map(({ who }) => keyOf(who)));
  const isNamed = (group: Group) =>
    partsOf(conditionsOf(comparison, group)).some((part) => named.has(keyOf(part)));
  return [...notCleared].filter((group) => !withAGap.has(group) && !isNamed(group));
}
