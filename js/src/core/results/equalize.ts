/** Cutoffs that match the reference at its own cutoff. */

import { EQUALIZED } from "@python/core/results/equalize.ts";
import type { Equalized } from "@python/types.ts";
import { argMin } from "../arrays.ts";
import type { Comparison } from "../comparison.ts";
import type { Group } from "../counts/study.ts";
import type { Cells } from "../formula.ts";
import { value } from "../metrics.ts";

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
