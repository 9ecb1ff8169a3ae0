/**
 * Disparate impact: Δ, the gap in expected penalty between a group and the reference.
 *
 * It is taken among people with the same outcome, as in section 3 of Chouldechova (2017).
 */

import { clamp, divide, union } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import { type Outcome, partWith } from "../../counts/parts.ts";
import type { Pool } from "../../counts/pool.ts";
import { found, type Group } from "../../counts/study.ts";
import {
  batchPulls,
  effectiveSizeOfMean,
  hasEffectiveSizes,
  type ValueClass,
} from "../../stats/effective_size.ts";
import { bare, type Estimate, newcombe, type Proportion } from "../../stats/intervals.ts";
import { type Moments, poolMoments } from "../../stats/moments.ts";
import { scoreP } from "../../stats/significance.ts";
import { studentP, tValue } from "../../stats/special.ts";
import { comparableEdges, shares, totalVariation } from "./distances.ts";
import { correlationOf, errorOfGap, type Pulled } from "../../stats/correlation.ts";

/** The least and the most that a policy gives. */
interface Range {
  tMin: number;
  tMax: number;
}

const NO_RANGE: Range = { tMin: NaN, tMax: NaN };

/** The penalties of one group's people with one outcome. The range is NaN if they face several. */
export interface Sample extends Moments, Range, Pulled {
  size: number;
}

/** Δ with its interval, and its p-value. */
interface Test {
  delta: Estimate;
  pValue: number;
}

export interface Impact extends Test {
  mean: number;
  referenceMean: number;
  bound: number;
}

/** A group's people with one outcome, against the reference's with the same or another. */
export function impact(
  comparison: Comparison,
  group: Group,
  outcome: Outcome,
  against = outcome,
): Impact {
  const own = sample(comparison, group, outcome);
  const base = sample(comparison, comparison.reference, against);
  const isItself = group === comparison.reference && outcome === against;
  return {
    mean: own.mean,
    referenceMean: base.mean,
    ...isItself ? untested(own, base) : test(comparison, own, base),
    // Worked out on request, since a drag seldom needs it.
    get bound() {
      return bound(comparison, { group, outcome, against, own, base });
    },
  };
}

export function sample(comparison: Comparison, group: Group, outcome: Outcome): Sample {
  const { policy } = comparison.state;
  const { size, pulls } = steadiness(comparison, group, outcome);
  if (policy.kind === "function") {
    const penalties = penaltiesOf(comparison, policy.name);
    if (!penalties) return { mean: NaN, variance: NaN, size, ...NO_RANGE };
    const [tMin, tMax] = penalties.range;
    return {
      ...comparison.pool(group).momentsOf(penalties.moments, outcome),
      size,
      pulls,
      tMin,
      tMax,
    };
  }

  const parts = [];
  for (const { pool, tMin, tMax } of byRange(comparison, group)) {
    const { weight } = pool.total(outcome);
    if (!(weight > 0)) continue;
    const share = shareOfRange(comparison, pool, outcome, comparison.cutoff(group));
    const width = tMax - tMin;
    const mean = tMin + share.mean * width;
    parts.push({ weight, mean, variance: share.variance * width ** 2, tMin, tMax });
  }
  const [first = NO_RANGE] = parts;
  const { tMin, tMax } = parts.every((part) => isSameRange(part, first)) ? first : NO_RANGE;
  return { ...poolMoments(parts), size, pulls, tMin, tMax };
}

/** A group's people, split into strata if the policy's range differs between them. */
function byRange(comparison: Comparison, group: Group): (Range & { pool: Pool })[] {
  const { policy } = comparison.state;
  if (policy.kind === "function" || policy.by === null) {
    const [tMin, tMax] = policyRange(comparison);
    return [{ pool: comparison.pool(group), tMin, tMax }];
  }
  const { by, ranges } = policy;
  return comparison.strata(by).map((label) => {
    const [tMin, tMax] = endsOf(ranges.find(([stratum]) => stratum === label));
    return { pool: comparison.stratum(by, label).pool(group), tMin, tMax };
  });
}

function endsOf(range?: [stratum: string, tMin: number, tMax: number]): [number, number] {
  const [, tMin = NaN, tMax = NaN] = range ?? [];
  return [tMin, tMax];
}

/** How far people are from `tMin` (0) to `tMax` (1): the mean and the variance. */
function shareOfRange(
  { state: { policy }, scale, current }: Comparison,
  pool: Pool,
  outcome: Outcome,
  cutoff: number,
): Moments {
  if (policy.kind === "interpolation") {
    const [low, high] = policy.scale ?? scale.span;
    const scores = pool.scoreMoments(outcome);
    return {
      mean: divide(scores.mean - low, high - low),
      variance: divide(scores.variance, (high - low) ** 2),
    };
  }
  const spared = found(pool.below(cutoff, current.extra_counts), "count")[partWith(outcome)];
  const flagged = 1 - spared.weight / pool.total(outcome).weight;
  return { mean: flagged, variance: flagged * (1 - flagged) };
}

