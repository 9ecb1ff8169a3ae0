/**
 * The comparisons of two groups that a finding can come from.
 *
 * Each is a `Claim`, whether or not its gap turns out to be real. `ranking.ts` adds claims about
 * subgroups and chooses among them all. It gives this module a `level`, the confidence that allows
 * for their number, and has `state.favorable` settled: true if being flagged is a benefit.
 *
 * A `Comparison` has the groups in force, and one of them is the reference. It gives each group's
 * `counts`, a confusion table, and its `pool`, its scores by outcome. Its study's `layout.groups`
 * are the columns, such as race and sex, that groups are formed from.
 */

import { canKnow, knowsErrors, proportion } from "../../metrics.ts";
import { FEWEST_IN_DEPTH, MOST_GROUPS_IN_DEPTH } from "@python/core/results/findings/claims.ts";
import { clamp, divide, range, sortedBy } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import { addCells } from "../../counts/cells.ts";
import type { Outcome } from "../../counts/parts.ts";
import type { Group } from "../../counts/study.ts";
import { type Estimate, newcombe, verdict } from "../../stats/intervals.ts";
import { zValue } from "../../stats/special.ts";
import type { Exact } from "../exact.ts";
import { isBenefit, worseSign, wrongedOutcome } from "../gaps/direction.ts";
import { impact, isTwoValued, meanPenalty, policyRange } from "../gaps/impact.ts";
import {
  type Claim,
  type ClaimKind,
  distanceFromZero,
  noSurer,
  type Rate,
  rateClaim,
  rateOf,
  type Side,
} from "./claim.ts";
import {
  type Conditions,
  conditionsOf,
  type Counted,
  crossed,
  isUnknown,
  keyOf,
} from "./conditions.ts";

/** A group, and its claim against the reference. Either of the two may be the worse off. */
export type GroupClaim = [group: Group, claim: Claim];

/** Each group that is compared against the reference, on every measure. */
export function againstReference(
  comparison: Comparison,
  level: number,
  exact: Exact,
): GroupClaim[] {
  if (comparison.isEstimated) return []; // Only Python can judge them.
  const { others } = comparison;
  const groups = countedGroups(comparison);
  const reference = comparison.groups.indexOf(comparison.reference);
  const onRates: GroupClaim[] = [];
  for (const rate of rateKinds(comparison).keys()) {
    const claims = onRate(comparison, level, rate, groups, reference);
    claims.forEach((claim, at) => onRates.push([others[at], claim]));
  }
  return [...onRates, ...onCalibration(comparison, level, exact), ...onImpact(comparison, level)];
}

/**
 * Claims against the best-selected group, and within each group column alone.
 *
 * They show what the user's own choice of reference and of grouping could hide.
 */
export function againstOthers(comparison: Comparison, level: number): Claim[] {
  const reference = comparison.groups.indexOf(comparison.reference);
  const againstBest = comparison.isEstimated
    ? []
    : againstBestSelected(comparison, level, countedGroups(comparison), reference);
  return [
    ...againstBest,
    ...otherGroupColumns(comparison).flatMap((column) => byOneColumn(comparison, level, column)),
  ];
}

/**
 * The rates that are compared, and the kind of claim that each makes.
 *
 * Their complements are left out, since TPR would only say again what FNR does.
 */
export function rateKinds(comparison: Comparison): Map<string, ClaimKind> {
  const [harmfulError, otherError] = isBenefit(comparison) ? ["fnr", "fpr"] : ["fpr", "fnr"];
  const kinds: [string, ClaimKind][] = [
    [harmfulError, "gap"],
    ["selection_rate", "adverse_impact"],
    [otherError, "criterion"],
    ["ppv", "criterion"],
  ];
  return new Map(kinds.filter(([rate]) => canKnow(comparison.about, rate)));
}

/** The columns that would each, alone, form other known groups than those being compared. */
export function otherGroupColumns(comparison: Comparison): number[] {
  const { study, state, about } = comparison;
  // Expected counts add up to whole people only if no estimated group is switched off.
  if (comparison.isEstimated && comparison.groups.length < comparison.grouping.size) return [];
  const { groups } = study.layout;
  const isInForce = (column: number) =>
    state.group_by.length === 1 && state.group_by[0] === groups[column].name;
  return range(groups.length).filter((column) =>
    !isInForce(column) && groups[column].name !== about.estimated
  );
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
function byOneColumn(comparison: Comparison, level: number, column: number): Claim[] {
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
    ...rates.flatMap((rate) => onRate(comparison, level, rate, groups, reference)),
    ...againstBestSelected(comparison, level, groups, reference),
  ];
}

