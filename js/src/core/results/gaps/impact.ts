/** The gap in expected penalty. */

import { clamp, divide, union } from "../../arrays.ts";
import { type Moments, poolMoments } from "../../stats/moments.ts";
import type { Comparison } from "../../comparison.ts";
import { type Outcome, partWith } from "../../counts/parts.ts";
import { found, type Group } from "../../counts/study.ts";
import { effectiveSizeOfMean, hasEffectiveSizes } from "../../stats/effective_size.ts";
import { bare, type Estimate, newcombe } from "../../stats/intervals.ts";
import { scoreP } from "../../stats/significance.ts";
import { studentP, tValue } from "../../stats/special.ts";
import { comparableEdges, shares, totalVariation } from "./distances.ts";

/** The penalties of one group's people with one outcome. */
export interface Sample extends Moments {
  size: number;
  /** The policy's range; NaN where these people face several. */
  range: [number, number];
}

export interface Impact {
  mean: number;
  referenceMean: number;
  delta: Estimate;
  pValue: number;
  bound: number;
}

export function sample(comparison: Comparison, group: Group, outcome: Outcome): Sample {
  const { policy } = comparison.state;
  const size = sizeOf(comparison, group, outcome);
  if (policy.kind === "function") {
    const known = functionResults(comparison, policy.name);
    if (!known) return { mean: NaN, variance: NaN, size, range: [NaN, NaN] };
    return {
      ...comparison.pool(group).momentsOf(known.moments, outcome),
      size,
      range: known.range,
    };
  }
  const { by } = policy;
  const parts = (by === null ? [""] : comparison.strata(by)).map((label) => {
    const pool = (by === null ? comparison : comparison.stratum(by, label)).pool(group);
    const [, tMin = NaN, tMax = NaN] = policy.ranges.find(([name]) => name === label) ?? [];
    const { weight } = pool.total(outcome);
    let share, spread;
    if (policy.kind === "minmax") {
      share = 1 -
        found(
            pool.below(comparison.cutoff(group), comparison.current.extra_counts),
            "count",
          )[partWith(outcome)]
            .weight / weight;
      spread = share * (1 - share);
    } else {
      const [[low, high], scores] = [
        policy.scale ?? comparison.scale.span,
        pool.scoreMoments(outcome),
      ];
      share = divide(scores.mean - low, high - low);
      spread = divide(scores.variance, (high - low) ** 2);
    }
    const width = tMax - tMin;
    return { weight, tMin, tMax, mean: tMin + share * width, variance: spread * width ** 2 };
  }).filter((part) => part.weight > 0);
  const { tMin = NaN, tMax = NaN } = parts[0] ?? {};
  const oneRange = parts.every((part) => part.tMin === tMin && part.tMax === tMax);
  return { ...poolMoments(parts), size, range: oneRange ? [tMin, tMax] : [NaN, NaN] };
}

/** The effective size. A graded policy is taken to rise evenly across the histogram's bars. */
function sizeOf(comparison: Comparison, group: Group, outcome: Outcome): number {
  const { scale, state: { policy }, current: { extra_counts } } = comparison;
  if (!hasEffectiveSizes(comparison.about)) return comparison.pool(group).total(outcome).people;
  const edges = policy.kind === "minmax"
    ? [-Infinity, comparison.cutoff(group), Infinity]
    : scale.bars;
  const by = policy.kind === "function" ? null : policy.by;
  const ranges = new Map(
    policy.kind === "function" ? [] : policy.ranges.map(([name, ...ends]) => [name, ends]),
  );
  const parts = (by === null ? [""] : comparison.strata(by)).flatMap((label) => {
    const pool = (by === null ? comparison : comparison.stratum(by, label)).pool(group);
    const [least, most] = by === null ? policyRange(comparison) : ranges.get(label) ?? [NaN, NaN];
    return pool.bands(edges, extra_counts).map((band, step) => (
      {
        value: least + (most - least) * step / Math.max(edges.length - 2, 1),
        totals: band[partWith(outcome)],
      }
    ));
  }).filter(({ totals }) => totals.people > 0);
  return effectiveSizeOfMean(parts);
}

