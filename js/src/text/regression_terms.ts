/** A regression that Python ran. */

import type { Term } from "@python/types.ts";
import { decimal, pValue, thousandths } from "./numbers.ts";
import type { Table } from "./table.ts";

export const termsTable = (terms: Term[]): Table => ({
  columns: [["Term"], ["Estimate", thousandths], ["SE", thousandths], ["Odds ratio", decimal], [
    "p",
    pValue,
  ]],
  rows: terms.map((
    term,
  ) => [
    term.term,
    ...[term.estimate, term.se, term.odds_ratio, term.p_value].map((figure) => figure ?? NaN),
  ]),
});
