/** The scores that a slider cuts. The bars are counted once; a drag moves a clip, and parts one bar. */

import { knowsErrors } from "../../core/metrics.ts";
import { NOT_SHOWN } from "@python/core/counts/factor.ts";
import { BY_PERCENTILE } from "@python/charts/figure.ts";
import { PARTS } from "@python/wire/counts.ts";
import type { Scale } from "@python/types.ts";
import { useMemo } from "preact/hooks";
import { barEdges, shareAlong, valueAlong } from "../../charts/figure.ts";
import { clamp, countUpTo, largest, nearest, sum } from "../../core/arrays.ts";
import type { Comparison } from "../../core/comparison.ts";
import type { Group } from "../../core/counts/study.ts";
import { isBenefit, wrongedOutcome } from "../../core/results/gaps/direction.ts";
import { useComparison, useStyles } from "../../store/context.ts";
import { metricDigits } from "../../text/rounding.ts";
import { capitalised, countFormat } from "../../text/sentences.ts";
import { useDragging } from "./dragging.ts";
import { MarkedName } from "./marks.tsx";

const UNKNOWN = PARTS.indexOf("unknown");

/** A score's place along the slider, in percent. */
export const place = (scale: Scale, value: number): number =>
  100 * shareAlong(scale.percentile_axis?.edges ?? endsOf(scale), value);

const endsOf = ({ stops }: Scale): number[] => [stops[0], stops[stops.length - 1]];

/** Where a cutoff lies on a track that runs evenly from the first stop to the last. */
export const onTrack = (scale: Scale, cutoff: number): number =>
  scale.percentile_axis ? valueAlong(endsOf(scale), place(scale, cutoff) / 100) : cutoff;

/** The stop for a place on that track. On a score's printed label, it is that score. */
export function stopAt({ scale, about }: Comparison, at: number): number {
  const { stops, band_levels, percentile_axis: skewed } = scale;
  if (skewed) return nearest(stops, valueAlong(skewed.edges, shareAlong(endsOf(scale), at)));
  if (!band_levels) return nearest(stops, at);
  const after = clamp(countUpTo(stops, at), 1, stops.length - 1);
  const along = (at - stops[after - 1]) / (stops[after] - stops[after - 1]);
  return stops[along < (about.inclusive ? 0.75 : 0.25) ? after - 1 : after];
}

interface Bar {
  left: number;
  right: number;
  /** The share of the group, by part. */
  heights: number[];
}

const weightsBetween = (comparison: Comparison, group: Group, edges: readonly number[]) =>
  comparison.pool(group).bands(edges, comparison.current.extra_counts)
    .map((band) => PARTS.map((part) => band[part]?.weight ?? 0));

function barsOf(comparison: Comparison, group: Group): Bar[] {
  const edges = barEdges(comparison.scale);
  const weights = weightsBetween(comparison, group, edges);
  const total = sum(weights.flat());
  return weights.map((parts, at) => {
    const [from, to] = [edges[at], edges[at + 1]].map((edge) => place(comparison.scale, edge));
    const gap = Math.min(0.15, (to - from) / 8);
    return { left: from + gap, right: to - gap, heights: parts.map((weight) => weight / total) };
  });
}

/**
 * A bar that the cutoff runs through keeps its height, and each side shows its own people.
 * Otherwise a lender's repaid loans would reach below the cutoff, and look wrongly refused.
 */
function partedAtCutoff(comparison: Comparison, group: Group, bars: Bar[]): Bar[] {
  const edges = barEdges(comparison.scale);
  const cutoff = comparison.cutoff(group);
  const cut = place(comparison.scale, cutoff);
  return bars.flatMap((bar, at) => {
    if (cut <= bar.left || cut >= bar.right) return [bar];
    const [below, above] = weightsBetween(comparison, group, [edges[at], cutoff, edges[at + 1]])
      .map((parts) => parts.map((weight) => weight && sum(bar.heights) * weight / sum(parts)));
    return [{ ...bar, right: cut, heights: below }, { ...bar, left: cut, heights: above }];
  });
}

/** A path for each part, in a square of 100 that the `peak` just fills. */
function outlines(comparison: Comparison, bars: Bar[], peak: number): string[] {
  // Those whom a mistake hurts stand on the axis, where two groups are easiest to compare.
  const first = comparison.about.outcome === null ? 0 : wrongedOutcome(comparison);
  const fromAxis = [first, 1 - first, UNKNOWN];
  const beneath = (bar: number[], part: number) =>
    sum(fromAxis.slice(0, fromAxis.indexOf(part)).map((lower) => bar[lower]));
  return PARTS.map((_, part) =>
    bars.map(({ left, right, heights }) => {
      const foot = 100 - 100 * beneath(heights, part) / peak;
      const top = foot - 100 * heights[part] / peak;
      return heights[part] > 0 ? `M${left} ${foot}V${top}H${right}V${foot}z` : "";
    }).join("")
  );
}

interface Props {
  comparison: Comparison;
  groups: Group[];
  /** True if confusion tables are in sight, and so count the mistakes already. */
  isBesideTables?: boolean;
  onMove?(cutoff: number, released: boolean): void;
}

