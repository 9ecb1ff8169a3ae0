/** What one chart shows, as plain data. Python builds the same for `.chart()`. */

import type { Family } from "@python/charts.ts";
import {
  BY_PERCENTILE,
  HIGH_RATE,
  INTERVAL_REACH,
  LABEL_STEP,
  MANY_TICKS,
  PERCENT_TICKS,
  PLAIN_TICKS,
  USUAL_HEIGHT,
  USUAL_TICK_COUNT,
} from "@python/charts/figure.ts";
import { NOISE } from "@python/core/arrays.ts";
import type { Metric, Scale } from "@python/types.ts";
import { clamp, interpolate, sortedBy } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";

/** Anything that is drawn in a group's colours. */
export interface Series {
  label: string;
  rank: number;
}

export interface Axis<Domain = readonly number[]> {
  title: string;
  domain: Domain;
  format: string;
  values: readonly number[] | null;
  tick_count: number;
}

export interface Figure {
  family: Family;
  label: string;
  series: Series[];
  x: Axis<readonly (number | string)[]>;
  y: Axis<readonly (number | string)[]>;
  /** A data set is sent to Vega again only when it is a new array. */
  data: Record<string, readonly object[]>;
  height: number;
  has_key: boolean;
}

export const figure = (
  parts: Omit<Figure, "height" | "has_key"> & Partial<Figure>,
): Figure => ({ height: USUAL_HEIGHT, has_key: true, ...parts });

export const axis = <Domain extends readonly (number | string)[]>(
  title: string,
  domain: Domain,
  format: string = PERCENT_TICKS,
): Axis<Domain> => ({ title, domain, format, values: null, tick_count: USUAL_TICK_COUNT });

export const metricAxis = ({ title, domain, is_rate }: Metric): Axis =>
  axis(title, domain, is_rate ? PERCENT_TICKS : PLAIN_TICKS);

/**
 * The part of an axis that the values and their intervals' `ends` need, in round steps.
 *
 * It is anchored at zero, so that twice the rate looks like twice. Rates near 100% are anchored
 * there. One small group's wide interval runs off the axis, so as not to flatten the rest.
 */
export function fitted(
  given: Axis,
  values: number[],
  ends: number[] = [],
  isAnchored = true,
): Axis {
  const drawn = values.filter(Number.isFinite);
  if (!drawn.length) drawn.push(0, 1);
  if (isAnchored) {
    const isHigh = given.format === PERCENT_TICKS && Math.min(...drawn) > HIGH_RATE;
    drawn.push(isHigh ? 1 : 0);
  }
  let [low, high] = [Math.min(...drawn), Math.max(...drawn)];
  const spare = (INTERVAL_REACH - 1) * (high - low) || Infinity;
  drawn.push(...ends.filter(Number.isFinite).map((end) => clamp(end, low - spare, high + spare)));
  [low, high] = [Math.min(...drawn), Math.max(...drawn)];
  // Values that differ only by rounding would get an axis of noise.
  const width = high - low > NOISE ? high - low : 1;
  const step = 10 ** Math.floor(Math.log10(width) + 1e-9) / 2;
  const [first, last] = [Math.floor(low / step + 1e-9), Math.floor(high / step + 1e-9) + 1];
  const [least, most] = given.domain;
  const end = Math.min(last * step, most);
  return { ...given, domain: [Math.max(Math.min(first * step, end - step), least), end] };
}

export function scoreAxis({ scale, bandNames }: Comparison, title: string): Axis {
  const { stops, percentile_axis: skewed } = scale;
  if (skewed) {
    const plain = axis(`${title}, ${BY_PERCENTILE}`, skewed.edges, PLAIN_TICKS);
    return { ...plain, values: skewed.ticks, tick_count: MANY_TICKS };
  }
  const key = [...bandNames].map(([score, name]) => `${score} ${name}`).join(", ");
  return axis(key ? `${title}: ${key}` : title, [stops[0], stops[stops.length - 1]], PLAIN_TICKS);
}

/** The stops between which a histogram counts. */
export const barEdges = (scale: Scale): number[] => scale.percentile_axis?.edges ?? scale.bars;

const evenly = (domain: readonly number[]) => domain.map((_, at) => at / (domain.length - 1));

/** How far along an axis a value lies, from 0 to 1. */
export const shareAlong = (domain: readonly number[], value: number): number =>
  interpolate(value, domain, evenly(domain));

/** The value that lies so far along an axis. */
export const valueAlong = (domain: readonly number[], share: number): number =>
  interpolate(share, evenly(domain), domain);

export function cutoffRules(comparison: Comparison, groups: Group[]): { x: number }[] {
  const cutoffs = comparison.about.decided ? [] : groups.map((group) => comparison.cutoff(group));
  return [...new Set(cutoffs)].map((x) => ({ x }));
}

/** One series' points, in the order in which they are joined. */
export const line = <Point extends object>(group: string, points: Point[]) =>
  points.map((point, order) => ({ group, order, ...point }));

/** Each group's name above its point, on the side with more room, and moved apart. */
export function directLabels(
  points: { group: string; x: number; y: number }[],
  across: Axis,
  up: Axis,
) {
  const [[left, right], [bottom, top]] = [across.domain, up.domain];
  const step = LABEL_STEP * (top - bottom);
  const drawn = sortedBy(points.filter(({ x, y }) => Number.isFinite(x + y)), ({ y }) => [y]);
  let below = -Infinity;
  return drawn.map(({ group, x, y }, place) => {
    below = Math.min(
      Math.max(y + 0.7 * step, below + step),
      top - step * (drawn.length - place - 0.5),
    );
    const along = (x - left) / (right - left);
    return {
      group,
      x,
      y: below,
      align: along <= 0.5 ? "left" : "right",
      room: Math.max(along, 1 - along),
    };
  });
}
