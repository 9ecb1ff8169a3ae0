/** Small arithmetic that every module needs. */

export const divide = (top: number, bottom: number): number => bottom === 0 ? NaN : top / bottom;
export const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);
export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
export const clamp = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high);

/** The largest of the finite values, or `least` if that is larger. */
export const largest = (values: readonly number[], least = -Infinity): number =>
  values.reduce((best, value) => Number.isFinite(value) && value > best ? value : best, least);

/** The position of the first smallest value, or -1 when all are NaN. */
export function argMin(values: readonly number[]): number {
  let best = -1;
  values.forEach((value, index) => {
    if (!Number.isNaN(value) && (best < 0 || value < values[best] - 1e-12)) best = index;
  });
  return best;
}

/** How many of the ascending values are at most `value`. */
export function countUpTo(values: readonly number[], value: number): number {
  let [low, high] = [0, values.length];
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
  if (after === 0 || after === xs.length) return ys[Math.max(after - 1, 0)];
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

/** Sorted by the first figure of each key, then by the second. Rounding noise makes no order. */
export function sortedBy<T>(items: readonly T[], key: (item: T) => (number | boolean)[]): T[] {
  return items.map((item) => ({
    item,
    figures: key(item).map((figure) => Math.round(+figure * 1e9)),
  }))
    .sort((a, b) => a.figures.map((figure, at) => figure - b.figures[at]).find(Boolean) ?? 0)
    .map(({ item }) => item);
}

export const union = (...lists: (readonly number[])[]): number[] =>
  [...new Set(lists.flat())].sort((a, b) => a - b);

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

export interface Moments {
  mean: number;
  variance: number;
}

/** The mean and population variance of several parts taken together. */
export function poolMoments(parts: readonly (Moments & { weight: number })[]): Moments {
  const present = parts.filter((part) => part.weight > 0);
  if (!present.length) return { mean: NaN, variance: NaN };
  const average = (of: (part: Moments) => number) =>
    sum(present.map((part) => part.weight * of(part))) / sum(present.map((part) => part.weight));
  const mean = present[0].mean + average((part) => part.mean - present[0].mean);
  return { mean, variance: average((part) => part.variance + (part.mean - mean) ** 2) };
}

/** Look a key up, making and keeping the value if it is new. Old entries go past `most`. */
export function remember<K, V>(cache: Map<K, V>, key: K, make: () => V, most = Infinity): V {
  if (!cache.has(key)) {
    if (cache.size >= most) cache.delete(cache.keys().next().value as K);
    cache.set(key, make());
  }
  return cache.get(key) as V;
}
