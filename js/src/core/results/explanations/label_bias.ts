/** Rates when some recorded negatives were really positive. */

import { SHARE_STEPS } from "@python/core/results/explanations/label_bias.ts";
import type { Metric } from "@python/types.ts";
import { type Cells, cellsOf } from "../../counts/cells.ts";
import { value } from "../../metrics.ts";
import type { Estimate } from "../../stats/intervals.ts";

/** The rate if the hidden positives are unrelated to the score, and at its lowest and highest. */
export function scenarios(metric: Metric, { tp, fp, fn, tn }: Cells, share: number): Estimate {
  const hidden = share * (fp + tn);
  const rate = (flagged: number) => {
    const moved = [tp + flagged, fp - flagged, fn + hidden - flagged, tn - (hidden - flagged)];
    return value(metric, cellsOf(moved.map((count) => Math.max(count, 0))));
  };
  const ends = [rate(Math.max(hidden - tn, 0)), rate(Math.min(hidden, fp))];
  return { value: rate(share * fp), low: Math.min(...ends), high: Math.max(...ends) };
}

/** The least share such that, with up to that much hidden in each group, the gap could be zero. */
export function vanishingShare(metric: Metric, own: Cells, base: Cells): number {
  const reach = [own, base].map((cells) => ({ cells, low: Infinity, high: -Infinity }));
  for (let step = 0; step < SHARE_STEPS; step++) {
    for (const side of reach) {
      const { low, high } = scenarios(metric, side.cells, step / SHARE_STEPS);
      [side.low, side.high] = [Math.min(side.low, low), Math.max(side.high, high)];
    }
    const [a, b] = reach;
    if (a.low <= b.high + 1e-12 && a.high >= b.low - 1e-12) return step / SHARE_STEPS;
  }
  return NaN;
}
