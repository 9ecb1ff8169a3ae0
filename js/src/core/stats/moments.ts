/** Means and variances, and how those of several sets of people combine. */

import { sum } from "../arrays.ts";

export interface Moments {
  mean: number;
  /** The population variance: squared distances are divided by the total weight. */
  variance: number;
}

/** The moments of several sets taken together: the variance within them, plus that between. */
export function poolMoments(parts: readonly (Moments & { weight: number })[]): Moments {
  const present = parts.filter((part) => part.weight > 0);
  if (!present.length) return { mean: NaN, variance: NaN };
  const average = (of: (part: Moments) => number) =>
    sum(present.map((part) => part.weight * of(part))) / sum(present.map((part) => part.weight));
  // Measured from one of the means, so that equal means add exactly nothing to the variance.
  const origin = present[0].mean;
  const mean = origin + average((part) => part.mean - origin);
  return { mean, variance: average((part) => part.variance + (part.mean - mean) ** 2) };
}