/** One group, or two of them back to back. Dragging in it moves the cutoff. */
export function Histogram({ comparison, groups, isBesideTables, onMove }: Props) {
  const styleOf = useStyles();
  const { scale, about: { outcome, phrases } } = comparison;
  const sides = useMemo(() => groups.map((group) => barsOf(comparison, group)), [
    comparison.scope,
    groups.map(({ id }) => id).join(),
  ]);
  const peaks = sides.map((bars) => largest(bars.map(({ heights }) => sum(heights)), 0.01));
  const dragging = useDragging(
    onMove && ((event, released) => {
      const { left, width } = (event.currentTarget as HTMLElement).getBoundingClientRect();
      const first = scale.stops[0];
      const last = scale.stops[scale.stops.length - 1];
      onMove(stopAt(comparison, first + (last - first) * (event.clientX - left) / width), released);
    }),
  );
  return (
    <div class="fw-histogram">
      {groups.map((group, index) => {
        const cut = place(scale, comparison.cutoff(group));
        const bars = partedAtCutoff(comparison, group, sides[index]);
        const paths = outlines(comparison, bars, peaks[index]);
        // The groups share one vertical scale.
        const room = peaks[index] * groups.length / sum(peaks);
        const flagged = `inset(0 0 0 ${cut}%)`;
        const spared = `inset(0 ${100 - cut}% 0 0)`;
        const layer = (kind: string, path: string, clipPath = "none") => (
          <svg
            class={kind}
            viewBox="0 0 100 100"
            preserveAspectRatio="none"
            style={{ clipPath }}
            aria-hidden="true"
          >
            <path d={path} />
          </svg>
        );
        const wronged = comparison.counts(group).weight[isBenefit(comparison) ? "fn" : "fp"];
        return (
          <div
            key={group.id}
            class={index ? "side lower" : "side"}
            style={{ "--group": styleOf(group.rank).color }}
          >
            <div class="caption">
              <MarkedName of={group} />
              {comparison.isWithheld(group) ? <span>{NOT_SHOWN}</span> : (
                <span>
                  <b>
                    {metricDigits(comparison, "selection_rate").value(
                      comparison.rate("selection_rate", group),
                    )}
                  </b>{" "}
                  {phrases.flagged}
                  {knowsErrors(comparison.about) && !isBesideTables && (
                    <>
                      , <b>{countFormat(comparison)(wronged)}</b>{" "}
                      {isBenefit(comparison) ? "missed" : "wrongly"}
                    </>
                  )}
                </span>
              )}
            </div>
            <div class="bars" style={{ "--room": room }} {...dragging}>
              {layer("pale", paths[0])}
              {paths[UNKNOWN] && layer("unknown", paths[UNKNOWN])}
              {outcome === null ? layer("solid", paths[0], flagged) : (
                <>
                  {layer("solid", paths[1])}
                  {layer("wrong", paths[0], flagged)}
                  {layer("wrong missed", paths[1], spared)}
                </>
              )}
              <i style={{ left: `${cut}%` }} />
            </div>
          </div>
        );
      })}
    </div>
  );
}

/** The two groups in question, for a view that has no slider beside it. */
export function StaticHistogram() {
  const comparison = useComparison();
  return (
    <div class="fw-cutoff">
      <Histogram comparison={comparison} groups={comparison.pair} />
      <Ticks comparison={comparison} />
      {comparison.about.outcome !== null && <HistogramKey comparison={comparison} />}
    </div>
  );
}

export function HistogramKey({ comparison }: { comparison: Comparison }) {
  const { phrases, outcomes_unknown } = comparison.about;
  return (
    <p class="fw-histogram-key">
      <span>
        <i class="solid" />
        {capitalised(phrases.positive)}
      </span>
      <span>
        <i class="pale" />
        {capitalised(phrases.negative)}
      </span>
      {outcomes_unknown && (
        <span>
          <i class="unknown" />Outcome not known
        </span>
      )}
      <span>
        <i class="wrong" />Wrong decision
      </span>
    </p>
  );
}

/** Each label's place and value: each score under its own bar if they are few, or round numbers. */
function ticksOf({ bars, band_levels, percentile_axis }: Scale): number[][] {
  if (band_levels) return band_levels.map((level, bar) => [(bars[bar] + bars[bar + 1]) / 2, level]);
  if (percentile_axis) return percentile_axis.ticks.map((tick) => [tick, tick]);
  const every = Math.ceil(bars.length / 11);
  const step = bars[2] - bars[1];
  const isRound = (edge: number) =>
    Math.abs(Math.round(edge / step / every) * every - edge / step) < 1e-6;
  const round = bars.filter(isRound);
  const edges = round.length > 2 ? round : bars.filter((_, bar) => bar % every === 1);
  return edges.map((edge) => [edge, edge]);
}

export function Ticks({ comparison: { scale, bandNames } }: { comparison: Comparison }) {
  let last = -Infinity;
  let lastWhenNarrow = -Infinity;
  return (
    <div class="fw-ticks" aria-hidden="true">
      {scale.percentile_axis && <small>Scores are {BY_PERCENTILE}</small>}
      {ticksOf(scale).map(([at, value]) => {
        const left = place(scale, at);
        const text = bandNames.get(value) ?? String(+value.toPrecision(6));
        if (left - last < 1.5 * text.length + 1) return null;
        last = left;
        const needsRoom = left - lastWhenNarrow < 3.2 * text.length + 2;
        if (!needsRoom) lastWhenNarrow = left;
        return (
          <span key={at} class={needsRoom ? "roomy" : undefined} style={{ left: `${left}%` }}>
            {text}
          </span>
        );
      })}
    </div>
  );
}
