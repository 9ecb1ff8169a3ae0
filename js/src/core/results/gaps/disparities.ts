/** Each metric against the reference group: difference, ratio, their intervals and a test. */

import { NOT_SHOWN } from "@python/core/counts/factor.ts";
import {
  REFERENCE_IS_UNDEFINED,
  REFERENCE_IS_ZERO,
} from "@python/core/results/gaps/disparities.ts";
import type { Metric } from "@python/types.ts";
import type { Comparison } from "../../comparison.ts";
import type { Group } from "../../counts/study.ts";
import { formulaPulls, proportion, whoIsAbsent } from "../../metrics.ts";
import { hasEffectiveSizes } from "../../stats/effective_size.ts";
import { type Auc, aucLimits, aucOf, aucPulls } from "../../stats/auc.ts";
import { type Limits, pFromIntervals } from "../../stats/gaps.ts";
import {
  bare,
  clopperPearson,
  differenceOf,
  type Estimate,
  katz,
  newcombe,
  type Proportion,
  ratioOf,
  sharedConfidence,
  type Verdict,
  verdict,
  wilson,
} from "../../stats/intervals.ts";
import { percentiles, resample } from "../../stats/resampling.ts";
import { proportionsP } from "../../stats/significance.ts";
import { zValue } from "../../stats/special.ts";
import { correlationOf } from "../../stats/correlation.ts";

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

const UNKNOWABLE: Contrast = {
  value: bare(NaN),
  difference: bare(NaN),
  ratio: bare(NaN),
  pValue: () => NaN,
};

/** Where a group's AUC comes from: the page's own counts, or Python's exact answer. */
export type AucOf = (group: Group) => Auc;

export function metricValue(comparison: Comparison, name: string, group: Group, auc?: AucOf) {
  if (comparison.study.metric(name).why_unknowable) return NaN;
  if (name !== "auc") return comparison.rate(name, group);
  return (auc?.(group) ?? aucOf(comparison.pool(group))).value;
}

export function whyUndefined(comparison: Comparison, name: string, group: Group): string {
  if (comparison.isWithheld(group)) return NOT_SHOWN;
  const cells = comparison.counts(group).weight;
  return whoIsAbsent(comparison.study.metric(name), cells, comparison.about.phrases);
}

/** How many gaps these metrics have. An undefined one is not a comparison. */
export function comparisons(comparison: Comparison, names: string[], auc?: AucOf): number {
  let defined = 0;
  for (const name of names) {
    const base = metricValue(comparison, name, comparison.reference, auc);
    for (const group of comparison.others) {
      if (Number.isFinite(metricValue(comparison, name, group, auc) - base)) defined++;
    }
  }
  return defined;
}

/**
 * One metric for some groups. The reference is not tested against itself.
 *
 * With `together`, intervals and tests hold for that many comparisons at once.
 */
export function gaps(
  comparison: Comparison,
  name: string,
  groups: Group[] = comparison.groups,
  auc: AucOf = (group) => aucOf(comparison.pool(group)),
  together = 0,
): Gap[] {
  const metric = comparison.study.metric(name);
  const contrasts = metric.why_unknowable
    ? groups.map(() => UNKNOWABLE)
    : metric.is_rate
    ? rateGaps(comparison, metric, groups, together)
    : otherGaps(comparison, metric, groups, auc, together);
  return groups.map((group, at): Gap => {
    const contrast = contrasts[at];
    const reason = whyMissing(comparison, name, group, contrast, auc);
    if (group !== comparison.reference) {
      const found = verdict(contrast.ratio, comparison.state.tolerance);
      return { ...contrast, group, reason, verdict: found };
    }
    return {
      value: contrast.value,
      difference: bare(contrast.difference.value),
      ratio: bare(contrast.ratio.value),
      pValue: () => NaN,
      group,
      reason,
      verdict: "reference",
    };
  });
}

function rateGaps(comparison: Comparison, metric: Metric, groups: Group[], together: number) {
  const rateOf = (group: Group) => proportion(metric, comparison.counts(group));
  const base = rateOf(comparison.reference);
  return groups.map((group) => rateContrast(comparison, rateOf(group), base, together));
}

/** One rate against another, as one of so many comparisons. */
export function rateContrast(
  comparison: Comparison,
  own: Proportion,
  base: Proportion,
  together = 0,
): Contrast {
  const z = zValue(sharedConfidence(comparison.state.confidence, together));
  const pValue = () => rateTest(comparison, own, base, together);
  if (together > 1) {
    // At the high levels that many comparisons call for, Katz's interval is too short.
    const correlation = correlationOf(own, base);
    return {
      ...fromOwnIntervals(clopperPearson(own, z), clopperPearson(base, z), correlation),
      pValue,
    };
  }
  return {
    value: wilson(own, z),
    difference: newcombe(own, base, z),
    ratio: katz(own, base, z),
    pValue,
  };
}

export const rateTest = (
  { about }: Comparison,
  own: Proportion,
  base: Proportion,
  together: number,
): number => bonferroni(proportionsP(own, base, hasEffectiveSizes(about)), together);

/** For a metric that is no proportion, whose test comes from its intervals at many levels. */
function otherGaps(
  comparison: Comparison,
  metric: Metric,
  groups: Group[],
  auc: AucOf,
  together: number,
): Contrast[] {
  const z = zValue(sharedConfidence(comparison.state.confidence, together));
  const limitsOf = (group: Group): Limits => {
    if (metric.name === "auc") return aucLimits(auc(group));
    const draws = resample(metric, comparison.counts(group));
    return percentiles(draws, comparison.rate(metric.name, group), metric.domain);
  };
  const pullsOf = (group: Group) => {
    if (comparison.about.cluster === null) return [];
    if (metric.name === "auc") return aucPulls(comparison.pool(group));
    return formulaPulls(metric, comparison.counts(group));
  };
  const base = limitsOf(comparison.reference);
  const basePulls = pullsOf(comparison.reference);
  return groups.map((group) => {
    const own = group === comparison.reference ? base : limitsOf(group);
    const correlation = correlationOf({ pulls: pullsOf(group) }, { pulls: basePulls });
    const pValue = () => bonferroni(pFromIntervals(own, base, z, correlation), together);
    return { ...fromOwnIntervals(own(z), base(z), correlation), pValue };
  });
}

const fromOwnIntervals = (
  own: Estimate,
  base: Estimate,
  correlation: number,
): Record<Mode, Estimate> => (
  {
    value: own,
    difference: differenceOf(own, base, correlation),
    ratio: ratioOf(own, base, correlation),
  }
);

const bonferroni = (p: number, together: number): number => Math.min(p * Math.max(together, 1), 1);

/** Why a group has no value, or no ratio. Empty if it has both. */
function whyMissing(
  comparison: Comparison,
  name: string,
  group: Group,
  { value, ratio }: Contrast,
  auc: AucOf,
): string {
  if (Number.isNaN(value.value)) return whyUndefined(comparison, name, group);
  if (!Number.isNaN(ratio.value)) return "";
  const isZero = metricValue(comparison, name, comparison.reference, auc) === 0;
  return isZero ? REFERENCE_IS_ZERO : REFERENCE_IS_UNDEFINED;
}
