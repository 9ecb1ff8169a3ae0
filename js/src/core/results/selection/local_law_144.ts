/** Adverse impact in the layout of New York City's Local Law 144. */

import { MISSING, NOT_SHOWN } from "@python/core/counts/factor.ts";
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
import { benefit, type Category, type Selection, selections } from "./adverse_impact.ts";

export interface Median {
  value: number;
  /** Whose it is. Empty where there is no filter to make that a question. */
  whose: string;
  /** False where the scores are on a grid, and it is the nearest cutoff of that. */
  is_exact: boolean;
  /** Those at or below it. */
  totals: BucketTotals;
}

export function selectedAs(comparison: Comparison, median?: Median): string {
  if (!median) return benefit(comparison);
  return comparison.state.favorable === false ? NOT_ABOVE : ABOVE;
}

/** A group of all the group columns crossed. Every row of every table is made of these. */
interface FinestGroup {
  /** Its labels in some of the columns. */
  labelsIn(columns: string[]): Labels;
  counts: Counts;
}

/** A table for each category, under its title, over everyone whom the filter keeps. */
export function localLaw144(
  comparison: Comparison,
  median: Median | undefined,
  excludeSmall: boolean,
): [string, Selection[]][] {
  const names = comparison.study.layout.groups.map((factor) => factor.name);
  const finest = finestGroups(comparison, names, median);
  return categories(names).map((columns) => [
    columns.join(" × "),
    categoryTable(comparison, finest, columns, excludeSmall),
  ]);
}

/** Each group column alone, and then their crossing. */
function categories(names: string[]): string[][] {
  const alone = names.map((name) => [name]);
  return names.length > 1 ? [...alone, names] : alone;
}

/** With a median, to be above it is to be flagged. Otherwise the audit's own cutoffs decide. */
function finestGroups(comparison: Comparison, names: string[], median?: Median): FinestGroup[] {
  const { study, state, current } = comparison;
  return [...study.grouping(names).values()].map((group) => {
    const labelsIn = (columns: string[]) =>
      columns.map((column) => group.labels[names.indexOf(column)]);
    const pool = comparison.pool(group);
    if (median) return { labelsIn, counts: pool.countsAbove(median.totals) };
    const cutoff = comparison.cutoff(comparison.find(labelsIn(state.group_by)));
    return { labelsIn, counts: pool.counts(cutoff, current.extra_counts) };
  });
}

/** A row for each known group, and a last one for all whose group is not known. */
function categoryTable(
  comparison: Comparison,
  finest: FinestGroup[],
  columns: string[],
  excludeSmall: boolean,
): Selection[] {
  const { study, state } = comparison;
  const grouping = study.grouping(columns);
  const tablesOfGroup = new Map<string, Counts[]>();
  const tablesOfUnknown: Counts[] = [];
  for (const { labelsIn, counts } of finest) {
    const id = idOf(labelsIn(columns));
    if (grouping.get(id)?.isUnknown) tablesOfUnknown.push(counts);
    else remember(tablesOfGroup, id, () => []).push(counts);
  }

  const everyone = sum(finest.map(({ counts }) => addCells(counts.weight))) +
    undecided(comparison, study.layout.groups.map((factor) => factor.name));
  const uncounted = undecided(comparison, columns);
  const least = excludeSmall ? SMALL_CATEGORY * everyone : 0;
  const known = [...grouping.values()].filter(({ isUnknown }) => !isUnknown);
  const ofKnown = known.map(({ id, label, levels, buckets }): Category => {
    const counts = poolCounts(tablesOfGroup.get(id) ?? []);
    if (study.isWithheld(buckets, state.where)) return { label, levels, counts, note: NOT_SHOWN };
    return { label, levels, counts, note: addCells(counts.weight) < least ? TOO_SMALL : "" };
  });
  const counts = poolCounts(tablesOfUnknown);
  const buckets = [...grouping.values()].flatMap((group) => group.isUnknown ? group.buckets : []);
  // Those of no known group may themselves be a group that was too small.
  let mayHideSome = comparison.about.groups_withheld || study.isWithheld(buckets, state.where);
  // `min_group_size` takes their levels from the undecided, so a filter cannot find them.
  if (state.where.length && comparison.about.undecided.some(([, levels]) => !levels.length)) {
    mayHideSome = true;
  }
  const unknown = {
    label: MISSING,
    levels: [],
    counts,
    note: mayHideSome && !addCells(counts.weight) && !uncounted ? NOT_SHOWN : IN_NO_CATEGORY,
  };
  const rows = selections(comparison, [...ofKnown, unknown]);
  // The unknown are counted, but given no rate.
  const last = rows[ofKnown.length];
  last.rate = NaN;
  if (uncounted) {
    last.n += uncounted;
    last.people += uncounted;
    last.selected = NaN;
  }
  return rows;
}

/** The people with no decision whom the filter keeps, and who are unknown in any of the columns. */
function undecided({ about, state }: Comparison, columns: string[]): number {
  const found = about.undecided.filter(([unknownIn, levels]) => {
    const labelIn = new Map(levels);
    const isKept = state.where.every(([name, kept]) =>
      kept.some((label) => label === labelIn.get(name))
    );
    return isKept && unknownIn.some((name) => columns.includes(name));
  });
  return sum(found.map(([, , people]) => people));
}
