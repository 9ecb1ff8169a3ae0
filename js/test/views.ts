/** What a view says and draws, in the form of Python's `_lead` and `_figures`. */

import { VIEW_MODULES } from "@python/view_modules.ts";
import type { Figure } from "../src/charts/figure.ts";
import type { Comparison } from "../src/core/comparison.ts";
import type { Group } from "../src/core/counts/study.ts";
import type { Exact } from "../src/core/results/exact.ts";
import type { Answers } from "../src/store/answers.ts";
import type { ViewName } from "../src/wire/catalogue.ts";

interface ViewModule {
  lead?(comparison: Comparison, options: unknown, exact: Exact, answers: Answers): string;
  figures?(
    comparison: Comparison,
    options: unknown,
    groups: Group[],
    exact: Exact,
    answers: Answers,
  ): Figure[];
}

export function shownBy(
  view: ViewName,
  comparison: Comparison,
  options: unknown,
  exact: Exact,
  answers: Answers,
) {
  const module = VIEW_MODULES[view] as ViewModule;
  const figures = module.figures?.(comparison, options, comparison.ranked, exact, answers) ?? [];
  return {
    lead: module.lead?.(comparison, options, exact, answers) ?? null,
    figures: figures.map((figure) => (
      { ...figure, series: figure.series.map(({ label, rank }) => [label, rank]) }
    )),
  };
}
