/** A metric against the reference. */

import { NOT_SHOWN } from "@python/core/counts/factor.ts";
import {
  REFERENCE_IS_UNDEFINED,
  REFERENCE_IS_ZERO,
} from "@python/core/results/gaps/disparities.ts";
import type { Comparison } from "../../comparison.ts";
import type { Group } from "../../counts/study.ts";
import { proportion, whoIsAbsent } from "../../metrics.ts";
import { hasEffectiveSizes } from "../../stats/effective_size.ts";
import { type Auc, aucLimits, aucOf } from "../../stats/auc.ts";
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
  comparison.isWithheld(group) ? NOT_SHOWN : whoIsAbsent(
    comparison.study.metric(name),
    comparison.counts(group).weight,
    comparison.about.phrases,
  );

/** How many gaps these metrics have. An undefined one is not a comparison. */
export const comparisons = (comparison: Comparison, names: string[], auc?: AucOf): number =>
  names.flatMap((name) => {
    const base = metricValue(comparison, name, comparison.reference, auc);
    return comparison.others.map((group) => metricValue(comparison, name, group, auc) - base);
  }).filter(Number.isFinite).length;

/** With `together`, intervals and tests hold for that many comparisons at once. */
export function gaps(
  comparison: Comparison,
  name: string,
  groups: Group[] = comparison.groups,
  auc: AucOf = (group) => aucOf(comparison.pool(group)),
  together = 0,
): Gap[] {
  const [metric, { reference }] = [comparison.study.metric(name), comparison];
  const z = zValue(sharedConfidence(comparison.state.confidence, together));
  const limitsOf = (group: Group): Limits => {
    if (name === "auc") return aucLimits(auc(group));
    const draws = resample(metric, comparison.counts(group));
    return percentiles(draws, comparison.rate(name, group), metric.domain);
  };
  const base = metric.is_rate ? undefined : limitsOf(reference);
  const contrast = (group: Group): Contrast => {
    if (!base) {
      const [own, against] = [group, reference].map((side) =>
        proportion(metric, comparison.counts(side))
      );
      return rateContrast(comparison, own, against, together);
    }
    const own = group === reference ? base : limitsOf(group);
    return {
      ...combined(own(z), base(z)),
      pValue: () => allowingFor(together, pFromIntervals(own, base, z)),
    };
  };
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
  own: Proportion,
  base: Proportion,
  together = 0,
): Contrast {
  const z = zValue(sharedConfidence(comparison.state.confidence, together));
  const pValue = () => rateTest(comparison, own, base, together);
  return together > 1 ? { ...combined(clopperPearson(own, z), clopperPearson(base, z)), pValue } : {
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
): number => allowingFor(together, proportionsP(own, base, hasEffectiveSizes(about)));

const combined = (own: Estimate, base: Estimate): Record<Mode, Estimate> => (
  { value: own, difference: differenceOf(own, base), ratio: ratioOf(own, base) }
);

const allowingFor = (together: number, p: number): number => Math.min(p * Math.max(together, 1), 1);
