/** Which claims are worth reporting, in what order, and which only say again what another does. */

import { SEVERITY } from "@python/core/results/findings/claim.ts";
import { OF_STAGES, ON_RATES, TIERS, TWO_SIDED } from "@python/core/results/findings/order.ts";
import { range, remember, sortedBy } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import { type Estimate, ratioOf, verdict } from "../../stats/intervals.ts";
import { harmMetric, worseSign } from "../gaps/direction.ts";
import { type Claim, isReal, type Side } from "./claim.ts";
import { type Conditions, conditionsOf, isUnknown, keyOf, partsOf } from "./conditions.ts";

const victimKey = (metric: string, who: Conditions): string => `${metric}/${keyOf(who)}`;
export const sidesKey = (worse: Conditions = [], better: Conditions = []): string =>
  `${keyOf(worse)}/${keyOf(better)}`;

const isOfStages = ({ kind }: Claim): boolean => OF_STAGES.some((each) => each === kind);

export const isOnRates = (claim: Claim): boolean =>
  !claim.written || ON_RATES.some((each) => each === claim.kind);

/** Whether it is one that a page makes too, or would if the groups were known. */
const isOfUsualKind = (claim: Claim): boolean => isOnRates(claim) && !isOfStages(claim);

/** Whether a claim is worth reporting: the gap is real, and not known to be tolerable. */
export function standsOut(claim: Claim, tolerance: number): boolean {
  if (!isReal(claim)) return false;
  if (isOfStages(claim)) return claim.verdict !== "within";
  return !isOnRates(claim) || claim.verdict !== "within" || isGrave(claim, tolerance);
}

/** 92% against 98% who repay is within tolerance, and is four times as many defaults. */
export function oppositesDiffer(claim: Claim, tolerance: number): boolean {
  if (claim.metric === "delta" || claim.sureGap <= 0) return false;
  const ratio = ratioOf(opposite(claim.own), opposite(claim.other), claim.correlation ?? 0);
  return verdict(ratio, tolerance) === "outside";
}

const opposite = ({ value, low, high }: Estimate): Estimate => (
  { value: 1 - value, low: 1 - high, high: 1 - low }
);

/** Whether it is surely beyond the tolerance, however the decision is described. */
function isGrave(claim: Claim, tolerance: number): boolean {
  if (claim.verdict === "outside" || claim.kind === "amount") return true;
  return TWO_SIDED.some((name) => name === claim.metric) && oppositesDiffer(claim, tolerance);
}

/** The gravest first, and without those that say again what another does. */
export function inOrder(comparison: Comparison, claims: Claim[]): Claim[] {
  const ofPython = claims.filter((claim) => !isOfUsualKind(claim));
  const onCounts = claims.filter(isOfUsualKind);
  const ranked = byGravity(comparison, oneForEachVictim(comparison, onCounts));
  // The scan has already dropped the subgroups that a broader one explains.
  const subgroups = claims.filter(({ kind }) => kind === "subgroup");
  const fromScan = new Set(subgroups.map(({ metric, who }) => victimKey(metric, who)));
  const kept = withoutNarrower(comparison, ranked, fromScan);
  const onceEach = withoutRestated([...kept, ...ofPython], claims);
  return likeForLikeFirst(byGravity(comparison, onceEach));
}

/**
 * With the cutoff at the last stage, selection is the whole of the stages. One claim says it.
 *
 * Beside a whole that is beyond the tolerance, a stage is a finding only if it is beyond it too.
 */
function withoutRestated(kept: Claim[], every: Claim[]): Claim[] {
  for (const whole of every.filter(({ kind }) => kind === "funnel")) {
    const sides = sidesKey(whole.who, whole.against);
    const ofPair = every.filter(({ who, against }) => sidesKey(who, against) === sides);
    const restated = whole.verdict === "outside"
      ? ofPair.filter(({ kind, verdict }) => kind === "stage" && verdict !== "outside")
      : [];
    for (const selection of ofPair.filter((claim) => hasSameShares(claim, whole))) {
      const isAsSure = SEVERITY[whole.verdict] >= SEVERITY[selection.verdict];
      restated.push(isAsSure && kept.includes(selection) ? selection : whole);
    }
    kept = kept.filter((claim) => !restated.includes(claim));
  }
  return kept;
}

