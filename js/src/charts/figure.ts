/** What one chart shows, as plain data. Python builds the same for `.chart()`. */

import type { Family } from "@python/charts.ts";
import {
  PERCENT_TICKS,
  PLAIN_TICKS,
  USUAL_HEIGHT,
  USUAL_TICK_COUNT,
} from "@python/charts/figure.ts";
import type { Metric } from "@python/types.ts";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import { type Format, percent, thousandths } from "../text/numbers.ts";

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

export const metricFormat = (metric: Metric): Format => metric.is_rate ? percent : thousandths;

export const scoreAxis = ({ scale: { stops } }: Comparison, title: string): Axis =>
  axis(title, [stops[0], stops[stops.length - 1]], PLAIN_TICKS);

export function cutoffRules(comparison: Comparison, groups: Group[]): { x: number }[] {
  const cutoffs = comparison.about.decided ? [] : groups.map((group) => comparison.cutoff(group));
  return [...new Set(cutoffs)].map((x) => ({ x }));
}

/** One series' points, in the order in which they are joined. */
export const line = <Point extends object>(group: string, points: Point[]) =>
  points.map((point, order) => ({ group, order, ...point }));
