/** Selection rates against the highest one. */

import { MISSING } from "@python/core/counts/factor.ts";
import { FOUR_FIFTHS, SMALL_CATEGORY } from "@python/core/results/adverse_impact.ts";
import type { Labels } from "@python/types.ts";
import { remember, sum } from "../arrays.ts";
import type { Comparison } from "../comparison.ts";
import { idOf, labelOf } from "../counts/study.ts";
import { addCells, type Counts, measured, poolCells, proportion } from "../metrics.ts";
import { bare, type Estimate, katz } from "../stats/intervals.ts";
import { proportionsP } from "../stats/significance.ts";

interface Category {
  label: string;
  counts: Counts;
  /** Why it has no ratio, if it has none. */
  note: string;
}

export interface Selection extends Category {
  n: number;
  selected: number;
  rate: number;
  ratio: Estimate;
  isHighest: boolean;
  isBelow: boolean;
  pValue: () => number;
  toFourFifths: number;
  toParity: number;
}

export function selections(comparison: Comparison, categories: Category[]): Selection[] {
  const { weighted } = comparison.about;
  const rows = categories.map((category) => {
    const own = proportion(comparison.study.metric("selection_rate"), category.counts);
    const cells = category.counts.weight;
    const rated = category.note ? { p: NaN, n: own.n } : own;
    return { ...category, rated, rate: own.p, n: addCells(cells), selected: cells.tp + cells.fp };
  });
  const height = (row: typeof rows[0]) => Number.isNaN(row.rated.p) ? -1 : row.rated.p;
  const top = rows.reduce((a, b) => (height(b) - height(a) || b.n - a.n) > 0 ? b : a);
  return rows.map((row) => {
    const ratio = katz(row.rated, top.rated, comparison.z);
    const needed = (share: number) => {
      const missing = Number.isNaN(ratio.value) ? NaN : (share * top.rated.p - row.rate) * row.n;
      return Math.max(weighted ? missing : Math.ceil(missing - 1e-7), 0);
    };
    return {
      ...row,
      ratio: row === top ? bare(ratio.value) : ratio,
      isHighest: row === top && !Number.isNaN(ratio.value),
      isBelow: ratio.value < FOUR_FIFTHS - 1e-12,
      pValue: () => row === top ? NaN : proportionsP(row.rated, top.rated, weighted),
      toFourFifths: needed(FOUR_FIFTHS),
      toParity: needed(1),
    };
  });
}

export const adverseImpact = (comparison: Comparison): Selection[] =>
  selections(
    comparison,
    comparison.groups.map((g) => ({
      label: g.label,
      counts: comparison.counts(g),
      note: g.labels.includes(MISSING) ? "unknown" : "",
    })),
  );

/** Each group column alone and then their crossing, each ending with its unknowns. */
export function localLaw144(
  comparison: Comparison,
  medianRule: boolean,
  excludeSmall: boolean,
): [string, Selection[]][] {
  const names = comparison.study.layout.groups.map((factor) => factor.name);
  const part = (labels: Labels, columns: string[]) => columns.map((n) => labels[names.indexOf(n)]);
  const finest = [...comparison.study.grouping(names).values()].map((group) => ({
    labels: group.labels,
    counts: medianRule && !comparison.about.decided
      ? comparison.pool(group).countsAboveMedian()
      : comparison.pool(group).counts(
        comparison.cutoff(comparison.find(part(group.labels, comparison.state.group_by))),
        comparison.current.extra_counts,
      ),
  }));
  const everyone = sum(finest.map(({ counts }) => addCells(counts.weight)));
  const pooled = (parts: Counts[] = []) => measured((m) => poolCells(parts.map((each) => each[m])));
  return [...names.map((name) => [name]), ...names.length > 1 ? [names] : []].map((columns) => {
    const members = new Map<string, Counts[]>();
    for (const { labels, counts } of finest) {
      const own = part(labels, columns);
      remember(members, own.includes(MISSING) ? MISSING : idOf(own), () => []).push(counts);
    }
    const known = [...comparison.study.grouping(columns).values()].filter(({ id }) =>
      members.has(id)
    )
      .map(({ id, labels }) => {
        const counts = pooled(members.get(id));
        const isSmall = excludeSmall && addCells(counts.weight) < SMALL_CATEGORY * everyone;
        return { label: labelOf(labels), counts, note: isSmall ? "under 2%" : "" };
      });
    const unknown = {
      label: MISSING,
      counts: pooled(members.get(MISSING)),
      note: "in no category",
    };
    const rows = selections(comparison, [...known, unknown]);
    rows[known.length].rate = NaN;
    return [columns.join(" × "), rows];
  });
}
