/** Cutoffs that match the reference at its own cutoff. */

import { EQUALIZED } from "@python/core/results/alternatives/equalize.ts";
import type { Equalized } from "@python/types.ts";
import { argMin, sum } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import type { Group } from "../../counts/study.ts";
import type { Cells } from "../../counts/cells.ts";
import { proportion, value } from "../../metrics.ts";
import { correlationOf } from "../../stats/correlation.ts";
import { bare, type Estimate } from "../../stats/intervals.ts";
import { drawsOfGap, percentiles, resample } from "../../stats/resampling.ts";

const NO_GAP: Estimate = { value: 0, low: 0, high: 0 };

/** The distance of some counts from the reference's; for a criterion of two rates, the larger. */
export function remainingGap(comparison: Comparison, criterion: Equalized, cells: Cells): number {
  const gaps = EQUALIZED[criterion].map((name) => {
    const rate = value(comparison.study.metric(name), cells);
    return Math.abs(rate - comparison.rate(name, comparison.reference));
  });
  return Math.max(...gaps);
}

/**
 * What `remainingGap` would be on new people: its mean and interval.
 *
 * Cutoffs that were fitted to a sample also cancel its chance errors, which new people lack.
 */
export function gapToExpect(comparison: Comparison, criterion: Equalized, group: Group): Estimate {
  const { reference, scale: { stops } } = comparison;
  if (group === reference) return NO_GAP;
  const own = comparison.counts(group);
  if (Number.isNaN(remainingGap(comparison, criterion, own.weight))) return bare(NaN);
  const held = comparison.cutoff(reference);
  const isBeyondEveryScore = held === stops[0] || held === stops.at(-1);
  // Both flag all or none, whoever comes.
  if (isBeyondEveryScore && comparison.cutoff(group) === held) return NO_GAP;

  const differences = EQUALIZED[criterion].map((name) => {
    const metric = comparison.study.metric(name);
    const base = resample(metric, comparison.counts(reference), { asReference: true });
    const correlation = correlationOf(
      proportion(metric, own),
      proportion(metric, comparison.counts(reference)),
    );
    return drawsOfGap(resample(metric, own), base, correlation);
  });
  return sizeOfGap(differences, comparison.z);
}

/** The mean and interval of the larger absolute gap, from draws of each rate's signed one. */
function sizeOfGap(differences: Float64Array[], z: number): Estimate {
  const estimate = (draws: Float64Array) =>
    percentiles(draws, sum([...draws]) / draws.length, [-1, 1])(z);
  const sizes = differences[0].map((_, draw) =>
    Math.max(...differences.map((draws) => Math.abs(draws[draw])))
  );
  // No draw is exactly zero, but the gap may be, wherever each rate's own interval allows it.
  let least = 0;
  for (const signed of differences.map(estimate)) least = Math.max(least, signed.low, -signed.high);
  return { ...estimate(sizes), low: least };
}

/** Each group's stop that comes closest to the reference. Undefined if that has no rate to match. */
export function holdingReference(
  comparison: Comparison,
  criterion: Equalized,
): Map<Group, number> | undefined {
  const { reference, current: { extra_counts } } = comparison;
  const gapOf = (cells: Cells) => remainingGap(comparison, criterion, cells);
  if (Number.isNaN(gapOf(comparison.counts(reference).weight))) return undefined;
  const held = comparison.cutoff(reference);
  // Of equally good cutoffs take the nearest; a group with no such rate then keeps the shared one.
  const nearestFirst = comparison.scale.stops
    .toSorted((a, b) => Math.abs(a - held) - Math.abs(b - held));
  return new Map(comparison.groups.map((group) => {
    const pool = comparison.pool(group);
    const isHeldCounted = pool.below(held, extra_counts) !== undefined;
    const cutoffs = isHeldCounted ? [held, ...nearestFirst] : nearestFirst;
    const best = argMin(cutoffs.map((cutoff) => gapOf(pool.counts(cutoff, extra_counts).weight)));
    return [group, cutoffs[best < 0 ? 0 : best]];
  }));
}
