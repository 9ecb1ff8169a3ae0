/** Small marks that say which group, how sure, and which verdict. */

import { NOT_SHOWN } from "@python/core/counts/factor.ts";
import type { Group } from "../../core/counts/study.ts";
import { VERDICT_SIGNS } from "@python/charts/estimates.ts";
import { SMALL_GROUP } from "@python/text/sentences.ts";
import { PLAIN_TICKS } from "@python/charts/figure.ts";
import { fittedTo } from "../../charts/estimates.ts";
import { axis, type Series } from "../../charts/figure.ts";
import { clamp } from "../../core/arrays.ts";
import type { Comparison } from "../../core/comparison.ts";
import { proportion } from "../../core/metrics.ts";
import { type Estimate, type Verdict, wilson } from "../../core/stats/intervals.ts";
import { useStyles, useSurroundings } from "../../store/context.ts";
import { toleranceRange } from "../../text/numbers.ts";
import { countFormat, smallNames } from "../../text/sentences.ts";
import { useHeldDomain } from "./dragging.ts";

const SHAPE_PATHS = {
  circle: "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
  square: "M-4.5-4.5h9v9h-9z",
  "triangle-up": "M0-5.5l5.5 10h-11z",
  diamond: "M0-6l6 6l-6 6l-6-6z",
  "triangle-down": "M0 5.5l5.5-10h-11z",
  cross: "M-2-5.5h4v3.5h3.5v4h-3.5v3.5h-4v-3.5h-3.5v-4h3.5z",
  "triangle-right": "M5.5 0l-10 5.5v-11z",
};

export function Swatch({ rank }: { rank: number }) {
  const { color, shape } = useStyles()(rank);
  return (
    <svg class="fw-swatch" width="12" height="12" viewBox="-6 -6 12 12" aria-hidden="true">
      <path d={SHAPE_PATHS[shape]} fill={color} />
    </svg>
  );
}

/** By the label of each small group, what a chart or a table calls it. */
export function useSmallNames(): Map<string, string> {
  const { store } = useSurroundings();
  return store ? smallNames(store.settled.value) : new Map();
}

export const Name = ({ of }: { of: Series }) => (
  <span class="fw-name">
    <Swatch rank={of.rank} />
    <span>{of.label}</span>
  </span>
);

/** For where no `Size` stands beside the name to say that the group is small. */
export const MarkedName = ({ of: { label, rank } }: { of: Series }) => (
  <Name of={{ label: useSmallNames().get(label) ?? label, rank }} />
);

export function Size({ of: group, within: comparison }: { of: Group; within: Comparison }) {
  if (comparison.isWithheld(group)) return <span class="fw-size">{NOT_SHOWN}</span>;
  const { people } = comparison.pool(group);
  return (
    <span class="fw-size">
      {countFormat(comparison)(people)}
      {people < SMALL_GROUP && (
        <em title={`Fewer than ${SMALL_GROUP} people: read the intervals.`}>small</em>
      )}
    </span>
  );
}

/** One scale for these groups' bars of a rate. A bar has no labels, so it always starts at zero. */
export function useRateDomain(
  comparison: Comparison,
  rate: string,
  groups: Group[],
): [number, number] {
  const metric = comparison.study.metric(rate);
  const found = groups.map((group) =>
    wilson(proportion(metric, comparison.counts(group)), comparison.z)
  );
  const [low, high] = useHeldDomain(fittedTo(axis("", [0, 1], PLAIN_TICKS), found).domain);
  return [low, high];
}

interface BarProps {
  estimate: Estimate;
  domain?: [number, number];
  /** A value to mark for comparison. */
  tick?: number;
}

/** A dot and its interval on a fixed track, in the surrounding group's colour. */
export function IntervalBar({ estimate, domain = [0, 1], tick = NaN }: BarProps) {
  const at = (value: number) => 100 * clamp((value - domain[0]) / (domain[1] - domain[0]), 0, 1);
  // Moving a line's ends costs the browser no matching of style rules, as moving a box would.
  const line = (kind: string, from: number, to: number, rise = 0) =>
    !Number.isNaN(at(from) + at(to)) && (
      <line
        class={kind}
        x1={`${at(from).toFixed(1)}%`}
        x2={`${at(to).toFixed(1)}%`}
        y1={6 - rise}
        y2={6 + rise}
      />
    );
  return (
    <svg class="fw-bar" aria-hidden="true">
      {line("track", ...domain)}
      {line("tick", tick, tick, 6)}
      {line("range", estimate.low, estimate.high)}
      {line("dot", estimate.value, estimate.value)}
    </svg>
  );
}

export const Badge = ({ verdict, text }: { verdict: Verdict; text?: string }) => (
  <span class={`fw-badge ${verdict}`}>
    <span aria-hidden="true">{VERDICT_SIGNS[verdict]}</span> {text ?? verdict}
  </span>
);

export const toleranceText = ({ state: { tolerance } }: Comparison): string =>
  toleranceRange(tolerance);
