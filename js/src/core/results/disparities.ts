/** A metric against the reference. */

import { REFERENCE_IS_UNDEFINED, REFERENCE_IS_ZERO } from "@python/core/results/disparities.ts";
import type { Metric } from "@python/types.ts";
import { divide, poolMoments } from "../arrays.ts";
import type { Comparison } from "../comparison.ts";
import type { Group } from "../counts/study.ts";
import { type Counts, proportion, value, whoIsAbsent } from "../metrics.ts";
import { type Auc, aucOf } from "../stats/auc.ts";
import {
  bare,
  type Estimate,
  katz,
  newcombe,
  type Verdict,
  verdict,
  wilson,
} from "../stats/intervals.ts";
import { percentiles, resample } from "../stats/resampling.ts";
import { proportionsP } from "../stats/significance.ts";
import { normalP } from "../stats/special.ts";

export type Mode = "value" | "difference" | "ratio";

interface Contrast extends Record<Mode, Estimate> {
  /** Computed on request: an exact test is slow beside the rest. */
  pValue: () => number;
}

export interface Gap extends Contrast {
  group: Group;
  verdict: Verdict | "reference";
  /** Why a figure is missing, if one is. */
  reason: string;
}

/** Where a group's AUC comes from: the page's own counts, or Python's exact answer. */
export type AucOf = (group: Group) => Auc;

export function metricValue(comparison: Comparison, name: string, group: Group, auc?: AucOf) {
  if (name !== "auc") return comparison.rate(name, group);
  return (auc?.(group) ?? aucOf(comparison.pool(group))).value;
}

export const whyUndefined = (comparison: Comparison, name: string, group: Group): string =>
  whoIsAbsent(
    comparison.study.metric(name),
    comparison.counts(group).weight,
    comparison.about.phrases,
  );

export function gaps(
  comparison: Comparison,
  name: string,
  groups: Group[] = comparison.groups,
  auc: AucOf = (group) => aucOf(comparison.pool(group)),
): Gap[] {
  const metric = comparison.study.metric(name);
  const contrast = name === "auc"
    ? (group: Group) => aucContrast(auc(group), auc(comparison.reference), comparison.z)
    : metric.is_rate
    ? (group: Group) =>
      rateContrast(
        comparison,
        metric,
        comparison.counts(group),
        comparison.counts(comparison.reference),
      )
    : resampledContrast(comparison, metric);
  return groups.map((group) => {
    const found = contrast(group);
    const reason = Number.isNaN(found.value.value)
      ? whyUndefined(comparison, name, group)
      : Number.isNaN(found.ratio.value)
      ? metricValue(comparison, name, comparison.reference, auc) === 0
        ? REFERENCE_IS_ZERO
        : REFERENCE_IS_UNDEFINED
      : "";
    if (group !== comparison.reference) {
      return { ...found, group, reason, verdict: verdict(found.ratio, comparison.state.tolerance) };
    }
    const [difference, ratio] = [bare(found.difference.value), bare(found.ratio.value)];
    return { ...found, difference, ratio, pValue: () => NaN, group, reason, verdict: "reference" };
  });
}

export function rateContrast(
  comparison: Comparison,
  metric: Metric,
  of: Counts,
  against: Counts,
): Contrast {
  const [own, base] = [proportion(metric, of), proportion(metric, against)];
  return {
    value: wilson(own, comparison.z),
    difference: newcombe(own, base, comparison.z),
    ratio: katz(own, base, comparison.z),
    pValue: () => proportionsP(own, base, comparison.about.weighted),
  };
}

function resampledContrast(comparison: Comparison, metric: Metric): (group: Group) => Contrast {
  const { confidence } = comparison.state;
  const baseDraws = resample(metric, comparison.counts(comparison.reference), true);
  const base = percentiles(
    baseDraws,
    value(metric, comparison.counts(comparison.reference).weight),
    confidence,
  );
  return (group) => {
    const draws = group === comparison.reference
      ? baseDraws
      : resample(metric, comparison.counts(group), false);
    const own = value(metric, comparison.counts(group).weight);
    const differences = draws.map((draw, index) => draw - baseDraws[index]);
    const ratios = draws.map((draw, index) => divide(draw, baseDraws[index]));
    const ratio = divide(own, base.value);
    return {
      value: percentiles(draws, own, confidence),
      difference: percentiles(differences, own - base.value, confidence),
      ratio: base.low > 0 ? percentiles(ratios, ratio, confidence) : bare(ratio),
      pValue: () => {
        const parts = Array.from(differences, (mean) => ({ mean, variance: 0, weight: 1 }));
        return normalP(divide(own - base.value, Math.sqrt(poolMoments(parts).variance)));
      },
    };
  };
}

function aucContrast(own: Auc, base: Auc, z: number): Contrast {
  const [half, error] = [z * Math.sqrt(own.variance), Math.sqrt(own.variance + base.variance)];
  const logVariance = divide(own.variance, own.value ** 2) + divide(base.variance, base.value ** 2);
  const spread = Math.exp(z * Math.sqrt(logVariance));
  const [difference, ratio] = [own.value - base.value, divide(own.value, base.value)];
  return {
    value: {
      value: own.value,
      low: Math.max(own.value - half, 0),
      high: Math.min(own.value + half, 1),
    },
    difference: { value: difference, low: difference - z * error, high: difference + z * error },
    ratio: { value: ratio, low: ratio / spread, high: ratio * spread },
    pValue: () => normalP(divide(difference, error)),
  };
}
