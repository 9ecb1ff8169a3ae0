/** Answers tests/mirror: one line of JSON in, and one line of the browser's figures out. */

import type { Patch, StoredAudit } from "@python/types.ts";
import { createInterface } from "node:readline";
import { Comparison } from "../src/core/comparison.ts";
import { unpacked } from "../src/wire/counts.ts";
import { toMarkdown } from "../src/notes/markdown.ts";
import { compiled } from "../src/core/formula.ts";
import { cellsOf } from "../src/core/counts/cells.ts";
import { simulatedAuc, simulatedCells } from "../src/core/simulation.ts";
import { find } from "../src/core/results/findings/ranking.ts";
import { asShown } from "../src/core/results/findings/shown.ts";
import { withPatch } from "../src/core/state/changes.ts";
import { Answers } from "../src/store/answers.ts";
import { exactFigures } from "../src/store/exact.ts";
import {
  count,
  decimal,
  fineShare,
  fixed,
  inPercent,
  inUnits,
  percent,
  rateDigits,
  type Rates,
  ratioFormat,
  share,
  signed,
} from "../src/text/numbers.ts";
import { readings } from "../src/teaching/typed_numbers.ts";
import type { ViewName } from "../src/wire/catalogue.ts";
import { answersAlong } from "./answers.ts";
import { everyEvidence } from "./evidence.ts";
import { everyFigure } from "./figures.ts";
import { shownBy } from "./views.ts";
import process from "node:process";

function opened({ about, layout, counts, current, answers }: StoredAudit) {
  const comparison = new Comparison(unpacked(about, layout, counts), current);
  const kept = new Answers();
  kept.keep(comparison, answers);
  return { comparison, exact: exactFigures(comparison, kept), kept };
}

function answer(line: string): unknown {
  const {
    simulate,
    formula,
    numbers,
    rates,
    audit,
    views,
    patches,
    markdown,
    steps,
    typed,
    evidence,
  } = JSON
    .parse(
      line,
    );
  if (simulate) {
    const [prevalence, separation, cutoff] = simulate;
    return { ...simulatedCells(prevalence, separation, cutoff), auc: simulatedAuc(separation) };
  }
  if (typed) return typed.map(readings);
  if (formula) return formula.cells.map(cellsOf).map(compiled(formula.tree));
  if (numbers) {
    const formats = [
      count,
      decimal,
      percent,
      signed(inPercent(1).size),
      fixed(0),
      share,
      fineShare,
    ];
    formats.push(ratioFormat(0.8), inPercent(0).size, inUnits(2).size);
    return formats.map((format) => numbers.map(Number).map(format));
  }
  if (rates) {
    return rates.map((pair: Rates) => {
      const digits = rateDigits([pair]);
      const gap = pair.own - pair.base;
      return [
        digits.value(pair.own),
        digits.value(pair.base),
        digits.size(gap),
        digits.atLeast(pair.own),
      ];
    });
  }
  if (steps) return answersAlong(audit, steps);
  if (evidence) return everyEvidence(evidence);
  const { comparison, exact, kept } = opened(audit);
  if (markdown) return toMarkdown(comparison.study, audit.notes.entries);
  if (views) {
    const shown = asShown(comparison, () => find(comparison, exact));
    return views.map(([view, options]: [ViewName, unknown]) =>
      shownBy(view, shown, options, exact, kept)
    );
  }
  if (patches) {
    let { state } = comparison;
    return patches.map((patch: Patch) => state = withPatch(comparison.study, state, patch));
  }
  return everyFigure(comparison, exact);
}

/** JSON has no NaN or infinity, and would turn both into null. */
const marked = (_: string, value: unknown) =>
  typeof value === "number" && !Number.isFinite(value) ? { float: String(value) } : value;

for await (const line of createInterface({ input: process.stdin })) {
  try {
    console.log(JSON.stringify(await answer(line), marked));
  } catch (error) {
    console.log(JSON.stringify({ failure: (error as Error).stack }));
  }
}
