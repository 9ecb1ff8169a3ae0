/** Two-sided tests. */

import type { Proportion } from "./intervals.ts";
import { largest, range, sum } from "../arrays.ts";
import { normalP } from "./special.ts";

export function proportionsP(own: Proportion, base: Proportion, weighted: boolean): number {
  if (Number.isNaN(own.p + base.p)) return NaN;
  if (weighted) return scoreP(own, base);
  const [count, size, refCount, refSize] = [own.p * own.n, own.n, base.p * base.n, base.n]
    .map(Math.round);
  return fisherP(count, size, refCount, refSize);
}

export function scoreP(own: Proportion, base: Proportion): number {
  const pooled = (own.p * own.n + base.p * base.n) / (own.n + base.n);
  const variance = pooled * (1 - pooled) * (1 / own.n + 1 / base.n);
  return variance > 0 ? normalP((own.p - base.p) / Math.sqrt(variance)) : 1;
}

export function fisherP(count: number, size: number, refCount: number, refSize: number): number {
  const [events, total] = [count + refCount, size + refSize];
  const mean = size * events / total;
  const spread = Math.sqrt(mean * (1 - events / total) * refSize / total);
  const reach = Math.min(40 * spread, Math.abs(count - mean) + 12 * spread) + 200;
  const first = Math.max(0, events - refSize, Math.floor(mean - reach));
  const last = Math.min(size, events, Math.ceil(mean + reach));
  if (count < first || count > last) return 0;
  const logs = [0];
  for (let k = first; k < last; k++) {
    const step = (size - k) * (events - k) / ((k + 1) * (refSize - events + k + 1));
    logs.push(logs[k - first] + Math.log(step));
  }
  const top = largest(logs);
  const chance = (kept: number[]) => sum(kept.map((log) => Math.exp(log - top)));
  return Math.min(
    1,
    chance(logs.filter((log) => log <= logs[count - first] + 1e-7)) / chance(logs),
  );
}

export function holm(pValues: number[]): number[] {
  const order = range(pValues.length).filter((index) => !Number.isNaN(pValues[index]))
    .sort((a, b) => pValues[a] - pValues[b]);
  const adjusted = pValues.map(() => NaN);
  let running = 0;
  order.forEach((index, rank) => {
    running = Math.max(running, pValues[index] * (order.length - rank));
    adjusted[index] = Math.min(running, 1);
  });
  return adjusted;
}
