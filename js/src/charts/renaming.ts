/** A figure with some of its groups called something else, as small ones are. */

import { NAMED_BY_ROW } from "@python/charts/renaming.ts";
import type { Figure } from "./figure.ts";

interface Row {
  group?: string;
  label?: string;
}

export function renamed(figure: Figure, names: Map<string, string>): Figure {
  if (!figure.series.some(({ label }) => names.has(label))) return figure;
  const isNamedByRow = NAMED_BY_ROW.some((family) => family === figure.family);
  const renamedRow = (row: Row): Row => {
    const { group: old = "", label } = row;
    const group = names.get(old);
    if (group === undefined) return row;
    return { ...row, group, ...isNamedByRow && { label: label?.replace(old, () => group) } };
  };
  const data = Object.fromEntries(
    Object.entries(figure.data).map(([name, rows]) => [name, rows.map(renamedRow)]),
  );
  const series = figure.series.map(({ label, rank }) => ({
    label: names.get(label) ?? label,
    rank,
  }));
  const domain = isNamedByRow ? data.rows.map(({ label = "" }) => label) : figure.y.domain;
  return { ...figure, series, y: { ...figure.y, domain }, data };
}
