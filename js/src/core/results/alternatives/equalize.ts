/** Cutoffs that match the reference at its own cutoff. */

import { EQUALIZED } from "@python/core/results/alternatives/equalize.ts";
import type { Equalized } from "@python/types.ts";
import { argMin, sum } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import type { Group } from "../../counts/study.ts";
import type { Cells } from "../../counts/cells.ts";
import { value } from "../../metrics.ts";
import { bare, type Estimate } from "../../stats/intervals.ts";
import { percentiles, resample } from "../../stats/resampling.ts";

const NONE = { value: 0, low: 0, high: 0 };

/** The larger of a criterion's gaps between some counts and the reference's. */
export function remainingGap(comparison: Comparison, criterion: Equalized, cells: Cells): number {
  return Math.max(
    ...EQUALIZED[criterion].map((name) =>
      Math.abs(
        value(comparison.study.metric(name), cells) - comparison.rate(name, comparison.reference),
      )
    ),
  );
}

/** What `remainingGap` would be on new people: its mean and interval. */
export function gapToExpect(comparison: Comparison, criterion: Equalized, group: Group): Estimate {
  const [own, base] = [group, comparison.reference].map((side) => comparison.counts(side));
  if (group === comparison.reference) return NONE;
  if (Number.isNaN(remainingGap(comparison, criterion, own.weight))) return bare(NaN);
  const [held, { stops }] = [comparison.cutoff(comparison.reference), comparison.scale];
  // Beyond every score, nothing is left to chance.
  if (comparison.cutoff(group) === held && [stops[0], stops.at(-1)].includes(held)) return NONE;
  const differences = EQUALIZED[criterion].map((name) => {
    const metric = comparison.study.metric(name);
    const against = resample(metric, base, true);
    return resample(metric, own).map((draw, index) => draw - against[index]);
  });
  const around = (draws: Float64Array) =>
    percentiles(draws, sum([...draws]) / draws.length, [-1, 1])(comparison.z);
  const sizes = differences[0].map((_, index) =>
    Math.max(...differences.map((draws) => Math.abs(draws[index])))
  );
  // No draw is exactly zero, but the gap may be, wherever a rate's own interval allows it.
  const low = Math.max(0, ...differences.map(around).flatMap((each) => [each.low, -each.high]));
  return { ...around(sizes), low };
}

/** Undefined when the reference has no such rate to match. */
export function holdingReference(
  comparison: Comparison,
  criterion: Equalized,
): Map<Group, number> | undefined {
  if (
    Number.isNaN(
      remainingGap(comparison, criterion, comparison.counts(comparison.reference).weight),
    )
  ) return undefined;
  const held = comparison.cutoff(comparison.reference);
  const extraCounts = comparison.current.extra_counts;
  const nearestFirst = [held, ...comparison.scale.stops]
    .sort((a, b) => Math.abs(a - held) - Math.abs(b - held));
  return new Map(comparison.groups.map((group) => {
    const pool = comparison.pool(group);
    const stops = pool.below(held, extraCounts) ? nearestFirst : nearestFirst.slice(1);
    const gaps = stops.map((stop) =>
      remainingGap(comparison, criterion, pool.counts(stop, extraCounts).weight)
    );
    return [group, stops[Math.max(argMin(gaps), 0)]];
  }));
}
