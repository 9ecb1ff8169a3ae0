/** Adverse impact in words: the gap that the page is about, and then what the rule makes of it. */

import { NOISE } from "@python/core/arrays.ts";
import { FOUR_FIFTHS } from "@python/core/results/selection/adverse_impact.ts";
import { ABOVE, TOO_SMALL } from "@python/core/results/selection/local_law_144.ts";
import * as wording from "@python/text/selection.ts";
import { SMALL_GROUP } from "@python/text/sentences.ts";
import { sortedBy } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import { membersName } from "../core/counts/names.ts";
import { rateTest } from "../core/results/gaps/disparities.ts";
import type { Selection } from "../core/results/selection/adverse_impact.ts";
import { type Median, selectedAs } from "../core/results/selection/local_law_144.ts";
import { wilson } from "../core/stats/intervals.ts";
import { count, type Digits, rateDigits, ratioFormat } from "./numbers.ts";
import { metricDigits, ratesAgainst, ratioFormatOf } from "./rounding.ts";
import { counted, fill, joined } from "./sentences.ts";

export interface Layout {
  against: keyof typeof wording.BENCHMARK_NAMES;
  ll144: boolean;
  median?: Median;
}

/** Each table, under the columns that form its groups. */
export type Tables = [string, Selection[]][];

/** One table of ratios. */
interface Section {
  /** The groups that have a rate, and take part in the ratios. */
  rows: Selection[];
  /** The focus and the reference, if both are among its rows. */
  pair: Selection[];
  benchmark?: Selection;
  below: Selection[];
}

export const impactRatio = ratioFormat(FOUR_FIFTHS);

export function lead(comparison: Comparison, layout: Layout, tables: Tables): string {
  const isTrimmed = tables.some(([, rows]) => rows.some(({ note }) => note === TOO_SMALL));
  return joined(
    finding(comparison, layout, tables),
    isTrimmed && wording.SOME_UNRATED,
    comparison.about.groups_withheld && wording.SOME_WITHHELD,
  );
}

function sectionsOf(comparison: Comparison, layout: Layout, tables: Tables): Section[] {
  return tables.map(([title, all]) => {
    const rows = all.filter(({ note, rate }) => !note && !Number.isNaN(rate));
    const pair = comparison.pair.flatMap(({ label }) => rows.filter((row) => row.label === label));
    const isOurs = !layout.ll144 || title === comparison.state.group_by.join(" × ");
    return {
      rows,
      pair: isOurs && pair.length === 2 ? pair : [],
      benchmark: rows.find(({ isBenchmark }) => isBenchmark),
      below: rows.filter(({ isBelow }) => isBelow),
    };
  });
}

export function selectionDigits(comparison: Comparison, layout: Layout, tables: Tables): Digits {
  if (!layout.median) return metricDigits(comparison, "selection_rate");
  return rateDigits(
    sectionsOf(comparison, layout, tables).flatMap(({ rows, benchmark }) =>
      benchmark ? ratesAgainst(rows.map(({ compared }) => compared), rows.indexOf(benchmark)) : []
    ),
  );
}

function finding(comparison: Comparison, layout: Layout, tables: Tables): string {
  const sections = sectionsOf(comparison, layout, tables);
  const rated = sections.filter(({ benchmark, rows }) => benchmark && rows.length > 1);
  if (!rated.length) {
    if (!sections.some(({ rows }) => rows.some(({ isTested }) => isTested))) return wording.ALONE;
    const selected = selectedAs(comparison, layout.median);
    return fill(wording.NOBODY, { where: wording.NOBODY_WHERE[layout.against], selected });
  }

  // One table is put in words: by preference one with a sure shortfall, and the page's own.
  const [section] = sortedBy(rated, ({ below, pair }) => [
    !below.some((row) => isSignificant(comparison, row)),
    !below.length,
    !pair.length,
  ]);
  const digits = selectionDigits(comparison, layout, tables);
  const { pair: opening, isSure } = openingPair(comparison, section);
  const pair = sortedBy(opening, ({ rate }) => [rate]); // The worse off first.
  const failing = rated.filter(({ below }) => below.length).length;
  return joined(
    pairSentence(comparison, layout, pair, digits),
    ruleSentence(comparison, layout, section, pair, isSure, digits),
    smallerGap(comparison, layout, section, pair),
    failing > 0 && rated.length > 1 &&
      fill(wording.IN_TABLES, { count: failing, total: rated.length }),
  );
}

const isSignificant = ({ state }: Comparison, row: Selection): boolean =>
  row.pValue() < 1 - state.confidence;

/** Whether two rates differ by more than chance, as one of so many tests. */
const differ = (comparison: Comparison, [own, base]: Selection[], tests: number): boolean =>
  rateTest(comparison, own.compared, base.compared, tests) < 1 - comparison.state.confidence;

