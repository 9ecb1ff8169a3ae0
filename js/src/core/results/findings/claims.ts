/**
 * The comparisons of two groups that a finding can come from.
 *
 * Each is a `Claim`, whether or not its gap turns out to be real. `ranking.ts` adds claims about
 * subgroups and chooses among them all. It calls this module with the confidence already raised to
 * allow for their number, and with `state.favorable` settled: true if being flagged is a benefit.
 *
 * A `Comparison` has the groups in force, and one of them is the reference. It gives each group's
 * `counts`, a confusion table, and its `pool`, its scores by outcome. Its study's `layout.groups`
 * are the columns, such as race and sex, that groups are formed from.
 */

import { FEWEST_IN_DEPTH, MOST_GROUPS_IN_DEPTH } from "@python/core/results/findings/claims.ts";
import { divide, range, sortedBy } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import { addCells } from "../../counts/cells.ts";
import type { Outcome } from "../../counts/parts.ts";
import type { Group } from "../../counts/study.ts";
import { proportion } from "../../metrics.ts";
import {
  clopperPearson,
  differenceOf,
  type Estimate,
  type Interval,
  ratioOf,
  type Verdict,
  verdict,
  worstVerdict,
} from "../../stats/intervals.ts";
import type { Exact } from "../exact.ts";
import { isBenefit, worseSign, wrongedOutcome } from "../gaps/direction.ts";
import { impact, isTwoValued, policyRange } from "../gaps/impact.ts";
import {
  type Conditions,
  conditionsOf,
  type Counted,
  crossed,
  isUnknown,
  keyOf,
} from "./conditions.ts";

/**
 * "gap" for the error that hurts the person, and "adverse_impact" for the share selected.
 * "criterion" for the paper's other measures, and "impact" for the penalty that people get.
 * "subgroup" for people in several levels at once.
 */
export type ClaimKind = "gap" | "subgroup" | "impact" | "adverse_impact" | "criterion";

/** That some people are worse off than some others, on one measure. */
export interface Claim {
  kind: ClaimKind;
  /** A rate, or "calibration" or "delta". */
  metric: string;
  /**
   * Where the interval of the two sides' ratio lies against the tolerated range, by default 0.8 to
   * 1.25. It is the same whichever side is on top.
   */
  verdict: Verdict;
  /** The side that is worse off in the sample, such as (race is Black, sex is female). */
  who: Conditions;
  /** The other side. For a subgroup it is undefined, which means everyone else. */
  against?: Conditions;
  /** The measure for `who`. */
  value: number;
  /** The measure for the other side. */
  base: number;
  /** How far the gap's interval stays from zero, where 0.1 is ten points. Above zero, it is real. */
  sureGap: number;
  /** The weight of those in `who` who would fare differently at the other side's rate. */
  excess: number;
  /** The number of people on the other side. */
  sizeAgainst: number;
}

/** Whether a claim is worth reporting: the gap is real, and not known to be tolerable. */
export const standsOut = ({ sureGap, verdict }: Claim): boolean =>
  sureGap > 0 && verdict !== "within";

/** A group, and its claim against the reference. Either of the two may be the worse off. */
export type GroupClaim = [group: Group, claim: Claim];

/** Each group that is compared against the reference, on every measure. */
export function againstReference(comparison: Comparison, exact: Exact): GroupClaim[] {
  const { others } = comparison;
  const groups = countedGroups(comparison);
  const reference = comparison.groups.indexOf(comparison.reference);
  const onRates: GroupClaim[] = [];
  for (const rate of rateKinds(comparison).keys()) {
    const claims = onRate(comparison, rate, groups, reference);
    claims.forEach((claim, at) => onRates.push([others[at], claim]));
  }
  return [...onRates, ...onCalibration(comparison, exact), ...onImpact(comparison)];
}

/**
 * Claims against the best-selected group, and within each group column alone.
 *
 * They show what the user's own choice of reference and of grouping could hide.
 */
export function againstOthers(comparison: Comparison): Claim[] {
  const reference = comparison.groups.indexOf(comparison.reference);
  return [
    ...againstBestSelected(comparison, countedGroups(comparison), reference),
    ...otherGroupColumns(comparison).flatMap((column) => byOneColumn(comparison, column)),
  ];
}

/**
 * The rates that are compared, and the kind of claim that each makes.
 *
 * Their complements are left out, since TPR would only say again what FNR does.
 */
export function rateKinds(comparison: Comparison): Map<string, ClaimKind> {
  if (comparison.about.outcome === null) return new Map([["selection_rate", "adverse_impact"]]);
  const [harmfulError, otherError] = isBenefit(comparison) ? ["fnr", "fpr"] : ["fpr", "fnr"];
  return new Map([
    [harmfulError, "gap"],
    ["selection_rate", "adverse_impact"],
    [otherError, "criterion"],
    ["ppv", "criterion"],
  ]);
}

