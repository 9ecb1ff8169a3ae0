/** Choose the findings: the claims that stand out from chance, allowing for all that were tried. */

import { MOST_CLAIMS, MOST_PER_OTHER_METRIC } from "@python/core/results/findings/ranking.ts";
import { knowsErrors } from "../../metrics.ts";
import type { Comparison } from "../../comparison.ts";
import type { Group } from "../../counts/study.ts";
import { sharedConfidence } from "../../stats/intervals.ts";
import type { Exact, PythonClaims } from "../exact.ts";
import { harmMetric, isBenefit } from "../gaps/direction.ts";
import { isTwoValued } from "../gaps/impact.ts";
import { type Claim, isReal } from "./claim.ts";
import {
  againstOthers,
  againstReference,
  awaitsCalibration,
  type GroupClaim,
  groupsInDepth,
  otherGroupColumns,
  rateKinds,
} from "./claims.ts";
import { conditionsOf, isUnknown, keyOf, partsOf } from "./conditions.ts";
import { inOrder, isOnRates, standsOut } from "./order.ts";
import { type Scanned, subgroupClaims } from "./subgroup_claims.ts";

/**
 * Why a gap that stands out is no finding. "unknown" is one against an unknown group, "stratum" is
 * one of covariates alone, and "other" is any other subgroup's.
 */
type Reason = "unknown" | "stratum" | "other";

export interface Findings {
  /** Those that stand out, the gravest first. */
  claims: Claim[];
  /** The others that stand out, for which a short list has no room. */
  further: Claim[];
  /** Gaps that stand out and are no findings: the gravest for each reason. */
  setAside: [Reason, Claim][];
  /** Each group against the reference, whatever came of it. */
  judged: GroupClaim[];
  /** The groups that no finding names, and that are not within tolerance on everything. */
  unsettled: Group[];
  comparisons: number;
  /** Whether some gap is real, and is not a finding because it is within tolerance. */
  hasTolerated: boolean;
  /** Whether claims on calibration are missing, since only Python can judge them. */
  awaitsCalibration: boolean;
  /** What only Python can judge. Its claims are among those above, once they have come. */
  ofPython: PythonClaims;
  isAwaited: boolean;
}

export function find(given: Comparison, exact: Exact): Findings {
  const comparison = given.at({ favorable: isBenefit(given) });
  const hasDecision = comparison.about.has_decision;
  const { confidence, together } = groupLevel(comparison);
  const judged = hasDecision ? againstReference(comparison, confidence, exact) : [];
  const ofPython = exact.pythonClaims();
  const scanned = scan(comparison);
  const every = [
    ...judged.map(([, claim]) => claim),
    ...hasDecision ? againstOthers(comparison, confidence) : [],
    ...scanned.worthy,
    ...ofPython.claims,
  ];

  const { tolerance } = comparison.state;
  const standingOut: Claim[] = [];
  const againstUnknown: Claim[] = [];
  for (const claim of every) {
    if (!standsOut(claim, tolerance)) continue;
    if (isUnknown(comparison.study, claim.against ?? [])) againstUnknown.push(claim);
    else standingOut.push(claim);
  }
  const { shown, further } = byRoom(comparison, inOrder(comparison, standingOut));

  let setAside = [
    ...gravest(comparison, "unknown", againstUnknown),
    ...gravest(comparison, "stratum", scanned.strata),
  ];
  // Beside a finding, the scan's other gaps mostly repeat it.
  if (!shown.length && !setAside.length) setAside = gravest(comparison, "other", scanned.plainest);
  const real = [...every, ...scanned.plainest].filter(isReal);
  return {
    claims: shown,
    further,
    setAside,
    judged,
    unsettled: unsettled(comparison, judged, standingOut),
    comparisons: (hasDecision ? together : 0) + scanned.searched + ofPython.comparisons,
    hasTolerated: real.some((claim) => !standsOut(claim, tolerance)),
    awaitsCalibration: awaitsCalibration(comparison, confidence, exact),
    ofPython,
    isAwaited: !!ofPython.isAwaited,
  };
}

/** The amount of the first finding on one. */
export const leadingAmount = ({ claims }: Findings): string | undefined =>
  claims.find(({ written }) => written?.link.view === "Amounts")?.written?.name;

/** The search has up to three parts, which share the chance of error equally. */
function parts(comparison: Comparison): number {
  const { has_decision, has_python_claims } = comparison.about;
  return [has_decision, hasScan(comparison), has_python_claims].filter(Boolean).length;
}

/** The confidence that each comparison of groups' rates needs, and their number. */
function groupLevel(comparison: Comparison): { confidence: number; together: number } {
  const { study, about, state } = comparison;
  const groupings = [
    ...comparison.isEstimated ? [] : [comparison.groups.length],
    ...otherGroupColumns(comparison).map((column) => study.factors[column].labels.length),
  ];
  const otherRates = rateKinds(comparison).size - 1;
  let together = 0;
  for (const groups of groupings) {
    // On selection any pair could have been met, since the best group is a benchmark too.
    const pairs = groups * (groups - 1) / 2;
    together += pairs + (groups - 1) * otherRates;
  }
  if (about.outcome !== null && !comparison.isEstimated) {
    const inDepth = groupsInDepth(comparison).length;
    if (!about.decided) together += inDepth; // Calibration.
    if (knowsErrors(about) && !isTwoValued(comparison)) together += inDepth; // Δ.
  }
  return { confidence: sharedConfidence(state.confidence, parts(comparison) * together), together };
}

const hasScan = ({ study, about }: Comparison): boolean =>
  about.has_decision && study.factors.length > 1 && about.estimated === null;

function scan(comparison: Comparison): Scanned {
  if (!hasScan(comparison)) return { worthy: [], strata: [], plainest: [], searched: 0 };
  return subgroupClaims(
    comparison,
    sharedConfidence(comparison.state.confidence, parts(comparison)),
  );
}

function gravest(comparison: Comparison, reason: Reason, claims: Claim[]): [Reason, Claim][] {
  const standingOut = claims.filter((claim) => standsOut(claim, comparison.state.tolerance));
  return standingOut.length ? [[reason, inOrder(comparison, standingOut)[0]]] : [];
}

/** Those that a short list has room for, and the rest. */
function byRoom(comparison: Comparison, claims: Claim[]): { shown: Claim[]; further: Claim[] } {
  const harm = harmMetric(comparison);
  const shown: Claim[] = [];
  const further: Claim[] = [];
  for (const claim of claims) {
    const onSameMetric = shown.filter(({ metric }) => metric === claim.metric);
    const isMain = claim.metric === harm || claim.kind === "amount";
    const hasMetricRoom = isMain || onSameMetric.length < MOST_PER_OTHER_METRIC;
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
    if (standsOut(claim, comparison.state.tolerance)) withAGap.add(group);
  }
  const named = new Set(found.filter(isOnRates).map(({ who }) => keyOf(who)));
  const isNamed = (group: Group) =>
    partsOf(conditionsOf(comparison, group)).some((part) => named.has(keyOf(part)));
  return [...notCleared].filter((group) => !withAGap.has(group) && !isNamed(group));
}