/** Of the mean penalty. A graded policy is taken to rise evenly across the histogram. */
function steadiness(
  comparison: Comparison,
  group: Group,
  outcome: Outcome,
): Pick<Sample, "size" | "pulls"> {
  if (!hasEffectiveSizes(comparison.about)) {
    return { size: comparison.pool(group).total(outcome).people };
  }
  const isMinMax = comparison.state.policy.kind === "minmax";
  const edges = isMinMax ? [-Infinity, comparison.cutoff(group), Infinity] : comparison.scale.bars;
  const classes: ValueClass[] = [];
  for (const { pool, tMin, tMax } of byRange(comparison, group)) {
    const bands = pool.bands(edges, comparison.current.extra_counts);
    const rises = Math.max(bands.length - 1, 1);
    bands.forEach((band, step) => {
      const totals = band[partWith(outcome)];
      if (totals.people > 0) classes.push({ value: tMin + (tMax - tMin) * step / rises, totals });
    });
  }
  return { size: effectiveSizeOfMean(classes), pulls: batchPulls(classes) };
}

/** A group's mean penalty, with its t interval. */
export function meanPenalty(comparison: Comparison, group: Group, outcome: Outcome): Estimate {
  const { mean, variance, size } = sample(comparison, group, outcome);
  if (!(size > 1.5 && variance > 0)) return bare(mean);
  const half = tValue(comparison.state.confidence, size - 1) * Math.sqrt(variance / (size - 1));
  return { value: mean, low: mean - half, high: mean + half };
}

/** Whether the policy gives one amount to all who are flagged, and another to the rest. */
export const isTwoValued = ({ state: { policy } }: Comparison): boolean =>
  policy.kind === "minmax" && policy.by === null;

/** Whether the policy is still the default, under which Δ is only a gap in chances. */
export function hasNoRange(comparison: Comparison): boolean {
  const { policy } = comparison.state;
  if (policy.kind !== "minmax" || policy.by !== null || policy.unit) return false;
  const [least, most] = policyRange(comparison);
  return least === 0 && most === 1;
}

/** The least and the most that the policy gives anyone. */
export function policyRange(comparison: Comparison): [number, number] {
  const { policy } = comparison.state;
  const ends = policy.kind === "function"
    ? penaltiesOf(comparison, policy.name)?.range ?? [0, 1]
    : policy.ranges.flatMap(endsOf);
  return [Math.min(...ends), Math.max(...ends)];
}

/** What a user's function gives the model in view. Undefined until Python has sent it. */
const penaltiesOf = ({ current, state }: Comparison, name: string) =>
  current.penalties.find((each) => each.name === name && each.model === state.model);

const isSameRange = (first: Range, second: Range): boolean =>
  first.tMin === second.tMin && first.tMax === second.tMax;

/** `tMax - tMin`, or NaN unless both face one and the same range. */
const sharedWidth = (own: Sample, base: Sample): number =>
  isSameRange(own, base) ? own.tMax - own.tMin : NaN;

const untested = (own: Sample, base: Sample): Test => (
  { delta: bare(own.mean - base.mean), pValue: NaN }
);

function test(comparison: Comparison, own: Sample, base: Sample): Test {
  const width = sharedWidth(own, base);
  const isAllOrNothing = comparison.state.policy.kind === "minmax" && width > 0;
  const hasNoSpread = own.variance === 0 || base.variance === 0;
  if (!(isAllOrNothing && hasNoSpread)) return welch(own, base, comparison.state.confidence);

  // Welch would take "nobody of two was flagged" for certainty. Δ is a gap in rates here.
  const flagged = ({ mean, tMin, size, pulls }: Sample): Proportion => (
    { p: clamp((mean - tMin) / width, 0, 1), n: size, pulls }
  );
  const gap = newcombe(flagged(own), flagged(base), comparison.z);
  return {
    delta: { value: own.mean - base.mean, low: gap.low * width, high: gap.high * width },
    pValue: scoreP(flagged(own), flagged(base)),
  };
}

function welch(own: Sample, base: Sample, confidence: number): Test {
  const canBeTested = Math.min(own.size, base.size) > 1 + 1e-9 && own.variance + base.variance > 0;
  if (!canBeTested) return untested(own, base);
  // The variance of each mean, and Satterthwaite's degrees of freedom.
  const first = own.variance / (own.size - 1);
  const second = base.variance / (base.size - 1);
  const freedom = (first + second) ** 2 /
    (first ** 2 / (own.size - 1) + second ** 2 / (base.size - 1));
  const value = own.mean - base.mean;
  const error = errorOfGap(Math.sqrt(first), Math.sqrt(second), correlationOf(own, base));
  const half = tValue(confidence, freedom) * error;
  return {
    delta: { value, low: value - half, high: value + half },
    pValue: studentP(value / error, freedom),
  };
}

/** Proposition 3.2, which holds only while both groups face the same policy. */
function bound(
  comparison: Comparison,
  sides: { group: Group; outcome: Outcome; against: Outcome; own: Sample; base: Sample },
): number {
  const { group, outcome, against, own, base } = sides;
  const { reference, scale } = comparison;
  const isMinMax = comparison.state.policy.kind === "minmax";
  const cutoff = comparison.cutoff(group);
  if (isMinMax && cutoff !== comparison.cutoff(reference)) return NaN;
  // The penalty jumps at the cutoff, so no class may reach across it.
  const edges = union(comparableEdges(comparison), isMinMax && !scale.complete ? [cutoff] : []);
  const distance = totalVariation(
    shares(comparison, group, outcome, edges),
    shares(comparison, reference, against, edges),
  );
  const most = sharedWidth(own, base) * distance;
  if (isMinMax || scale.complete) return most;
  // Bands can hide a shift within them, which a graded policy then reveals.
  return Math.max(most, Math.abs(own.mean - base.mean));
}
