/** Intervals for proportions. */

import { divide } from "../arrays.ts";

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

export function newcombe(own: Proportion, base: Proportion, z: number): Estimate {
  const [a, b, value] = [wilson(own, z), wilson(base, z), own.p - base.p];
  return {
    value,
    low: value - Math.hypot(own.p - a.low, b.high - base.p),
    high: value + Math.hypot(a.high - own.p, base.p - b.low),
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
