/** A regression that Python ran. */

import type { Term } from "@python/types.ts";
import { points, pValue, ratioFormat, signed, thousandths } from "./numbers.ts";
import type { Table } from "./table.ts";

export function termsTable(terms: Term[]): Table {
  const columns: Table["columns"] = [
    ["Term"],
    ["Estimate", thousandths],
    ["SE", thousandths],
    ["Odds ratio", ratioFormat(1)],
    ["p", pValue],
  ];
  if (terms.some((term) => term.marginal_effect !== null)) {
    columns.push(["Mean effect, points", signed(points)]);
  }
  const rows = terms.map(({ term, estimate, se, odds_ratio, p_value, marginal_effect }) =>
    [term, estimate, se, odds_ratio, p_value, marginal_effect].slice(0, columns.length)
      .map((figure) => figure ?? NaN)
  );
  return { columns, rows };
}