/**
 * Selection against the known group that surely fares best, unless that is the reference.
 *
 * The very best rate may be a tiny group's luck, so groups go by the worse end of their interval.
 */
function againstBestSelected(
  comparison: Comparison,
  level: number,
  groups: Counted[],
  reference: number,
): Claim[] {
  const shareFlagged = exactRates(comparison, level, "selection_rate", groups);
  const [best] = sortedBy(range(groups.length), (group) => {
    const { low, high } = shareFlagged[group];
    const surelyFavoured = comparison.state.favorable ? low : 1 - high;
    const isEligible = !Number.isNaN(surelyFavoured) &&
      !isUnknown(comparison.study, groups[group].who);
    return [isEligible ? -surelyFavoured : 1];
  });
  return best === reference ? [] : onRate(comparison, level, "selection_rate", groups, best);
}

/** Each of some groups against one of them. There is a claim for all but that one, in order. */
function onRate(
  comparison: Comparison,
  level: number,
  name: string,
  groups: Counted[],
  reference: number,
): Claim[] {
  const kind = rateKinds(comparison).get(name) as ClaimKind;
  // 1 if a higher rate is worse, and -1 if a lower one is.
  const sign = worseSign(comparison, name);
  const rates = exactRates(comparison, level, name, groups);
  const others = range(groups.length).filter((group) => group !== reference);
  return others.map((group) => {
    const isReferenceWorseOff = sign * (rates[group].value - rates[reference].value) < 0;
    const [worse, better] = isReferenceWorseOff ? [reference, group] : [group, reference];
    return rateClaim(comparison, {
      kind,
      metric: name,
      who: groups[worse].who,
      against: groups[better].who,
      own: rates[worse],
      other: rates[better],
    });
  });
}

function exactRates(
  comparison: Comparison,
  level: number,
  name: string,
  groups: Counted[],
): Rate[] {
  const metric = comparison.study.metric(name);
  const z = zValue(level);
  return groups.map(({ counts }) => rateOf(metric, counts, z));
}

/**
 * Worse off are those whose score overstates a risk, or understates a merit.
 *
 * The ratio is Mantel and Haenszel's, of the two groups' outcome rates at equal scores. The gap is
 * summed score by score, over the people who are worse off.
 */
