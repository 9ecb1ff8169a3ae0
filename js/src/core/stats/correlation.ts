/**
 * How two figures move together when their people share clusters.
 *
 * Each interval and test of a gap takes the correlation of its two sides: zero without clusters.
 */

import { DOUBT } from "@python/core/stats/correlation.ts";
import { clamp, sum } from "../arrays.ts";

/** A figure's `batchPulls`. Without clusters there are none. */
export interface Pulled {
  pulls?: number[];
}

/** It is zero where either figure does not vary. */
export function correlationOf({ pulls: own = [] }: Pulled, { pulls: base = [] }: Pulled): number {
  const products = own.map((pull, batch) => pull * (base[batch] ?? 0));
  const covariance = sum(products);
  if (!covariance) return 0;
  const variances = sumOfSquares(own) * sumOfSquares(base);
  const correlation = clamp(covariance / Math.sqrt(variances), -1, 1);
  if (correlation < 0) return correlation;
  // A positive correlation narrows an interval, so it is doubted.
  const doubted = Math.min(DOUBT * sumOfSquares(products) / covariance ** 2, 1);
  return (1 - doubted) * correlation;
}

/** The standard error of a difference, from those of its two sides. Margins add alike. */
export const errorOfGap = (own: number, base: number, correlation: number): number =>
  Math.sqrt(Math.max(own ** 2 + base ** 2 - 2 * correlation * own * base, 0));

const sumOfSquares = (values: number[]): number => sum(values.map((value) => value ** 2));
