/** Cutoffs that match the reference at its own cutoff, as in core/equalize.py. */

import type { Comparison } from "../comparison.ts";
import { argMin } from "../arrays.ts";
import { type Cells, value } from "../metrics.ts";
import type { Group } from "../counts/study.ts";

/** The larger of a criterion's gaps between some counts and the reference's. */
export function remainingGap(c: Comparison, criterion: string, cells: Cells): number {
  return Math.max(
    ...c.about.equalized[criterion].map((name) =>
      Math.abs(value(c.study.metric(name), cells) - c.rate(name, c.reference))
    ),
  );
}

/** Undefined when the reference has no such rate to match. */
export function holdingReference(c: Comparison, criterion: string): Map<Group, number> | undefined {
  if (Number.isNaN(remainingGap(c, criterion, c.counts(c.reference).weight))) return undefined;
  const [held, { pins }] = [c.cutoff(c.reference), c.moment];
  const nearestFirst = [held, ...c.scale.stops]
    .sort((a, b) => Math.abs(a - held) - Math.abs(b - held));
  return new Map(c.groups.map((group) => {
    const pool = c.pool(group);
    const stops = pool.below(held, pins) ? nearestFirst : nearestFirst.slice(1);
    const gaps = stops.map((stop) => remainingGap(c, criterion, pool.counts(stop, pins).weight));
    return [group, stops[Math.max(argMin(gaps), 0)]];
  }));
}
