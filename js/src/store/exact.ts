/** Figures that the page's counts may only estimate. Python's answers replace the estimates. */

import { OF_EVERYONE } from "@python/core/results/selection/local_law_144.ts";
import { remember } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import { calibrationGap } from "../core/results/calibration/gap.ts";
import type { Exact } from "../core/results/exact.ts";
import { aucOf } from "../core/stats/auc.ts";
import type { Answers } from "./answers.ts";

export function exactFigures(comparison: Comparison, answers: Answers): Exact {
  const { scale, groups, state: { tolerance, where }, about } = comparison;
  return {
    auc(group) {
      const row = !scale.complete &&
        answers.ask(comparison, "auc", {})?.rows?.[groups.indexOf(group)];
      if (!row) return aucOf(comparison.pool(group));
      return {
        value: row.value ?? NaN,
        variance: row.variance ?? NaN,
        error: row.grid_error ?? NaN,
        negatives: row.negatives ?? NaN,
        positives: row.positives ?? NaN,
      };
    },
    calibration(group, confidence = comparison.state.confidence) {
      const row = !scale.has_every_stop &&
        answers.ask(comparison, "calibration", { tolerance, confidence })?.rows
          ?.[groups.indexOf(group)];
      if (!row) {
        const estimates = comparison.cached(
          ["calibration gaps", tolerance, confidence],
          () => new Map(),
        );
        const gap = remember(
          estimates,
          group,
          () => calibrationGap(comparison.at({ confidence }), group),
        );
        return { ...gap, isRough: !scale.has_every_stop };
      }
      const ratio = { value: row.ratio ?? NaN, low: row.low ?? NaN, high: row.high ?? NaN };
      return { ratio, verdict: row.verdict, isUneven: row.is_uneven, isRough: false };
    },
    median(rule) {
      if (!rule || about.decided) return undefined;
      const answer = rule === "filtered" && where.length
        ? answers.ask(comparison, "filtered_median", {})
        : undefined;
      return answer?.rows?.[0] ?? {
        value: scale.median,
        whose: where.length ? OF_EVERYONE : "",
        is_exact: true,
        totals: comparison.study.tally(scale.name).upToMedian,
      };
    },
  };
}
