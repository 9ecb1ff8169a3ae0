/** The charts that the build compiled from Altair, and the values that their parameters take. */

import { CHARTS, type Family } from "@python/charts.ts";
import { COLORS, INKS } from "@python/charts/palette.ts";
import { parse, type Spec, View } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { Handler } from "vega-tooltip";
import type { Figure } from "./figure.ts";
import { layoutOf } from "./layout.ts";
import { styleOf, type Theme } from "./palette.ts";

/** By the name of each of Vega's signals. */
export function parameters(figure: Figure, width: number, theme: Theme): Record<string, unknown> {
  const groups = figure.series.map(({ label }) => label);
  const styles = figure.series.map(({ rank }) => styleOf(rank, theme));
  const layout = layoutOf(figure, width);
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
    ...layout,
  };
}

export function createView(container: HTMLElement, family: Family, font: string, theme: Theme) {
  // The interpreter needs no eval, which a strict content security policy forbids.
  const config = { text: { font }, style: { "guide-label": { font }, "guide-title": { font } } };
  const runtime = parse(CHARTS[family] as Spec, config, { ast: true });
  const tooltip = new Handler({ theme }).call;
  return new View(runtime, { renderer: "svg", container, expr: expressionInterpreter, tooltip });
}
