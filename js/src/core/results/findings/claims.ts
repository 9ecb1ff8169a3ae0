/** Every comparison of two groups that a finding can come from. */

import { FEWEST_IN_DEPTH, MOST_GROUPS_IN_DEPTH } from "@python/core/results/findings/claims.ts";
import { divide, range, sortedBy } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import type { Outcome } from "../../counts/parts.ts";
import type { Group } from "../../counts/study.ts";
import { addCells, type Counts } from "../../counts/cells.ts";
import { proportion } from "../../metrics.ts";
import {
  clopperPearson,
  differenceOf,
  type Estimate,
  ratioOf,
  type Verdict,
  verdict,
  worstVerdict,
} from "../../stats/intervals.ts";
import { isBenefit, worseSign, wrongedOutcome } from "../gaps/direction.ts";
import type { Exact } from "../exact.ts";
import { impact, isTwoValued, policyRange } from "../gaps/impact.ts";
import { type Conditions, crossed } from "./subgroups.ts";

export type ClaimKind = "gap" | "subgroup" | "impact" | "adverse_impact" | "criterion";

/** One comparison. `who` is the side that is worse off, as far as the sample goes. */
export interface Judgement {
  kind: ClaimKind;
  /** A rate, or "calibration" or "delta". */
  metric: string;
  verdict: Verdict;
  who: Conditions;
  /** Undefined for everyone else. */
  against?: Conditions;
  value: number;
  base: number;
  /** The least that `who` is worse off by, as a share. Above zero, the gap is real. */
  sureGap: number;
  excess: number;
  /** People on the other side. */
  sizeAgainst: number;
}

type Side = [Conditions, Counts];

export const isClaim = ({ sureGap, verdict }: Judgement): boolean =>
  sureGap > 0 && verdict !== "within";

/** Each group compared against the reference; and then all other comparisons. */
export function judgeGroups(
  comparison: Comparison,
  exact: Exact,
): [[Group, Judgement][], Judgement[]] {
  const { groups, others } = comparison;
  const sides = groups.map((
    group,
  ): Side => [conditionsOf(comparison, group), comparison.counts(group)]);
  const reference = groups.indexOf(comparison.reference);
  const judged = [...rateKinds(comparison).keys()].flatMap((name) =>
    pairs(comparison, name, sides, reference).map((
      found,
      at,
    ): [Group, Judgement] => [others[at], found])
  );
  return [
    [...judged, ...calibrations(comparison, exact), ...impacts(comparison)],
    [
      ...againstHighest(comparison, sides, reference),
      ...loneColumns(comparison).flatMap((column) => loneColumn(comparison, column)),
    ],
  ];
}

/** The rates that are compared. Their complements would say the same again. */
export function rateKinds(comparison: Comparison): Map<string, ClaimKind> {
  if (comparison.about.outcome === null) return new Map([["selection_rate", "adverse_impact"]]);
  const [harm, other] = isBenefit(comparison) ? ["fnr", "fpr"] : ["fpr", "fnr"];
  return new Map([[harm, "gap"], ["selection_rate", "adverse_impact"], [other, "criterion"], [
    "ppv",
    "criterion",
  ]]);
}

export const isUnknown = (
  { study: { layout: { groups } } }: Comparison,
  who: Conditions,
): boolean =>
  who.some(([column, code]) => groups[column]?.unknown.includes(groups[column].labels[code]));

export function conditionsOf({ study, state }: Comparison, group: Group): Conditions {
  return study.layout.groups.flatMap(({ name }, column) =>
    state.group_by.includes(name) ? [[column, study.code(group.buckets[0], column)] as const] : []
  );
}

export function loneColumns(
  { study: { layout: { groups } }, state: { group_by } }: Comparison,
): number[] {
  return range(groups.length).filter((column) =>
    group_by.length > 1 || groups[column].name !== group_by[0]
  );
}

export const inDepth = ({ others }: Comparison): Group[] =>
  others.toSorted((a, b) => a.rank - b.rank).slice(0, MOST_GROUPS_IN_DEPTH);

function loneColumn(comparison: Comparison, column: number): Judgement[] {
  const sides = crossed(comparison, [column]);
  if (sides.length < 2) return [];
  const reference = conditionsOf(comparison, comparison.reference).map(String);
  const [base] = sortedBy(range(sides.length), (at) => {
    const [who, counts] = sides[at];
    return [isUnknown(comparison, who), !reference.includes(String(who)), -addCells(counts.people)];
  });
  return [
    ...[...rateKinds(comparison).keys()].flatMap((name) => pairs(comparison, name, sides, base)),
    ...againstHighest(comparison, sides, base),
  ];
}

const limitsOf = (comparison: Comparison, name: string, sides: Side[]): Estimate[] =>
  sides.map(([, counts]) =>
    clopperPearson(proportion(comparison.study.metric(name), counts), comparison.z)
  );

