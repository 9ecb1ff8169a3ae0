/** Intervals for proportions, their differences and their ratios, and the verdict they support. */

import { divide } from "../arrays.ts";
import { betaQuantile, normalP } from "./special.ts";
import { correlationOf, errorOfGap, type Pulled } from "./correlation.ts";

/** A rate, and the effective number of people that it rests on. */
export interface Proportion extends Pulled {
  p: number;
  n: number;
}
export interface Interval {
  low: number;
  high: number;
}
export interface Estimate extends Interval {
  value: number;
}
export type Verdict = "within" | "outside" | "inconclusive";

/** A value with no interval. */
export const bare = (value: number): Estimate => ({ value, low: NaN, high: NaN });

/** A little above this, the exponential overflows. */
const LARGEST_EXPONENT = 700;

export const safeExp = (exponent: number): number => Math.exp(Math.min(exponent, LARGEST_EXPONENT));

/** The level that each of several intervals needs, for all to hold at once (Bonferroni). */
export const sharedConfidence = (confidence: number, comparisons: number): number =>
  1 - (1 - confidence) / Math.max(comparisons, 1);

/** Wilson's score interval. At a rate of 0 or 1, that end is set, so that rounding cannot move it. */
export function wilson({ p, n }: Proportion, z: number): Estimate {
  const shrink = divide(z * z, n);
  const centre = (p + shrink / 2) / (1 + shrink);
  const half = Math.sqrt(shrink * (p * (1 - p) + shrink / 4)) / (1 + shrink);
  return { value: p, low: p === 0 ? 0 : centre - half, high: p === 1 ? 1 : centre + half };
}

/** Exact limits, which hold far into the tails, where Wilson's do not. */
export function clopperPearson({ p, n }: Proportion, z: number): Estimate {
  if (Number.isNaN(p)) return bare(p);
  const tail = normalP(z) / 2;
  const hits = p * n;
  const misses = (1 - p) * n;
  return {
    value: p,
    low: p === 0 ? 0 : betaQuantile(tail, hits, misses + 1),
    high: p === 1 ? 1 : 1 - betaQuantile(tail, misses, hits + 1),
  };
}

/** Newcombe's interval for a difference of proportions, built from Wilson's for each. */
export const newcombe = (own: Proportion, base: Proportion, z: number): Estimate =>
  differenceOf(wilson(own, z), wilson(base, z), correlationOf(own, base));

/**
 * For `own - base`, from the intervals of two figures (the method known as MOVER).
 *
 * Each figure's margin on the side that matters stands for its standard error, and the two add
 * as standard errors do.
 */
export function differenceOf(own: Estimate, base: Estimate, correlation: number): Estimate {
  const value = own.value - base.value;
  return {
    value,
    low: value - errorOfGap(own.value - own.low, base.high - base.value, correlation),
    high: value + errorOfGap(own.high - own.value, base.value - base.low, correlation),
  };
}

/** Every r for which `own - r * base` could be zero by `differenceOf`, so the two agree. */
export function ratioOf(own: Estimate, base: Estimate, correlation: number): Estimate {
  return {
    value: divide(own.value, base.value),
    low: leastRatio(own.value, own.low, base, correlation),
    // The greatest ratio is the least for the negated figure. Subtracting from 0 avoids a -0.
    high: 0 - leastRatio(-own.value, -own.high, base, -correlation),
  };
}

/**
 * The r at which the lower limit of `value - r * base` is zero. That is the lesser root of
 * value - r * base.value = errorOfGap(value - low, r * margin), or a r² - 2 b r + c = 0.
 */
function leastRatio(value: number, low: number, base: Estimate, correlation: number): number {
  // A base that may be negative leaves even the ratio's sign unknown.
  if (Number.isNaN(low + base.low) || base.low < 0) return NaN;
  if (low === 0) return 0;
  // A positive ratio is least where the base is high, and a negative one where it is low.
  const margin = low > 0 ? base.high - base.value : base.value - base.low;
  const a = base.value ** 2 - margin ** 2;
  const b = value * base.value - correlation * (value - low) * margin;
  const c = low * (2 * value - low);
  const root = Math.sqrt(Math.max(b ** 2 - a * c, 0));
  // This form of the root still holds where `a` is zero.
  if (low > 0) return c / (b + root);
  // A negative figure over a base that could be zero has no bound.
  return base.low > 0 ? (b - root) / a : -Infinity;
}

/**
 * Katz's log interval for a ratio of proportions.
 *
 * An empty cell would make it infinite or falsely narrow, so half a person is then added to all
 * four cells, and the interval is stretched to hold the observed ratio (0 or infinity included).
 */
export function katz(own: Proportion, base: Proportion, z: number): Estimate {
  const hasEmptyCell = [own.p, base.p].some((p) => p === 0 || p === 1);
  const added = hasEmptyCell ? 0.5 : 0;
  const count = own.p * own.n + added;
  const size = own.n + 2 * added;
  const baseCount = base.p * base.n + added;
  const baseSize = base.n + 2 * added;
  const centre = count / size / (baseCount / baseSize);
  const logError = Math.sqrt(1 / count - 1 / size);
  const baseLogError = Math.sqrt(1 / baseCount - 1 / baseSize);
  const factor = Math.exp(z * errorOfGap(logError, baseLogError, correlationOf(own, base)));
  const observed = own.p / base.p;
  return {
    value: divide(own.p, base.p),
    low: Math.min(centre / factor, observed),
    high: Math.max(centre * factor, observed),
  };
}

/** Where a ratio's interval lies against the band from `tolerance` to its reciprocal. */
export function verdict({ low, high }: Interval, tolerance: number): Verdict {
  if (low >= tolerance && high <= 1 / tolerance) return "within";
  return high < tolerance || low > 1 / tolerance ? "outside" : "inconclusive";
}

/** Outside if any is, and within only if all are. */
export function worstVerdict(verdicts: Verdict[]): Verdict {
  if (verdicts.includes("outside")) return "outside";
  return verdicts.includes("inconclusive") ? "inconclusive" : "within";
}
