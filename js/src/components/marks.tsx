/** Small marks that say which group, how sure, and which verdict. */

import type { Comparison } from "../core/comparison.ts";
import { count } from "../text/numbers.ts";
import type { Estimate, Verdict } from "../core/stats/intervals.ts";
import { clamp } from "../core/arrays.ts";
import { SMALL_GROUP } from "../text/sentences.ts";
import { useStyles } from "../store/context.ts";

/** Anything drawn in a group's colours. */
export interface Series {
  label: string;
  rank: number;
}

const SHAPES: Record<string, string> = {
  circle: "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
  square: "M-4.5-4.5h9v9h-9z",
  "triangle-up": "M0-5.5l5.5 10h-11z",
  diamond: "M0-6l6 6l-6 6l-6-6z",
  "triangle-down": "M0 5.5l5.5-10h-11z",
  cross: "M-2-5.5h4v3.5h3.5v4h-3.5v3.5h-4v-3.5h-3.5v-4h3.5z",
  "triangle-right": "M5.5 0l-10 5.5v-11z",
};

export function Swatch({ rank, line }: { rank: number; line?: boolean }) {
  const { color, shape, dash } = useStyles()(rank);
  const half = line ? 17 : 6;
  return (
    <svg
      class="fw-swatch"
      width={2 * half}
      height="12"
      viewBox={`${-half} -6 ${2 * half} 12`}
      aria-hidden="true"
    >
      {line && (
        <path d="M-17 0h34" stroke={color} stroke-width="2" stroke-dasharray={dash.join(" ")} />
      )}
      <path d={SHAPES[shape]} fill={color} />
    </svg>
  );
}

export const Name = ({ of, line }: { of: Series; line?: boolean }) => (
  <span class="fw-name" title={of.label}>
    <Swatch rank={of.rank} line={line} />
    <span>{of.label}</span>
  </span>
);

export const Legend = ({ series, line }: { series: Series[]; line?: boolean }) => (
  <div class="fw-legend">
    {series.map((each) => <Name key={each.label} of={each} line={line} />)}
  </div>
);

export function Size({ people }: { people: number }) {
  return (
    <span class="fw-size">
      {count(people)}
      {people < SMALL_GROUP && (
        <em title={`Fewer than ${SMALL_GROUP} people: read the intervals.`}>small</em>
      )}
    </span>
  );
}

interface BarProps {
  estimate: Estimate;
  domain?: [number, number];
  /** A value to mark for comparison. */
  tick?: number;
  /** A range to shade behind the estimate. */
  band?: [number, number];
}

/** A dot and its interval on a fixed track, in the surrounding group's colour. */
export function IntervalBar({ estimate, domain = [0, 1], tick = NaN, band }: BarProps) {
  const at = (value: number) => 100 * clamp((value - domain[0]) / (domain[1] - domain[0]), 0, 1);
  const span = (kind: string, from: number, to: number) =>
    !Number.isNaN(at(from) + at(to)) && (
      <i class={kind} style={{ left: `${at(from)}%`, width: `${at(to) - at(from)}%` }} />
    );
  return (
    <span class="fw-bar" aria-hidden="true">
      {band && span("band", ...band)}
      {span("tick", tick, tick)}
      {span("range", estimate.low, estimate.high)}
      {span("dot", estimate.value, estimate.value)}
    </span>
  );
}

export const VERDICT_SIGNS = { within: "✓", outside: "✕", inconclusive: "?" };

export const Badge = ({ verdict, text }: { verdict: Verdict; text?: string }) => (
  <span class={`fw-badge ${verdict}`}>
    <span aria-hidden="true">{VERDICT_SIGNS[verdict]}</span> {text ?? verdict}
  </span>
);

export const toleranceText = ({ state: { tolerance } }: Comparison): string =>
  `${tolerance.toFixed(2)} to ${(1 / tolerance).toFixed(2)}`;
