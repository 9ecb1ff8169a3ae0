/** Small arithmetic that every module needs. */

import { NOISE } from "@python/core/arrays.ts";

/** A figure with nothing to divide by is undefined, and never infinite. */
export const divide = (top: number, bottom: number): number => bottom === 0 ? NaN : top / bottom;
export const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);
export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
export const clamp = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high);

/** The largest of the finite values, or `least` if that is larger. */
export const largest = (values: readonly number[], least = -Infinity): number =>
  values.reduce((best, value) => Number.isFinite(value) && value > best ? value : best, least);

/** The position of the first smallest value, or -1 when all are NaN. Rounding breaks no tie. */
export function argMin(values: readonly number[]): number {
  let best = -1;
  values.forEach((value, index) => {
    if (!Number.isNaN(value) && (best < 0 || value < values[best] - NOISE)) best = index;
  });
  return best;
}

/** How many of the ascending values are at most `value`. */
export function countUpTo(values: readonly number[], value: number): number {
  let low = 0;
  let high = values.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The height at `x` of the line through some points, and the nearer end's beyond them. */
export function interpolate(x: number, xs: readonly number[], ys: ArrayLike<number>): number {
  const after = countUpTo(xs, x);
  if (after === 0) return ys[0];
  if (after === xs.length) return ys[after - 1];
  const slope = (ys[after] - ys[after - 1]) / (xs[after] - xs[after - 1]);
  return ys[after - 1] + slope * (x - xs[after - 1]);
}

/** Every choice of so many of the items, in their order. */
export function combinations<T>(items: readonly T[], size: number): T[][] {
  if (!size) return [[]];
  return items.flatMap((item, at) =>
    combinations(items.slice(at + 1), size - 1).map((rest) => [item, ...rest])
  );
}

/** An order for sorting lists: by their first figures, then by their second, and so on. */
export function compareInTurn(first: readonly number[], second: readonly number[]): number {
  for (let at = 0; at < first.length; at++) {
    if (first[at] < second[at]) return -1;
    if (first[at] > second[at]) return 1;
  }
  return 0;
}

/**
 * Sorted by the figures of each item's key in turn, with false before true. Figures are compared
 * to nine decimals, so that rounding cannot give the two languages different orders.
 */
export function sortedBy<T>(items: readonly T[], key: (item: T) => (number | boolean)[]): T[] {
  const rounded = (figure: number | boolean) => Math.round(Number(figure) * 1e9);
  const keyed = items.map((item) => ({ item, figures: key(item).map(rounded) }));
  keyed.sort((a, b) => compareInTurn(a.figures, b.figures));
  return keyed.map(({ item }) => item);
}

/** The distinct values of all the lists, ascending. */
export const union = (...lists: (readonly number[])[]): number[] =>
  [...new Set(lists.flat())].sort((a, b) => a - b);

/** The closest of the ascending values; of two that are equally close, the lower. */
export function nearest(values: readonly number[], value: number): number {
  const above = Math.min(countUpTo(values, value), values.length - 1);
  const below = Math.max(above - 1, 0);
  return value - values[below] <= values[above] - value ? values[below] : values[above];
}

/** At most `most` evenly spaced entries, both ends among them. */
export function thin<T>(values: readonly T[], most: number): readonly T[] {
  if (values.length <= most) return values;
  return range(most).map((index) => values[Math.floor(index * (values.length - 1) / (most - 1))]);
}

/** Look a key up, making and keeping the value if it is new. Beyond `most`, the oldest goes. */
export function remember<K, V>(cache: Map<K, V>, key: K, make: () => V, most = Infinity): V {
  if (!cache.has(key)) {
    if (cache.size >= most) cache.delete(cache.keys().next().value as K);
    cache.set(key, make());
  }
  return cache.get(key) as V;
}
