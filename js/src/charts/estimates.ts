/** Figures of estimates with their intervals: a row for each, or side by side within strata. */

import { RATIO_TICKS, ROW_HEIGHT, STRATA_LABEL } from "@python/charts/estimates.ts";
import { MANY_TICKS, PLAIN_TICKS } from "@python/charts/figure.ts";
import type { Estimate } from "../core/stats/intervals.ts";
import { type Format, withInterval } from "../text/numbers.ts";
import { fill } from "../text/sentences.ts";
import { type Axis, axis, type Figure, figure, fitted, type Series } from "./figure.ts";

export interface EstimateRow {
  label: string;
  series: Series;
  estimate: Estimate;
  /** Shown after the figures. */
  remark?: string;
}

/** An axis for some estimates, and for any other values that must be in sight. */
export const fittedTo = (given: Axis, found: Estimate[], others: number[] = []): Axis =>
  fitted(
    given,
    [...found.map(({ value }) => value), ...others],
    found.flatMap(({ low, high }) => [low, high]),
  );

/** `centre` is the value that means "no gap". A value beyond the axis sits at its edge. */
export function estimates(
  rows: EstimateRow[],
  across: Axis,
  format: Format,
  centre?: number,
  band?: [number, number],
): Figure {
  const x = across.values === RATIO_TICKS
    ? across
    : fittedTo(across, rows.map(({ estimate }) => estimate), band);
  const [first, last] = x.domain;
  const marks = rows.map(({ label, series, estimate, remark = "" }) => {
    const { value, low, high } = estimate;
    const arrow = value < first ? "← " : value > last ? "→ " : "";
    const text = `${arrow}${withInterval(estimate, format)} ${remark}`.trim();
    const ends = { value, low, high: high === Infinity ? last : high };
    return { label, group: series.label, rank: series.rank, ...ends, text };
  });
  return figure({
    family: x.values === RATIO_TICKS ? "ratios" : "estimates",
    label: x.title,
    series: [...new Map(rows.map(({ series }) => [series.label, series])).values()],
    x,
    y: axis("", rows.map(({ label }) => label)),
    data: {
      rows: marks,
      rules: centre === undefined ? [] : [{ x: centre }],
      band: band ? [{ low: band[0], high: band[1] }] : [],
    },
    height: ROW_HEIGHT * Math.max(rows.length, 1),
    has_key: false,
  });
}

export const ratioAxis = (title: string): Axis => ({
  ...axis(title, [RATIO_TICKS[0], RATIO_TICKS[RATIO_TICKS.length - 1]], PLAIN_TICKS),
  values: RATIO_TICKS,
  tick_count: MANY_TICKS,
});

/** `strata` holds each stratum's label, and an estimate for each of the series. */
export function byStratum(
  covariate: string,
  strata: [string, Estimate[]][],
  series: Series[],
  up: Axis,
  format: Format,
  has_key = true,
): Figure {
  const rows = strata.flatMap(([label, found]) =>
    series.map(({ label: group }, position) => {
      const tip = `${group}, ${label}: ${withInterval(found[position], format)}`;
      return { label, group, ...found[position], tip };
    })
  );
  const y = fittedTo(up, rows);
  const label = fill(STRATA_LABEL, { title: y.title, covariate });
  const x = axis(covariate, strata.map(([stratum]) => stratum));
  return figure({ family: "strata", label, series, x, y, data: { rows }, has_key });
}