export function impact(
  comparison: Comparison,
  group: Group,
  outcome: Outcome,
  against = outcome,
): Impact {
  const [own, base] = [
    sample(comparison, group, outcome),
    sample(comparison, comparison.reference, against),
  ];
  const sameRange = own.range[0] === base.range[0] && own.range[1] === base.range[1];
  const width = sameRange ? own.range[1] - own.range[0] : NaN;
  const isMinMax = comparison.state.policy.kind === "minmax";
  const delta = own.mean - base.mean;

  let test = { delta: bare(delta), pValue: NaN };
  if (group !== comparison.reference || outcome !== against) {
    const asRates = isMinMax && width > 0 && (own.variance === 0 || base.variance === 0);
    test = asRates
      ? ratesTest(own, base, width, comparison.z)
      : welch(own, base, comparison.state.confidence);
  }

  return {
    mean: own.mean,
    referenceMean: base.mean,
    ...test,
    // A drag seldom needs it.
    get bound() {
      if (isMinMax && comparison.cutoff(group) !== comparison.cutoff(comparison.reference)) {
        return NaN;
      }
      const cut = isMinMax && !comparison.scale.complete ? [comparison.cutoff(group)] : [];
      const edges = union(comparableEdges(comparison), cut);
      const bound = width * totalVariation(
        shares(comparison, group, [outcome], edges),
        shares(comparison, comparison.reference, [against], edges),
      );
      return isMinMax || comparison.scale.complete ? bound : Math.max(bound, Math.abs(delta));
    },
  };
}

/** Whether the policy gives one amount to all who are flagged, and another to the rest. */
export const isTwoValued = ({ state: { policy } }: Comparison): boolean =>
  policy.kind === "minmax" && policy.by === null;

/** Whether the policy is still the default, under which Δ is only a gap in chances. */
export const hasNoRange = (comparison: Comparison): boolean =>
  isTwoValued(comparison) && String(policyRange(comparison)) === "0,1" &&
  comparison.state.policy.kind === "minmax" && !comparison.state.policy.unit;

/** The least and the most that the policy gives anyone. */
export function policyRange(comparison: Comparison): [number, number] {
  const { policy } = comparison.state;
  const ends = policy.kind === "function"
    ? functionResults(comparison, policy.name)?.range ?? [0, 1]
    : policy.ranges.flatMap(([, ...range]) => range);
  return [Math.min(...ends), Math.max(...ends)];
}

const functionResults = ({ current, state }: Comparison, name: string) =>
  current.penalties.find((each) => each.name === name && each.model === state.model);

/** A group's mean penalty, with its t interval. */
export function meanPenalty(comparison: Comparison, group: Group, outcome: Outcome): Estimate {
  const { mean, variance, size } = sample(comparison, group, outcome);
  if (!(size > 1.5 && variance > 0)) return bare(mean);
  const half = tValue(comparison.state.confidence, size - 1) * Math.sqrt(variance / (size - 1));
  return { value: mean, low: mean - half, high: mean + half };
}

function ratesTest(own: Sample, base: Sample, width: number, z: number) {
  const [a, b] = [own, base].map(({ mean, range, size }) => ({
    p: clamp((mean - range[0]) / width, 0, 1),
    n: size,
  }));
  const { low, high } = newcombe(a, b, z);
  const delta = { value: own.mean - base.mean, low: low * width, high: high * width };
  return { delta, pValue: scoreP(a, b) };
}

function welch(own: Sample, base: Sample, confidence: number) {
  const value = own.mean - base.mean;
  if (!(Math.min(own.size, base.size) > 1 + 1e-9 && own.variance + base.variance > 0)) {
    return { delta: bare(value), pValue: NaN };
  }
  const [a, b] = [own, base].map((side) => side.variance / (side.size - 1));
  const freedom = (a + b) ** 2 / (a ** 2 / (own.size - 1) + b ** 2 / (base.size - 1));
  const error = Math.sqrt(a + b);
  const half = tValue(confidence, freedom) * error;
  const delta = { value, low: value - half, high: value + half };
  return { delta, pValue: studentP(value / error, freedom) };
}
