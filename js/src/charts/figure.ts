/** What one chart shows, as plain data. Python builds the same for `.chart()`. */

import type { Family } from "@python/charts.ts";
import {
  LABEL_STEP,
  PERCENT_TICKS,
  PLAIN_TICKS,
  USUAL_HEIGHT,
  USUAL_TICK_COUNT,
} from "@python/charts/figure.ts";
import { UNBOUNDED } from "@python/core/metrics.ts";
import type { Metric } from "@python/types.ts";
import { sortedBy } from "../core/arrays.ts";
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

/** A metric with units of its own gets an axis around zero and its values, in round steps. */
export function fitted(given: Axis, values: () => number[]): Axis {
  if (given.domain[1] !== UNBOUNDED[1]) return given;
  const finite = [0, ...values().filter(Number.isFinite)];
  const [least, most] = [Math.min(...finite), Math.max(...finite)];
  const step = 10 ** Math.floor(Math.log10(most - least || 1) + 1e-9) / 2;
  const ends = [Math.floor(least / step + 1e-9), Math.floor(most / step + 1e-9) + 1];
  return { ...given, domain: ends.map((end) => end * step) };
}

export function scoreAxis({ scale: { stops }, bandNames }: Comparison, title: string): Axis {
  const key = bandNames.map((name, place) => `${place + 1} ${name}`).join(", ");
  return axis(key ? `${title}: ${key}` : title, [stops[0], stops[stops.length - 1]], PLAIN_TICKS);
}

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
