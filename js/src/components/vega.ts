/** Compile a chart template into a running Vega view. */

import { parse, View } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { compile, type TopLevelSpec } from "vega-lite";
import { Handler } from "vega-tooltip";
import type { ChartKit, Json } from "../core/wire.ts";

function fill(template: unknown, blanks: Json): unknown {
  if (typeof template === "string") {
    return template[0] === "$" ? blanks[template.slice(1)] : template;
  }
  if (Array.isArray(template)) return template.map((part) => fill(part, blanks));
  if (!template || typeof template !== "object") return template;
  return Object.fromEntries(
    Object.entries(template).map(([key, part]) => [key, fill(part, blanks)])
      .filter(([, part]) => part !== undefined),
  );
}

const THEMES = {
  light: { ink: "#1c2128", muted: "#59636e", line: "#e2e5e9" },
  dark: { ink: "#e8eaed", muted: "#a3abb5", line: "#33383f" },
};

export interface Frame {
  width: number;
  isDark: boolean;
  font: string;
  /** Room around the plot. It is fixed, so that nothing moves when the data does. */
  padding: { left: number; right: number; top: number; bottom: number };
}

export function createView(
  el: HTMLElement,
  kit: ChartKit,
  name: string,
  given: Json,
  frame: Frame,
) {
  const { isDark, font, padding } = frame;
  const theme = isDark ? "dark" : "light";
  const { ink, muted, line } = THEMES[theme];
  const width = Math.max(frame.width - padding.left - padding.right, 60);
  const named = Object.fromEntries(kit.datasets.map((dataset) => [dataset, { name: dataset }]));
  const blanks = { ...kit.defaults, ...named, ink, muted, legend: null, width, ...given };
  const spec = {
    ...fill(kit.templates[name], blanks) as Json,
    padding,
    autosize: { type: "none" },
  };
  const config = {
    font,
    // The chart is labelled as a whole and has a table. This also keeps titles out of expressions.
    aria: false,
    background: "transparent",
    view: { stroke: null },
    text: { fontSize: 12 },
    axis: {
      labelColor: muted,
      labelFontSize: 11.5,
      titleColor: muted,
      titleFontSize: 12,
      titleFontWeight: "normal" as const,
      titleLimit: Math.max(frame.width - 20, 200),
      labelSeparation: 6,
      gridColor: line,
      domainColor: line,
      tickColor: line,
    },
    axisDiscrete: { labelColor: ink, labelFontSize: 12.5 },
  };
  // The interpreter needs no eval, which a strict content security policy forbids.
  const runtime = parse(compile(spec as TopLevelSpec, { config }).spec, undefined, { ast: true });
  const tooltip = new Handler({ theme }).call;
  return new View(runtime, {
    renderer: "svg",
    container: el,
    expr: expressionInterpreter,
    tooltip,
  });
}
