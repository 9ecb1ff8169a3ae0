/** A regression that Python ran. */

import { decimal, fixed, pValue } from "./numbers.ts";
import type { Table } from "./table.ts";
import type { Answer } from "../core/wire.ts";

export interface Term {
  term: string;
  estimate: number;
  se: number;
  p_value: number;
  odds_ratio: number;
  low: number;
  high: number;
}

export const termsOf = (answer: Answer | undefined): Term[] =>
  (answer?.rows ?? []).map((row) =>
    Object.fromEntries(
      Object.entries(row).map(([key, value]) => [key, value ?? NaN]),
    ) as unknown as Term
  );

export const termsTable = (terms: Term[]): Table => ({
  columns: [["Term"], ["Estimate", fixed(3)], ["SE", fixed(3)], ["Odds ratio", decimal], [
    "p",
    pValue,
  ]],
  rows: terms.map((term) => [term.term, term.estimate, term.se, term.odds_ratio, term.p_value]),
});
