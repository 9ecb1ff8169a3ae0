/** Cutoffs that match the reference at its own cutoff, as in core/equalize.py. */

import type { Comparison } from "../comparison.ts";
import { argMin } from "../arrays.ts";
import { type Cells, value } from "../metrics.ts";
import type { Group } from "../counts/study.ts";

/** The larger of a criterion's gaps between some counts and the reference's. */
export function remainingGap(comparison: Comparison, criterion: string, cells: Cells): number {
  return Math.max(
    ...comparison.about.equalized[criterion].map((name) =>
      Math.abs(
        value(comparison.study.metric(name), cells) - comparison.rate(name, comparison.reference),
      )
    ),
  );
}

/** Undefined when the reference has no such rate to match. */
export function holdingReference(
  comparison: Comparison,
  criterion: string,
): Map<Group, number> | undefined {
  if (
    Number.isNaN(
      remainingGap(comparison, criterion, comparison.counts(comparison.reference).weight),
    )
  ) return undefined;
  const [held, { pins }] = [comparison.cutoff(comparison.reference), comparison.moment];
  const nearestFirst = [held, ...comparison.scale.stops]
    .sort((a, b) => Math.abs(a - held) - Math.abs(b - held));
  return new Map(comparison.groups.map((group) => {
    const pool = comparison.pool(group);
    const stops = pool.below(held, pins) ? nearestFirst : nearestFirst.slice(1);
    const gaps = stops.map((stop) =>
      remainingGap(comparison, criterion, pool.counts(stop, pins).weight)
    );
    return [group, stops[Math.max(argMin(gaps), 0)]];
  }));
}
