/** Intervals for proportions. */

import { divide } from "../arrays.ts";
import { betaQuantile, normalP } from "./special.ts";

/** A rate, and the effective number of people that it rests on. */
export interface Proportion {
  p: number;
  n: number;
}
export interface Estimate {
  value: number;
  low: number;
  high: number;
}
export type Verdict = "within" | "outside" | "inconclusive";

export const bare = (value: number): Estimate => ({ value, low: NaN, high: NaN });

export function wilson({ p, n }: Proportion, z: number): Estimate {
  const shrink = divide(z * z, n);
  const centre = (p + shrink / 2) / (1 + shrink);
  const half = Math.sqrt(shrink * (p * (1 - p) + shrink / 4)) / (1 + shrink);
  return { value: p, low: p === 0 ? 0 : centre - half, high: p === 1 ? 1 : centre + half };
}

/** The level that each of several intervals needs, for all to hold at once (Bonferroni). */
export const sharedConfidence = (confidence: number, comparisons: number): number =>
  1 - (1 - confidence) / Math.max(comparisons, 1);

export function clopperPearson({ p, n }: Proportion, z: number): Estimate {
  if (Number.isNaN(p)) return bare(p);
  const [tail, hits, misses] = [normalP(z) / 2, p * n, (1 - p) * n];
  return {
    value: p,
    low: p === 0 ? 0 : betaQuantile(tail, hits, misses + 1),
    high: p === 1 ? 1 : 1 - betaQuantile(tail, misses, hits + 1),
  };
}

export const newcombe = (own: Proportion, base: Proportion, z: number): Estimate =>
  differenceOf(wilson(own, z), wilson(base, z));

/** From the intervals of two independent figures (the method known as MOVER). */
export function differenceOf(own: Estimate, base: Estimate): Estimate {
  const value = own.value - base.value;
  return {
    value,
    low: value - Math.hypot(own.value - own.low, base.high - base.value),
    high: value + Math.hypot(own.high - own.value, base.value - base.low),
  };
}

/** Every r for which `own - r * base` could be zero by `differenceOf`. */
export function ratioOf(own: Estimate, base: Estimate): Estimate {
  const least = (value: number, low: number) => {
    if (Number.isNaN(low + base.low) || base.low < 0) return NaN;
    const reach = low > 0 ? base.high - base.value : base.value - base.low;
    const [top, bottom] = [low * (2 * value - low), base.value ** 2 - reach ** 2];
    const product = value * base.value;
    const root = Math.sqrt(Math.max(product ** 2 - top * bottom, 0));
    if (low >= 0) return low && top / (product + root);
    return base.low > 0 ? (product - root) / bottom : -Infinity;
  };
  return {
    value: divide(own.value, base.value),
    low: least(own.value, own.low),
    high: 0 - least(-own.value, -own.high),
  };
}

export function katz(own: Proportion, base: Proportion, z: number): Estimate {
  const half = [own.p, base.p].some((p) => p === 0 || p === 1) ? 0.5 : 0;
  const [count, size] = [own.p * own.n + half, own.n + 2 * half];
  const [refCount, refSize] = [base.p * base.n + half, base.n + 2 * half];
  const centre = count / size / (refCount / refSize);
  const spread = Math.exp(z * Math.sqrt(1 / count - 1 / size + 1 / refCount - 1 / refSize));
  return {
    value: divide(own.p, base.p),
    low: Math.min(centre / spread, own.p / base.p),
    high: Math.max(centre * spread, own.p / base.p),
  };
}

export function verdict({ low, high }: Estimate, tolerance: number): Verdict {
  if (low >= tolerance && high <= 1 / tolerance) return "within";
  return high < tolerance || low > 1 / tolerance ? "outside" : "inconclusive";
}

/** Outside if any is, and within only if all are. */
export const worstVerdict = (verdicts: Verdict[]): Verdict =>
  verdicts.find((each) => each === "outside") ?? verdicts.find((each) => each !== "within") ??
    "within";