const pairsAmong = ({ length }: Selection[]): number => length * (length - 1) / 2;

/** The page's pair, unless its gap is not sure and another is. */
function openingPair(comparison: Comparison, { rows, pair }: Section) {
  if (pair.length && differ(comparison, pair, 1)) return { pair, isSure: true };
  // A small group's luck makes it neither the surely best placed nor the surely worst.
  const limits = (row: Selection) => wilson(row.compared, comparison.z);
  const [best] = sortedBy(rows, (row) => [-limits(row).low]);
  const [worst] = sortedBy(
    rows.filter((row) => row !== best),
    (row) => [limits(row).high],
  );
  for (const own of [...pair.slice(0, 1), worst]) {
    if (own.rate < best.rate && differ(comparison, [own, best], pairsAmong(rows))) {
      return { pair: [own, best], isSure: true };
    }
  }
  return { pair: pair.length ? pair : [worst, best], isSure: false };
}

/** As the findings put it: of those who are flagged, unless a harm spares only a minority. */
function pairSentence(
  comparison: Comparison,
  { median }: Layout,
  pair: Selection[],
  digits: Digits,
): string {
  const isHarm = comparison.state.favorable === false;
  const { people, were_flagged, were_clear } = comparison.about.phrases;
  let [own, base] = pair.map(({ rate }) => isHarm ? 1 - rate : rate);
  let hidden = "";
  if (isHarm && passes(1 - own, 1 - base) && Math.min(own, base) > 0 && !passes(own, base)) {
    hidden = fill(wording.HIDDEN, {
      ratio: ratioFormatOf(comparison)(own / base),
      selected: selectedAs(comparison, median),
    });
  }
  let event = median ? fill(wording.WERE, { side: ABOVE }) : were_flagged;
  if (isHarm && !median && own + base > 1 + NOISE) {
    [own, base, event] = [1 - own, 1 - base, were_clear];
  }
  const [who, others] = pair.map(({ levels }) => membersName(levels, people));
  return fill(wording.PAIR, {
    own: digits.value(own),
    who,
    event,
    base: digits.value(base),
    others,
    hidden,
  });
}

const passes = (own: number, base: number): boolean =>
  Math.min(own, base) >= (FOUR_FIFTHS - NOISE) * Math.max(own, base);

/** Who is below the line. Any doubt is tied to the ratio that it is about. */
function ruleSentence(
  comparison: Comparison,
  layout: Layout,
  { benchmark, below }: Section,
  pair: Selection[],
  isSure: boolean,
  digits: Digits,
): string {
  const top = benchmark!;
  let who: string = layout.ll144 ? wording.NO_CATEGORY_BELOW : wording.NONE_BELOW;
  let doubt = "";
  let byChance = "";
  let involved = pair;
  if (below.length) {
    const [named] = sortedBy(below, (row) => [
      !isSignificant(comparison, row),
      !pair.includes(row),
      row.ratio,
    ]);
    who = fill(below.length > 1 ? wording.SEVERAL_BELOW : wording.ONE_BELOW, {
      group: named.label,
      ratio: impactRatio(named.ratio),
      count: below.length - 1,
    });
    involved = [named, top];
    if (!isSignificant(comparison, named)) {
      [doubt, byChance] = isSure ? [wording.MAY_BE_CHANCE, ""] : ["", wording.BY_CHANCE];
    }
  }
  const [smaller] = sortedBy(involved, ({ people }) => [people]);
  if (smaller.people < SMALL_GROUP) {
    doubt = fill(wording.RESTS_ON_FEW, {
      people: count(smaller.people),
      counted: counted(comparison),
      group: smaller.label,
    });
  }
  const rule = fill(wording.RULE, {
    who,
    benchmark: wording.BENCHMARK_NAMES[layout.against],
    top: top.label,
    rate: digits.value(top.rate),
    selected: selectedAs(comparison, layout.median),
    doubt,
  });
  return joined(rule, byChance);
}

/** Passing four fifths is no clearance, where the gap is sure. */
function smallerGap(
  comparison: Comparison,
  layout: Layout,
  { rows, below, benchmark }: Section,
  pair: Selection[],
): string {
  const [worse, better] = pair;
  const tests = layout.against === "highest" ? pairsAmong(rows) : 1;
  if (worse.isBelow || below.some((row) => isSignificant(comparison, row))) return "";
  if (!passes(worse.rate, better.rate) || !differ(comparison, pair, tests)) return "";
  let size = "";
  if (better === benchmark) { // The table then has these figures.
    const people = fill(wording.SHORTFALL, {
      people: count(worse.toParity),
      counted: counted(comparison),
    });
    size = fill(wording.SIZE, {
      ratio: impactRatio(worse.ratio),
      shortfall: comparison.about.weighted ? "" : people, // Weights have no set scale.
    });
  }
  return fill(wording.SMALLER_GAP, { group: worse.label, size });
}
