/** Adverse impact in the layout of New York City's Local Law 144. */

import { NOT_SHOWN } from "@python/core/counts/factor.ts";
import { MISSING } from "@python/core/counts/factor.ts";
import {
  ABOVE,
  IN_NO_CATEGORY,
  NOT_ABOVE,
  SMALL_CATEGORY,
  TOO_SMALL,
} from "@python/core/results/selection/local_law_144.ts";
import type { Labels } from "@python/types.ts";
import { remember, sum } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import { idOf } from "../../counts/study.ts";
import { addCells, type Counts, poolCounts } from "../../counts/cells.ts";
import type { BucketTotals } from "../../counts/tally.ts";
import { benefit, type Selection, selections } from "./adverse_impact.ts";

export interface Median {
  value: number;
  /** Empty where there is no filter to make that a question. */
  whose: string;
  is_exact: boolean;
  /** Those at or below it. */
  totals: BucketTotals;
}

export function selectedAs(comparison: Comparison, median?: Median): string {
  if (!median) return benefit(comparison);
  return comparison.state.favorable === false ? NOT_ABOVE : ABOVE;
}

/** Each group column alone and then their crossing, each ending with its unknowns. */
export function localLaw144(
  comparison: Comparison,
  median: Median | undefined,
  excludeSmall: boolean,
): [string, Selection[]][] {
  const { study, state, current } = comparison;
  const names = study.layout.groups.map((factor) => factor.name);
  const part = (labels: Labels, columns: string[]) => columns.map((n) => labels[names.indexOf(n)]);
  const finest = [...study.grouping(names).values()].map((group) => {
    const pool = comparison.pool(group);
    const cutoff = comparison.cutoff(comparison.find(part(group.labels, state.group_by)));
    const counts = median
      ? pool.countsAbove(median.totals)
      : pool.counts(cutoff, current.extra_counts);
    return { labels: group.labels, counts };
  });
  const everyone = sum(finest.map(({ counts }) => addCells(counts.weight)));
  return [...names.map((name) => [name]), ...names.length > 1 ? [names] : []].map((columns) => {
    const [grouping, members] = [study.grouping(columns), new Map<string, Counts[]>()];
    for (const { labels, counts } of finest) {
      const id = idOf(part(labels, columns));
      remember(members, grouping.get(id)?.isUnknown ? MISSING : id, () => []).push(counts);
    }
    const known = [...grouping.values()].filter(({ isUnknown }) => !isUnknown).map(
      ({ id, label, buckets }) => {
        const counts = poolCounts(members.get(id) ?? []);
        const isSmall = excludeSmall && addCells(counts.weight) < SMALL_CATEGORY * everyone;
        return {
          label,
          counts,
          note: study.isWithheld(buckets, state.where) ? NOT_SHOWN : isSmall ? TOO_SMALL : "",
        };
      },
    );
    const unknown = {
      label: MISSING,
      counts: poolCounts(members.get(MISSING) ?? []),
      note: IN_NO_CATEGORY,
    };
    const rows = selections(comparison, [...known, unknown]);
    rows[known.length].rate = NaN;
    return [columns.join(" × "), rows];
  });
}
