/** Charts of estimates with intervals, and of curves across the cutoff. */

import type { Comparison } from "../core/comparison.ts";
import { type Format, withInterval } from "../text/numbers.ts";
import type { Estimate } from "../core/stats/intervals.ts";
import { clamp } from "../core/arrays.ts";
import type { Json } from "../core/wire.ts";
import { Chart } from "./chart.tsx";
import type { Series } from "./marks.tsx";

export interface EstimateRow {
  label: string;
  series: Series;
  estimate: Estimate;
  /** Shown after the figures, or in their place if there are none. */
  remark?: string;
}

export interface Axis {
  title: string;
  domain: [number, number];
  format: Format;
  ticks: string;
  isLog?: boolean;
  /** The value that means "no gap", and the band around it. */
  centre?: number;
  band?: [number, number];
}

export const ratioAxis = (title: string, format: Format, band?: [number, number]): Axis => ({
  title,
  domain: [0.125, 8],
  format,
  ticks: ".9~g",
  isLog: true,
  centre: 1,
  band,
});

/** Long names lose their middle, since crossed groups differ at either end. No two become one. */
function shortened(labels: string[]): string[] {
  const short = labels.map((label) =>
    label.length > 26 ? `${label.slice(0, 14)}…${label.slice(-11)}` : label
  );
  return short.map((label, row) => short.indexOf(label) < row ? `${label} (${row + 1})` : label);
}

/** A row per estimate. The axis is fixed, so a value beyond it sits at the edge with an arrow. */
export function EstimatesChart({ rows, axis }: { rows: EstimateRow[]; axis: Axis }) {
  const { title, domain, format, centre, band } = axis;
  const inside = (value: number) => clamp(value, ...domain);
  const labels = shortened(rows.map(({ label }) => label));
  const marks = rows.map(({ label, series, estimate, remark = "" }, row) => {
    const { value, low, high } = estimate;
    const arrow = value < domain[0] ? "← " : value > domain[1] ? "→ " : "";
    const text = `${arrow}${withInterval(estimate, format)} ${remark}`;
    const position = { value: inside(value), low: inside(low), high: inside(high) };
    return { label: labels[row], group: series.label, ...position, text, tip: `${label}: ${text}` };
  });
  const left = 7 * Math.max(...labels.map(({ length }) => length)) + 24;
  return (
    <Chart
      template="intervals"
      label={title}
      series={[...new Map(rows.map(({ series }) => [series.label, series])).values()]}
      left={left}
      right={176}
      blanks={{
        labels,
        label_limit: left - 9,
        height: 27 * rows.length,
        x_title: title,
        x_domain: domain,
        x_format: axis.ticks,
        ...axis.isLog && { x_type: "log", x_ticks: 20, x_values: [0.125, 0.25, 0.5, 1, 2, 4, 8] },
      }}
      data={{
        rows: marks,
        rules: centre === undefined ? [] : [{ x: centre }],
        band: band && !Number.isNaN(band[0])
          ? [{ low: inside(band[0]), high: inside(band[1]) }]
          : [],
      }}
    />
  );
}

/** A horizontal axis that spans a model's cutoffs. */
export const scoreAxis = ({ scale }: Comparison, title: string): Json => ({
  x_title: title,
  x_domain: [scale.stops[0], scale.stops.at(-1)],
  x_format: ".9~g",
});

export const cutoffRules = (comparison: Comparison): { x: number }[] =>
  comparison.about.decided
    ? []
    : [...new Set(comparison.pair.map((group) => comparison.cutoff(group)))].map((x) => ({ x }));

interface StrataProps {
  by: string;
  strata: string[];
  series: Series[];
  title: string;
  domain: [number, number];
  format: Format;
  ticks: string;
  /** By stratum, then by series. */
  estimates: Estimate[][];
}

export function StrataChart(
  { by, strata, series, title, domain, format, ticks, estimates }: StrataProps,
) {
  const rows = strata.flatMap((label, row) =>
    series.map(({ label: group }, column) => {
      const estimate = estimates[row][column];
      return {
        label,
        group,
        ...estimate,
        tip: `${group}, ${label}: ${withInterval(estimate, format)}`,
      };
    })
  );
  return (
    <Chart
      template="strata"
      label={`${title}, by ${by}`}
      series={series}
      blanks={{ labels: strata, x_title: by, y_title: title, y_domain: domain, y_format: ticks }}
      data={{ rows }}
    />
  );
}