function hasSameShares(claim: Claim, whole: Claim): boolean {
  const flagged = ({ count, outOf }: Side) => claim.isSpared ? outOf - count : count;
  return claim.kind === "adverse_impact" && flagged(claim.own) === whole.own.count &&
    flagged(claim.other) === whole.other.count;
}

/** The same people can be worse off on one measure than several others. One claim says it. */
function oneForEachVictim(comparison: Comparison, claims: Claim[]): Claim[] {
  const harm = harmMetric(comparison);
  const onHarm = claims.filter(({ metric }) => metric === harm);
  const harmed = new Set(onHarm.map(({ who, against }) => sidesKey(who, against)));
  const referenceAndItsLevels = partsOf(conditionsOf(comparison, comparison.reference)).map(keyOf);
  const preference = (claim: Claim) => [
    !isGrave(claim, comparison.state.tolerance),
    !referenceAndItsLevels.includes(keyOf(claim.against ?? [])), // The views show that pair.
    claim.against !== undefined, // The scan's is against everyone.
    -claim.other.people,
  ];
  const best = new Map<string, Claim>();
  for (const claim of sortedBy(claims, preference)) {
    // Where prevalence differs, one group's higher error rate forces a PPV that looks worse for
    // the other (equation 2.6). That is the same gap, and not a second victim.
    const isTradeOff = claim.metric === "ppv" && harmed.has(sidesKey(claim.against, claim.who));
    if (!isTradeOff) remember(best, victimKey(claim.metric, claim.who), () => claim);
  }
  return [...best.values()];
}

const byGravity = ({ study, state }: Comparison, claims: Claim[]): Claim[] =>
  sortedBy(claims, (claim) => [
    // PPV mostly follows from the outcome rates, and is another measure altogether once the
    // decision is described the other way round.
    claim.metric === "ppv",
    !isGrave(claim, state.tolerance),
    isUnknown(study, claim.who),
    TIERS[claim.kind],
    !isLikeForLike(claim),
    -claim.sureGap,
  ]);

/** A claim about Black women adds to one about Black people only if they surely fare worse. */
function withoutNarrower(comparison: Comparison, ranked: Claim[], exempt: Set<string>): Claim[] {
  const places = new Map(ranked.map(({ metric, who }, place) => [victimKey(metric, who), place]));
  const { tolerance } = comparison.state;

  function addsTo(narrow: number, broad: number): boolean {
    if (broad < narrow) return false;
    if (!isGrave(ranked[broad], tolerance) && isGrave(ranked[narrow], tolerance)) return true;
    const part = asCounted(ranked[narrow]);
    const whole = asCounted(ranked[broad]);
    const isHigherWorse = worseSign(comparison, ranked[narrow].metric) > 0;
    return isHigherWorse ? part.low > whole.value : part.high < whole.value;
  }

  return ranked.filter(({ metric, who }, place) => {
    const broader = partsOf(who).slice(0, -1).map((part) => places.get(victimKey(metric, part)));
    const addsToAll = broader.every((broad) => broad === undefined || addsTo(place, broad));
    return addsToAll || exempt.has(victimKey(metric, who));
  });
}

/** The worse side's rate as its metric counts it, even if the claim gives the share spared. */
const asCounted = ({ own, isSpared }: Claim): Estimate => isSpared ? opposite(own) : own;

/** Whether it shows harm among people with the same outcome, or with the same score. */
function isLikeForLike({ kind, metric }: Claim): boolean {
  if (kind === "change") return true; // It compares the same groups before and after.
  if (metric === "selection_rate" || kind === "amount") return false;
  return kind !== "criterion" || metric === "calibration";
}

/**
 * A group can be selected less only because fewer of it have the outcome.
 *
 * So if like is compared with like, and only the other group is then worse off, that comes first.
 */
function likeForLikeFirst(ranked: Claim[]): Claim[] {
  const harmed = new Map<string, number>();
  ranked.forEach((claim, place) => {
    if (isLikeForLike(claim)) remember(harmed, sidesKey(claim.who, claim.against), () => place);
  });

  function newPlace(place: number): number {
    const { who, against } = ranked[place];
    const reversedAt = harmed.get(sidesKey(against, who));
    if (reversedAt === undefined || harmed.has(sidesKey(who, against))) return place;
    return Math.max(place, reversedAt + 0.5);
  }

  return sortedBy(range(ranked.length), (place) => [newPlace(place)]).map((place) => ranked[place]);
}
