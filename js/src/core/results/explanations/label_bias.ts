/** What the rates would be if some recorded negatives were really positives. */

import { NOISE } from "@python/core/arrays.ts";
import { SHARE_STEPS } from "@python/core/results/explanations/label_bias.ts";
import type { Metric } from "@python/types.ts";
import type { Cells } from "../../counts/cells.ts";
import { value } from "../../metrics.ts";
import type { Estimate, Interval } from "../../stats/intervals.ts";

/**
 * A rate, if this share of the recorded negatives were really positives.
 *
 * Its value supposes that they are unrelated to the score. Its limits are not a confidence
 * interval: they are the extremes, where as few or as many of them as possible are flagged.
 */
export function scenarios(metric: Metric, { tp, fp, fn, tn }: Cells, share: number): Estimate {
  const hidden = share * (fp + tn);
  const rateIf = (flagged: number) => {
    const missed = hidden - flagged;
    // Rounding can leave a cell just below zero.
    return value(metric, {
      tp: tp + flagged,
      fp: Math.max(fp - flagged, 0),
      fn: Math.max(fn + missed, 0),
      tn: Math.max(tn - missed, 0),
    });
  };
  const fewest = rateIf(Math.max(hidden - tn, 0));
  const most = rateIf(Math.min(hidden, fp));
  return { value: rateIf(share * fp), low: Math.min(fewest, most), high: Math.max(fewest, most) };
}

/** The least share such that, with up to that much hidden in each group, the gap could be zero. */
export function vanishingShare(metric: Metric, own: Cells, base: Cells): number {
  // Each group's widest range over all shares so far.
  let ownRange: Interval = { low: Infinity, high: -Infinity };
  let baseRange = ownRange;
  for (let step = 0; step < SHARE_STEPS; step++) {
    const share = step / SHARE_STEPS;
    ownRange = spanning(ownRange, scenarios(metric, own, share));
    baseRange = spanning(baseRange, scenarios(metric, base, share));
    const meets = ownRange.low <= baseRange.high + NOISE && ownRange.high >= baseRange.low - NOISE;
    if (meets) return share;
  }
  return NaN;
}

const spanning = (first: Interval, second: Interval): Interval => (
  { low: Math.min(first.low, second.low), high: Math.max(first.high, second.high) }
);
