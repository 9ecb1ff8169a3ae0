/** The scores that a slider cuts. The bars are drawn once; a drag only moves a clip. */

import { useMemo } from "preact/hooks";
import type { Comparison } from "../core/comparison.ts";
import { shares } from "../core/results/distances.ts";
import { roughPercent } from "../text/numbers.ts";
import { clamp, largest, sum } from "../core/arrays.ts";
import { OUTCOMES } from "../core/counts/pool.ts";
import type { Group } from "../core/counts/study.ts";
import type { Scale } from "@python/types.ts";
import { useStyles } from "../store/context.ts";
import { Name } from "./marks.tsx";

/** A score's place along the slider, in percent. */
export const place = ({ stops }: Scale, value: number): number =>
  100 * clamp((value - stops[0]) / (stops[stops.length - 1] - stops[0]), 0, 1);

/** Each group's bars, and its share of the room. The groups share one vertical scale. */
function outlines(comparison: Comparison, groups: Group[]): { path: string; room: number }[] {
  const edges = comparison.scale.bars.map((edge) => place(comparison.scale, edge));
  const heights = groups.map((group) => shares(comparison, group, OUTCOMES, comparison.scale.bars));
  const peaks = heights.map((bars) => largest(bars, 0.01));
  return heights.map((bars, side) => ({
    room: peaks[side] * groups.length / sum(peaks),
    path: bars.map((share, bar) => {
      const gap = Math.min(0.15, (edges[bar + 1] - edges[bar]) / 8);
      const top = 100 - 100 * share / peaks[side];
      return share > 0 ? `M${edges[bar] + gap} 100V${top}H${edges[bar + 1] - gap}V100z` : "";
    }).join(""),
  }));
}

/** One group, or two of them back to back. */
export function Histogram({ comparison, groups }: { comparison: Comparison; groups: Group[] }) {
  const styleOf = useStyles();
  const sides = useMemo(() => outlines(comparison, groups), [
    comparison.scope,
    groups.map(({ id }) => id).join(),
  ]);
  return (
    <div class="fw-histogram">
      {groups.map((group, index) => {
        const cut = place(comparison.scale, comparison.cutoff(group));
        const bars = (style: Record<string, string | number>) => (
          <svg viewBox="0 0 100 100" preserveAspectRatio="none" style={style} aria-hidden="true">
            <path d={sides[index].path} fill={styleOf(group.rank).color} />
          </svg>
        );
        return (
          <div key={group.id} class={index ? "side lower" : "side"}>
            <div class="caption">
              <Name of={group} />
              <span>
                <b>{roughPercent(comparison.rate("selection_rate", group))}</b>{" "}
                {comparison.about.phrases.flagged}
              </span>
            </div>
            <div class="bars" style={{ "--room": sides[index].room }}>
              {bars({ opacity: 0.3 })}
              {bars({ clipPath: `inset(0 0 0 ${cut}%)` })}
              <i style={{ left: `${cut}%` }} />
            </div>
          </div>
        );
      })}
    </div>
  );
}

/** Each score under its own bar where there are few; otherwise round numbers. */
export function Ticks({ scale }: { scale: Scale }) {
  const { bars, band_levels } = scale;
  const every = Math.ceil(bars.length / 11);
  const step = bars[2] - bars[1];
  const isRound = (edge: number) =>
    Math.abs(Math.round(edge / step / every) * every - edge / step) < 1e-6;
  const round = bars.filter(isRound);
  const ticks = band_levels
    ? band_levels.map((level, bar) => [(bars[bar] + bars[bar + 1]) / 2, level])
    : (round.length > 2 ? round : bars.filter((_, bar) => bar % every === 1)).map((
      edge,
    ) => [edge, edge]);
  let last = -Infinity;
  return (
    <div class="fw-ticks" aria-hidden="true">
      {ticks.map(([at, value]) => {
        const [left, text] = [place(scale, at), String(+value.toPrecision(6))];
        if (left - last < 1.5 * text.length + 1) return null;
        last = left;
        return <span key={at} style={{ left: `${left}%` }}>{text}</span>;
      })}
    </div>
  );
}
