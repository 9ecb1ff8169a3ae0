/**
 * A claim, with all the figures that it rests on, and how one is made from two rates.
 *
 * Whatever shows a claim takes its figures from here, and works out none of its own.
 */

import { MARGINS } from "@python/core/metrics.ts";
import { SEVERITY } from "@python/core/results/findings/claim.ts";
import type { TIERS } from "@python/core/results/findings/order.ts";
import type { Metric, WrittenClaim } from "@python/types.ts";
import { divide } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import { addCells, type Counts } from "../../counts/cells.ts";
import { proportion } from "../../metrics.ts";
import {
  clopperPearson,
  differenceOf,
  type Estimate,
  type Interval,
  katz,
  ratioOf,
  type Verdict,
  verdict,
} from "../../stats/intervals.ts";
import type { Conditions } from "./conditions.ts";
import { correlationOf, type Pulled } from "../../stats/correlation.ts";

/**
 * "gap" for the error that hurts the person, and "adverse_impact" for the share selected.
 * "criterion" for the paper's other measures, and "impact" for the penalty that people get.
 * "subgroup" for people in several levels at once. The others are of claims that only Python has.
 */
export type ClaimKind = keyof typeof TIERS;

/** The measure for one side of a claim, and its interval. */
export interface Side extends Estimate {
  /**
   * For a rate, the people whom it counts, and otherwise NaN. Like the next two it ignores weights,
   * so with weights `value` is not `count / outOf`.
   */
  count: number;
  /** The people whom the measure is taken among, such as those without the outcome. */
  outOf: number;
  /** Everyone on this side. */
  people: number;
  /** The share of them who have the outcome. It means nothing in an audit that has none. */
  outcomeRate: number;
}

/**
 * That some people are worse off than some others, on one measure.
 *
 * Its intervals and its `verdict` are at the level that allows for the whole search.
 */
export interface Claim {
  kind: ClaimKind;
  /** A rate, or "calibration" or "delta". */
  metric: string;
  /**
   * True if a claim on selection is about the share who are not flagged, since that ratio decided
   * its verdict. All its figures are then of that share.
   */
  isSpared: boolean;
  /** The side that is worse off in the sample, such as (race is Black, sex is female). */
  who: Conditions;
  /** The other side. For a subgroup it is undefined, which means everyone else. */
  against?: Conditions;
  /** The figures of `who`. For calibration, their outcome rate. */
  own: Side;
  /**
   * The figures of `against`. For calibration, what the outcome rate of `who` would be if at each
   * score they had the outcome as often as `against`.
   */
  other: Side;
  /** `own` less `other`. */
  gap: Estimate;
  /**
   * `own` over `other`. For calibration it is the ratio at equal scores, and for Δ the ratio of the
   * amounts above the least that anyone gets.
   */
  ratio: Estimate;
  /** True where it is not known whether more is good. `who` then only differs from `against`. */
  lacksDirection?: boolean;
  /** For a claim that only Python has: all that is shown of it. Its figures only rank it. */
  written?: WrittenClaim;
  /**
   * Where the ratio's interval lies against the tolerated range, by default 0.8 to 1.25. It is
   * either `verdictAlone` or "inconclusive".
   */
  verdict: Verdict;
  /** With no allowance for the search, as `disparities()` or `criteria()` would give it. */
  verdictAlone: Verdict;
  /** How far the gap's interval stays from zero, where 0.1 is ten points. Claims rank by it. */
  sureGap: number;
  /** How two rates move together, which they do only where the sides share clusters. */
  correlation?: number;
}

/** Whether the two sides differ by more than chance explains. */
export function isReal({ metric, ratio, sureGap }: Claim): boolean {
  // Calibration's ratio is a sharper test than its gap.
  return metric === "calibration" ? ratio.low > 1 || ratio.high < 1 : sureGap > 0;
}

/** For a share: how many of `who` would fare differently at the other side's. */
export const excess = ({ gap, own }: Claim): number => Math.abs(gap.value) * own.outOf;

/** A rate, with the effective size that it rests on. */
export interface Rate extends Pulled, Side {
  size: number;
}

/** A comparison of two rates. */
interface Pair extends Pick<Claim, "kind" | "metric" | "who" | "against"> {
  own: Rate;
  other: Rate;
}

/** With Clopper and Pearson's exact limits, which hold at a very high confidence. */
export function rateOf(metric: Metric, counts: Counts, z: number): Rate {
  const rate = proportion(metric, counts);
  return {
    ...clopperPearson(rate, z),
    count: addCells(counts.people, metric.numerator),
    outOf: addCells(counts.people, metric.denominator),
    people: addCells(counts.people),
    outcomeRate: divide(
      addCells(counts.weight, MARGINS.positive),
      addCells(counts.weight, [...MARGINS.positive, ...MARGINS.negative]),
    ),
    size: rate.n,
    pulls: rate.pulls,
  };
}

/** The share whom a rate does not count. */
const opposite = (rate: Rate): Rate => ({
  ...rate,
  value: 1 - rate.value,
  low: 1 - rate.high,
  high: 1 - rate.low,
  count: rate.outOf - rate.count,
  pulls: rate.pulls?.map((pull) => -pull),
});

export function rateClaim(comparison: Comparison, pair: Pair): Claim {
  const claim = asGiven(comparison, pair);
  if (pair.metric !== "selection_rate" || comparison.state.favorable) return claim;
  // Statistical parity judges the share flagged, and adverse impact the share spared. Either ratio
  // can fail where the other passes, so the claim is about the one with the worse verdict.
  const opposites = { ...pair, own: opposite(pair.own), other: opposite(pair.other) };
  const spared = asGiven(comparison, opposites);
  return SEVERITY[spared.verdict] > SEVERITY[claim.verdict] ? { ...spared, isSpared: true } : claim;
}

/** A claim on the two rates as they are given, never on their opposites. */
export function asGiven({ state: { tolerance }, z }: Comparison, pair: Pair): Claim {
  const { own, other } = pair;
  const correlation = correlationOf(own, other);
  const gap = differenceOf(own, other, correlation);
  const ratio = ratioOf(own, other, correlation);
  const asProportion = ({ value, size, pulls }: Rate) => ({ p: value, n: size, pulls });
  const ratioAlone = katz(asProportion(own), asProportion(other), z);
  const verdictAlone = verdict(ratioAlone, tolerance);
  return {
    ...pair,
    isSpared: false,
    gap,
    ratio,
    verdict: noSurer(verdict(ratio, tolerance), verdictAlone),
    verdictAlone,
    sureGap: distanceFromZero(gap),
    correlation,
  };
}

/**
 * Allowing for a search can make a verdict less sure, and never more.
 *
 * A wider interval is not enough to ensure it. The two use different methods for a rate, and at a
 * stricter level calibration's test for a ratio that changes along the score sees less.
 */
export const noSurer = (searched: Verdict, alone: Verdict): Verdict =>
  searched === alone ? searched : "inconclusive";

/** How far an interval stays from zero. It is negative if the interval holds zero. */
export const distanceFromZero = ({ low, high }: Interval): number => Math.max(low, -high);