function onCalibration(comparison: Comparison, level: number, exact: Exact): GroupClaim[] {
  const { reference, state, study } = comparison;
  if (awaitsCalibration(comparison, level, exact)) return [];
  const outcomeRate = (group: Group) =>
    rateOf(study.metric("prevalence"), comparison.counts(group), zValue(level));
  const claims: GroupClaim[] = [];
  for (const group of judgedOnCalibration(comparison)) {
    const found = exact.calibration(group, level);
    const alone = exact.calibration(group, state.confidence);
    if (Number.isNaN(found.ratio.low)) continue;
    // Above 1, the group has the outcome more often than the reference at the same score. It is
    // then flagged too seldom, which hurts if a flag is a benefit.
    const isGroupWorseOff = state.favorable ? found.ratio.value > 1 : found.ratio.value <= 1;
    const [worse, better] = isGroupWorseOff ? [group, reference] : [reference, group];
    const gap = isGroupWorseOff ? around(found.overGroup) : negated(around(found.overReference));
    const own = outcomeRate(worse);
    const likeOthers = {
      ...outcomeRate(better),
      value: clamp(own.value - gap.value, 0, 1),
      low: clamp(own.value - gap.high, 0, 1),
      high: clamp(own.value - gap.low, 0, 1),
      count: NaN,
    };
    claims.push([group, {
      kind: "criterion",
      metric: "calibration",
      isSpared: false,
      who: conditionsOf(comparison, worse),
      against: conditionsOf(comparison, better),
      own,
      other: likeOthers,
      gap,
      ratio: isGroupWorseOff ? found.ratio : reciprocal(found.ratio),
      verdict: noSurer(found.verdict, alone.verdict),
      verdictAlone: alone.verdict,
      // Where the ratio changes along the score, the summed gap can run the other way.
      sureGap: state.favorable ? gap.low : -gap.high,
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
function onImpact(comparison: Comparison, level: number): GroupClaim[] {
  if (!knowsErrors(comparison.about) || isTwoValued(comparison)) return [];
  const { reference, state } = comparison;
  const strict = comparison.at({ confidence: level });
  const outcome = wrongedOutcome(comparison);
  const [least, most] = policyRange(comparison);
  const meanAmount = (group: Group): Side => ({
    ...meanPenalty(strict, group, outcome),
    count: NaN,
    outOf: comparison.pool(group).total(outcome).people,
    people: comparison.pool(group).people,
    outcomeRate: comparison.rate("prevalence", group),
  });
  return largeEnough(comparison, outcome).map((group) => {
    const { referenceMean, delta } = impact(strict, group, outcome);
    // The ratio of the two means, above the least that anyone gets:
    // (group - least) / (reference - least) = 1 + Δ / (reference - least). Only Δ's own interval
    // is carried over, so the divisor is taken as known.
    const ratioAt = (gap: number) => 1 + divide(gap, referenceMean - least);
    const ratioOf = ({ value, low, high }: Estimate) => (
      { value: ratioAt(value), low: ratioAt(low), high: ratioAt(high) }
    );
    const alone = verdict(ratioOf(impact(comparison, group, outcome).delta), state.tolerance);
    const isReferenceWorseOff = (isBenefit(comparison) ? -delta.value : delta.value) < 0;
    const [worse, better] = isReferenceWorseOff ? [reference, group] : [group, reference];
    return [group, {
      kind: "impact",
      metric: "delta",
      isSpared: false,
      who: conditionsOf(comparison, worse),
      against: conditionsOf(comparison, better),
      own: meanAmount(worse),
      other: meanAmount(better),
      gap: isReferenceWorseOff ? negated(delta) : delta,
      ratio: isReferenceWorseOff ? reciprocal(ratioOf(delta)) : ratioOf(delta),
      verdict: noSurer(verdict(ratioOf(delta), state.tolerance), alone),
      verdictAlone: alone,
      // As a share of the policy's range, so that it ranks beside gaps in rates.
      sureGap: divide(distanceFromZero(delta), most - least),
    }];
  });
}

/** Those `groupsInDepth` that have enough people with an outcome, if the reference has too. */
function largeEnough(comparison: Comparison, outcome: Outcome): Group[] {
  const isLarge = (group: Group) => comparison.pool(group).total(outcome).people >= FEWEST_IN_DEPTH;
  return isLarge(comparison.reference) ? groupsInDepth(comparison).filter(isLarge) : [];
}

const around = ({ value, margin }: { value: number; margin: number }): Estimate => (
  { value, low: value - margin, high: value + margin }
);

const negated = ({ value, low, high }: Estimate): Estimate => (
  { value: -value, low: -high, high: -low }
);

/** The same ratio with the other side on top. An end that reaches zero becomes infinite. */
function reciprocal({ value, low, high }: Estimate): Estimate {
  const flipped = (end: number) => end <= 0 ? Infinity : 1 / end;
  return { value: flipped(value), low: flipped(high), high: flipped(low) };
}

function judgedOnCalibration(comparison: Comparison): Group[] {
  const { outcome, decided } = comparison.about;
  const hasScores = !decided; // Otherwise there are only yes-or-no decisions.
  return outcome !== null && hasScores ? largeEnough(comparison, 1) : [];
}

/** Where the page has fewer stops its own figure is rough, and Python might take it back. */
export const awaitsCalibration = (comparison: Comparison, level: number, exact: Exact): boolean =>
  !comparison.isEstimated && judgedOnCalibration(comparison).some((group) => {
    // Both are asked for before either is read, so that neither waits for the other.
    const found = [level, comparison.state.confidence].map((at) => exact.calibration(group, at));
    return found.some(({ isRough }) => isRough);
  });

/** Whether two groups of the same columns surely differ in the share who have the outcome. */
export function outcomeRatesDiffer(
  comparison: Comparison,
  who: Conditions,
  others: Conditions,
): boolean {
  if (!knowsErrors(comparison.about)) return false; // Those that are known give no group's rate.
  const groups = crossed(comparison, who.map(([column]) => column));
  const [own, other] = [who, others].map((side) => {
    const { counts } = groups.find((group) => keyOf(group.who) === keyOf(side))!;
    return proportion(comparison.study.metric("prevalence"), counts);
  });
  const gap = newcombe(own, other, comparison.z);
  return gap.low > 0 || gap.high < 0;
}