/** Selection against the group that surely fares best. The very highest may be a tiny one. */
function againstHighest(comparison: Comparison, sides: Side[], reference: number): Judgement[] {
  const rates = limitsOf(comparison, "selection_rate", sides);
  const [best] = sortedBy(range(sides.length), (at) => {
    const standing = comparison.state.favorable ? rates[at].low : 1 - rates[at].high;
    return [Number.isNaN(standing) || isUnknown(comparison, sides[at][0]) ? 1 : -standing];
  });
  return best === reference ? [] : pairs(comparison, "selection_rate", sides, best);
}

function pairs(comparison: Comparison, name: string, sides: Side[], base: number): Judgement[] {
  const { state: { tolerance, favorable }, study } = comparison;
  const [rates, sign] = [limitsOf(comparison, name, sides), worseSign(comparison, name)];
  const spared = ({ value, low, high }: Estimate) => ({
    value: 1 - value,
    low: 1 - high,
    high: 1 - low,
  });
  return range(sides.length).filter((at) => at !== base).map((at) => {
    const ratios = [ratioOf(rates[at], rates[base])];
    // Statistical parity judges the share flagged, and adverse impact the share spared.
    if (name === "selection_rate" && !favorable) {
      ratios.push(ratioOf(spared(rates[at]), spared(rates[base])));
    }
    const gap = differenceOf(rates[at], rates[base]);
    const [worse, better] = sign * gap.value < 0 ? [base, at] : [at, base];
    return {
      kind: rateKinds(comparison).get(name) as ClaimKind,
      metric: name,
      verdict: worstVerdict(ratios.map((ratio) => verdict(ratio, tolerance))),
      who: sides[worse][0],
      against: sides[better][0],
      value: rates[worse].value,
      base: rates[better].value,
      sureGap: Math.max(gap.low, -gap.high),
      excess: Math.abs(gap.value) *
        addCells(sides[worse][1].weight, study.metric(name).denominator),
      sizeAgainst: addCells(sides[better][1].people),
    };
  });
}

const largeGroups = (comparison: Comparison, outcome: Outcome): Group[] =>
  inDepth(comparison).filter((group) =>
    [group, comparison.reference].every((side) =>
      comparison.pool(side).total(outcome).people >= FEWEST_IN_DEPTH
    )
  );

const sidesOf = (comparison: Comparison, worse: Group, better: Group) => ({
  who: conditionsOf(comparison, worse),
  against: conditionsOf(comparison, better),
  sizeAgainst: comparison.pool(better).people,
});

/** Worse off are those whose score overstates a risk, or understates a merit. */
function calibrations(comparison: Comparison, exact: Exact): [Group, Judgement][] {
  const { about, reference, state } = comparison;
  if (about.outcome === null || about.decided) return [];
  return largeGroups(comparison, 1).flatMap((group): [Group, Judgement][] => {
    const { verdict, ratio, isRough } = exact.calibration(group, state.confidence);
    if (isRough || Number.isNaN(ratio.low)) return [];
    const isReversed = ratio.value > 1 !== state.favorable;
    const [worse, better] = isReversed ? [reference, group] : [group, reference];
    const [times, low, high] = isReversed
      ? [1 / ratio.value, 1 / ratio.high, 1 / ratio.low]
      : [ratio.value, ratio.low, ratio.high];
    const value = comparison.rate("prevalence", worse);
    const base = Math.min(value / times, 1);
    const excess = Math.abs(value - base) * addCells(comparison.counts(worse).weight);
    const figures = { value, base, excess, sureGap: value * Math.max(1 - 1 / low, 1 / high - 1) };
    return [[group, {
      kind: "criterion",
      metric: "calibration",
      verdict,
      ...sidesOf(comparison, worse, better),
      ...figures,
    }]];
  });
}

/** Under a policy of two values Δ is a gap in error rates, which has its own finding. */
function impacts(comparison: Comparison): [Group, Judgement][] {
  if (comparison.about.outcome === null || isTwoValued(comparison)) return [];
  const [outcome, [least, most], { reference }] = [
    wrongedOutcome(comparison),
    policyRange(comparison),
    comparison,
  ];
  return largeGroups(comparison, outcome).map((group) => {
    const { mean, referenceMean, delta } = impact(comparison, group, outcome);
    const isReversed = delta.value < 0 !== Boolean(outcome);
    // The ratio of the two means, above the least that anyone gets.
    const [low, high] = [delta.low, delta.high].map((end) =>
      1 + divide(end, referenceMean - least)
    );
    return [group, {
      kind: "impact",
      metric: "delta",
      verdict: verdict({ value: NaN, low, high }, comparison.state.tolerance),
      ...isReversed ? sidesOf(comparison, reference, group) : sidesOf(comparison, group, reference),
      value: isReversed ? referenceMean : mean,
      base: isReversed ? mean : referenceMean,
      sureGap: divide(Math.max(delta.low, -delta.high), most - least),
      excess: NaN,
    }];
  });
}