/** The group columns that would each, alone, form other groups than those being compared. */
export function otherGroupColumns({ study, state }: Comparison): number[] {
  const { groups } = study.layout;
  const isInForce = (column: number) =>
    state.group_by.length === 1 && state.group_by[0] === groups[column].name;
  return range(groups.length).filter((column) => !isInForce(column));
}

/** The largest groups besides the reference, which get claims on calibration and Δ too. */
export const groupsInDepth = ({ others }: Comparison): Group[] =>
  others.toSorted((a, b) => a.rank - b.rank).slice(0, MOST_GROUPS_IN_DEPTH);

const countedGroups = (comparison: Comparison): Counted[] =>
  comparison.groups.map((group) => ({
    who: conditionsOf(comparison, group),
    counts: comparison.counts(group),
  }));

/** The rates of one column's groups: men and women, say, where race and sex are crossed. */
function byOneColumn(comparison: Comparison, column: number): Claim[] {
  const groups = crossed(comparison, [column]);
  if (groups.length < 2) return [];
  const usersLevels = conditionsOf(comparison, comparison.reference).map((each) => keyOf([each]));
  // Prefer a label that does not mean "not known"; then the reference's; then size.
  const [reference] = sortedBy(range(groups.length), (group) => {
    const { who, counts } = groups[group];
    const isUsersLevel = usersLevels.includes(keyOf(who));
    return [isUnknown(comparison.study, who), !isUsersLevel, -addCells(counts.people)];
  });
  const rates = [...rateKinds(comparison).keys()];
  return [
    ...rates.flatMap((rate) => onRate(comparison, rate, groups, reference)),
    ...againstBestSelected(comparison, groups, reference),
  ];
}

/**
 * Selection against the known group that surely fares best, unless that is the reference.
 *
 * The very best rate may be a tiny group's luck, so groups go by the worse end of their interval.
 */
function againstBestSelected(
  comparison: Comparison,
  groups: Counted[],
  reference: number,
): Claim[] {
  const shareFlagged = exactRates(comparison, "selection_rate", groups);
  const [best] = sortedBy(range(groups.length), (group) => {
    const { low, high } = shareFlagged[group];
    const surelyFavoured = comparison.state.favorable ? low : 1 - high;
    const isEligible = !Number.isNaN(surelyFavoured) &&
      !isUnknown(comparison.study, groups[group].who);
    return [isEligible ? -surelyFavoured : 1];
  });
  return best === reference ? [] : onRate(comparison, "selection_rate", groups, best);
}

/** Each of some groups against one of them. There is a claim for all but that one, in order. */
function onRate(
  comparison: Comparison,
  name: string,
  groups: Counted[],
  reference: number,
): Claim[] {
  const { denominator } = comparison.study.metric(name);
  const kind = rateKinds(comparison).get(name) as ClaimKind;
  // 1 if a higher rate is worse, and -1 if a lower one is.
  const sign = worseSign(comparison, name);
  const rates = exactRates(comparison, name, groups);
  const others = range(groups.length).filter((group) => group !== reference);
  return others.map((group) => {
    const gap = differenceOf(rates[group], rates[reference]);
    const { worse, better } = orderByHarm(group, reference, sign * gap.value);
    return {
      kind,
      metric: name,
      verdict: verdictOnRate(comparison, name, rates[group], rates[reference]),
      who: groups[worse].who,
      against: groups[better].who,
      value: rates[worse].value,
      base: rates[better].value,
      sureGap: sureGap(gap),
      excess: Math.abs(gap.value) * addCells(groups[worse].counts.weight, denominator),
      sizeAgainst: addCells(groups[better].counts.people),
    };
  });
}

/** With Clopper and Pearson's exact limits, which hold at a very high confidence. */
function exactRates(comparison: Comparison, name: string, groups: Counted[]): Estimate[] {
  const metric = comparison.study.metric(name);
  return groups.map(({ counts }) => clopperPearson(proportion(metric, counts), comparison.z));
}

function verdictOnRate({ state }: Comparison, name: string, own: Estimate, base: Estimate) {
  const ofRate = verdict(ratioOf(own, base), state.tolerance);
  if (name !== "selection_rate" || state.favorable) return ofRate;
  // Statistical parity judges the share flagged, and adverse impact the share spared.
  // Either ratio can fail where the other passes, so the worse verdict stands.
  const ofSpared = verdict(ratioOf(complement(own), complement(base)), state.tolerance);
  return worstVerdict([ofRate, ofSpared]);
}

