/** The charts that the build compiled from Altair, and the values that their parameters take. */

import { CHARTS, type Family } from "@python/charts.ts";
import { LONGEST_LABEL } from "@python/charts/families.ts";
import { COLORS, INKS } from "@python/charts/palette.ts";
import { parse, type Spec, View } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { Handler } from "vega-tooltip";
import { range, sum } from "../core/arrays.ts";
import type { Figure } from "./figure.ts";
import { styleOf, type Theme } from "./palette.ts";

const LETTER_WIDTH = 7;
const KEY = { entry: 44, row: 17, offset: 8 };
const AXIS_ROOM = 60;

const longest = (labels: readonly unknown[]) =>
  Math.max(0, ...labels.map((label) => String(label).length));

/** As many as fit. Vega fills the key row by row, and makes a column as wide as its longest name. */
function keyColumns({ series, has_key }: Figure, width: number): number {
  const widthOf = (columns: number) =>
    sum(
      range(columns).map((column) => {
        const names = series.filter((_, position) => position % columns === column);
        return KEY.entry + LETTER_WIDTH * longest(names.map(({ label }) => label));
      }),
    );
  let columns = has_key ? series.length : 1;
  while (columns > 1 && widthOf(columns) > width - AXIS_ROOM) columns--;
  return Math.max(columns, 1);
}

/** The room around the plot. It depends on no figure, so that nothing moves during a drag. */
export function margins(figure: Figure, width: number) {
  const keyRows = Math.ceil(figure.series.length / keyColumns(figure, width));
  const top = 8 + (figure.has_key ? KEY.offset + KEY.row * keyRows : 0);
  if (figure.family !== "estimates" && figure.family !== "ratios") {
    return { left: AXIS_ROOM, right: 14, top, bottom: 42 };
  }
  const left = LETTER_WIDTH * Math.min(longest(figure.y.domain), LONGEST_LABEL) + 24;
  return { left, right: 176, top, bottom: 42 };
}

/** By the name of each of Vega's signals. */
export function parameters(figure: Figure, width: number, theme: Theme): Record<string, unknown> {
  const groups = figure.series.map(({ label }) => label);
  const styles = figure.series.map(({ rank }) => styleOf(rank, theme));
  const padding = margins(figure, width);
  const axes = (["x", "y"] as const).flatMap((name) =>
    Object.entries(figure[name]).map(([part, value]) => [`${name}_${part}`, value])
  );
  return {
    ...Object.fromEntries(axes),
    ...INKS[theme],
    palette: COLORS[theme],
    groups,
    colors: styles.map(({ color }) => color),
    shapes: styles.map(({ shape }) => shape),
    dashes: styles.map(({ dash }) => dash),
    key_labels: figure.has_key ? groups : [],
    key_columns: keyColumns(figure, width),
    key_label_limit: width - AXIS_ROOM - KEY.entry,
    padding,
    width: Math.max(width - padding.left - padding.right, 60),
    height: figure.height,
  };
}

export function createView(container: HTMLElement, family: Family, font: string, theme: Theme) {
  // The interpreter needs no eval, which a strict content security policy forbids.
  const config = { text: { font }, style: { "guide-label": { font }, "guide-title": { font } } };
  const runtime = parse(CHARTS[family] as Spec, config, { ast: true });
  const tooltip = new Handler({ theme }).call;
  return new View(runtime, { renderer: "svg", container, expr: expressionInterpreter, tooltip });
}
