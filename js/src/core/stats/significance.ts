/** Two-sided tests. */

import { largest, range, sum } from "../arrays.ts";
import type { Proportion } from "./intervals.ts";
import { normalP } from "./special.ts";
import { correlationOf, errorOfGap } from "./correlation.ts";

/** Two tables whose log chances differ by less than this are equally likely. */
const ROUNDING_IN_LOGS = 1e-7;

/** Fisher's exact test, or the score test where weights or clusters leave no whole counts. */
export function proportionsP(own: Proportion, base: Proportion, weighted: boolean): number {
  if (Number.isNaN(own.p) || Number.isNaN(base.p)) return NaN;
  if (weighted) return scoreP(own, base);
  const { round } = Math;
  return fisherP(round(own.p * own.n), round(own.n), round(base.p * base.n), round(base.n));
}

/** The z test of two proportions, with the variance that they would have if they were equal. */
export function scoreP(own: Proportion, base: Proportion): number {
  const pooled = (own.p * own.n + base.p * base.n) / (own.n + base.n);
  const variance = pooled * (1 - pooled);
  if (!(variance > 0)) return 1;
  const errorOf = ({ n }: Proportion) => Math.sqrt(variance / n);
  const error = errorOfGap(errorOf(own), errorOf(base), correlationOf(own, base));
  return normalP((own.p - base.p) / error);
}

/** Given the table's margins, the chance of a count that is no more likely than the one seen. */
export function fisherP(count: number, size: number, refCount: number, refSize: number): number {
  const events = count + refCount;
  const total = size + refSize;
  const mean = size * events / total;
  const deviation = Math.sqrt(mean * (1 - events / total) * refSize / total);
  // Only counts near the mean are summed. Chances underflow beyond 40 deviations, and add nothing
  // to the tail from 12 beyond the count. The 200 more are for small tables, which are skewed.
  const reach = Math.min(40 * deviation, Math.abs(count - mean) + 12 * deviation) + 200;
  const first = Math.max(0, events - refSize, Math.floor(mean - reach));
  const last = Math.min(size, events, Math.ceil(mean + reach));
  if (count < first || count > last) return 0;

  // The log of each count's hypergeometric chance, relative to that of the first.
  const logs = [0];
  for (let k = first; k < last; k++) {
    const nextOverThis = (size - k) * (events - k) / ((k + 1) * (refSize - events + k + 1));
    logs.push(logs[k - first] + Math.log(nextOverThis));
  }
  const likeliest = largest(logs);
  const totalChance = (some: number[]) => sum(some.map((log) => Math.exp(log - likeliest)));
  const noLikelier = logs.filter((log) => log <= logs[count - first] + ROUNDING_IN_LOGS);
  return Math.min(1, totalChance(noLikelier) / totalChance(logs));
}

/** Holm's adjustment. A NaN is not a test, and stays NaN. */
export function holm(pValues: number[]): number[] {
  const tested = range(pValues.length).filter((index) => !Number.isNaN(pValues[index]));
  const smallestFirst = tested.toSorted((a, b) => pValues[a] - pValues[b]);
  const adjusted = pValues.map(() => NaN);
  let largestSoFar = 0;
  smallestFirst.forEach((index, rank) => {
    largestSoFar = Math.max(largestSoFar, pValues[index] * (tested.length - rank));
    adjusted[index] = Math.min(largestSoFar, 1);
  });
  return adjusted;
}