/**
 * Worse off are those whose score overstates a risk, or understates a merit.
 *
 * The gap is Mantel and Haenszel's ratio of the two groups' outcome rates at equal scores.
 */
function onCalibration(comparison: Comparison, exact: Exact): GroupClaim[] {
  const { about, reference, state } = comparison;
  const hasScores = !about.decided; // Otherwise there are only yes-or-no decisions.
  if (about.outcome === null || !hasScores) return [];
  const claims: GroupClaim[] = [];
  for (const group of largeEnough(comparison, 1)) {
    const gap = exact.calibration(group, state.confidence);
    // It is rough until Python answers, where the page has fewer stops. Python might take it back.
    if (gap.isRough || Number.isNaN(gap.ratio.low)) continue;
    // Above 1, the group has the outcome more often than the reference at the same score. It is
    // then flagged too seldom, which hurts if a flag is a benefit.
    const isGroupWorseOff = state.favorable ? gap.ratio.value > 1 : gap.ratio.value <= 1;
    const [worse, better] = isGroupWorseOff ? [group, reference] : [reference, group];
    const ratio = isGroupWorseOff ? gap.ratio : reciprocal(gap.ratio);
    const rate = comparison.rate("prevalence", worse);
    // The outcome rate that the worse off would have, were they like the others at each score.
    const likeOthers = Math.min(rate / ratio.value, 1);
    claims.push([group, {
      kind: "criterion",
      metric: "calibration",
      verdict: gap.verdict,
      who: conditionsOf(comparison, worse),
      against: conditionsOf(comparison, better),
      value: rate,
      base: likeOthers,
      sureGap: sureGap({ low: rate - rate / ratio.low, high: rate - rate / ratio.high }),
      excess: Math.abs(rate - likeOthers) * addCells(comparison.counts(worse).weight),
      sizeAgainst: comparison.pool(better).people,
    }]);
  }
  return claims;
}

/**
 * The gap in the mean amount that people get, such as months in prison, which is called Δ.
 *
 * The user's policy turns each score into such an amount. Δ is taken among those who can be
 * wronged: people without the outcome for a penalty, and people with it for a benefit. Under a
 * policy of just two amounts it is only a gap in error rates, which has its own claim.
 */
function onImpact(comparison: Comparison): GroupClaim[] {
  if (comparison.about.outcome === null || isTwoValued(comparison)) return [];
  const outcome = wrongedOutcome(comparison);
  const [least, most] = policyRange(comparison);
  return largeEnough(comparison, outcome).map((group) => {
    const { mean, referenceMean, delta } = impact(comparison, group, outcome);
    const { worse, better } = orderByHarm(
      { group, mean },
      { group: comparison.reference, mean: referenceMean },
      isBenefit(comparison) ? -delta.value : delta.value,
    );
    // The verdict is on the ratio of the two means, above the least that anyone gets:
    // (group - least) / (reference - least) = 1 + Δ / (reference - least). Only Δ's own interval
    // is carried over, so the divisor is taken as known.
    const ratioAt = (gap: number) => 1 + divide(gap, referenceMean - least);
    const ratio = { low: ratioAt(delta.low), high: ratioAt(delta.high) };
    return [group, {
      kind: "impact",
      metric: "delta",
      verdict: verdict(ratio, comparison.state.tolerance),
      who: conditionsOf(comparison, worse.group),
      against: conditionsOf(comparison, better.group),
      value: worse.mean,
      base: better.mean,
      // As a share of the policy's range, so that it ranks beside gaps in rates.
      sureGap: divide(sureGap(delta), most - least),
      excess: NaN, // An amount is no count of people.
      sizeAgainst: comparison.pool(better.group).people,
    }];
  });
}

/** Those `groupsInDepth` that have enough people with an outcome, if the reference has too. */
function largeEnough(comparison: Comparison, outcome: Outcome): Group[] {
  const isLarge = (group: Group) => comparison.pool(group).total(outcome).people >= FEWEST_IN_DEPTH;
  return isLarge(comparison.reference) ? groupsInDepth(comparison).filter(isLarge) : [];
}

function orderByHarm<T>(group: T, reference: T, harmToGroup: number): { worse: T; better: T } {
  if (harmToGroup < 0) return { worse: reference, better: group };
  return { worse: group, better: reference };
}

/** How far an interval stays from zero. It is negative if the interval holds zero. */
const sureGap = ({ low, high }: Interval): number => Math.max(low, -high);

const complement = ({ value, low, high }: Estimate): Estimate => (
  { value: 1 - value, low: 1 - high, high: 1 - low }
);

const reciprocal = ({ value, low, high }: Estimate): Estimate => (
  { value: 1 / value, low: 1 / high, high: 1 / low }
);
