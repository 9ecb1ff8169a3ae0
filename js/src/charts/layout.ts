/** Where a chart's parts go at a given width. It depends on no value, so a drag moves nothing. */

import { ROW_HEIGHT } from "@python/charts/estimates.ts";
import { LETTER_WIDTH } from "@python/charts/figure.ts";
import { range, sum } from "../core/arrays.ts";
import type { Figure } from "./figure.ts";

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

const LINE = 15;
const [STACKED_ROW, NAME_MARGIN] = [84, 12];
/** Enough for a name in bold capitals. */
const BOLD_LETTER = 9;
/** For the figures beside a row of estimates, and the least that its plot may have beside them. */
const [FIGURES_ROOM, LEAST_PLOT] = [192, 220];
/** The same for a row that has two estimates. */
const SPANS_ROOM = 256;

function wrapped(text: string, room: number): string[] {
  const letters = Math.max(Math.floor(room / (LETTER_WIDTH - 0.4)), 8);
  return text.match(new RegExp(`\\S.{0,${letters - 1}}(?=\\s|$)|\\S{1,${letters}}`, "g")) ?? [""];
}

/** Names and figures stand beside the plot, or above each line where that would squeeze it. */
function rowLayout(figure: Figure, width: number) {
  const names = LETTER_WIDTH * longest(figure.y.domain) + 20;
  const figures = figure.family === "spans" ? SPANS_ROOM : FIGURES_ROOM;
  if (width - names - figures >= LEAST_PLOT) {
    const text = {
      is_stacked: false,
      name_dy: 0,
      figures_dx: 12,
      figures_dy: 0,
      figures_align: "left",
    };
    return { left: names, right: figures, extra: 0, text };
  }
  const lines = names + figures - 30 <= width ? 1 : 2;
  const text = {
    is_stacked: true,
    name_dy: -LINE * lines,
    figures_dx: lines > 1 ? 16 - width : 0,
    figures_dy: -LINE,
    figures_align: lines > 1 ? "left" : "right",
  };
  return { left: 8, right: 8, extra: LINE * lines - 4, text };
}

/** As `rowLayout`, for rows that hold a histogram each. Stacked text takes two lines of each row. */
function distributionLayout({ series, data, height }: Figure, width: number) {
  const left = BOLD_LETTER * longest(series.map(({ label }) => label)) + 2 * NAME_MARGIN + 12;
  const words = (data.rows as { mean: string; gap: string }[]).flatMap((
    row,
  ) => [row.mean, row.gap]);
  const right = LETTER_WIDTH * longest(words) + 24;
  if (width - left - right >= LEAST_PLOT) {
    return { left, right, height, extra: 0, text: { is_stacked: false, figures_dx: 16 } };
  }
  const text = { is_stacked: true, figures_dx: 16 - width };
  return { left: 8, right: 8, height: STACKED_ROW * series.length, extra: 0, text };
}

const LONGEST_STRATUM = 150;

/** The names of strata stand on end where they would not all fit side by side. */
function stratumLayout({ x: { domain } }: Figure, plot: number) {
  const name = LETTER_WIDTH * longest(domain);
  const isCrowded = (name + LETTER_WIDTH) * domain.length > plot;
  return {
    extra: isCrowded ? Math.max(Math.min(name, LONGEST_STRATUM) - LINE, 0) : 0,
    text: {
      stratum_angle: isCrowded ? -90 : 0,
      stratum_align: isCrowded ? "right" : "center",
      stratum_baseline: isCrowded ? "middle" : "top",
      stratum_limit: isCrowded ? LONGEST_STRATUM : 0,
    },
  };
}

/** By the name of each of Vega's signals. */
export function layoutOf(figure: Figure, width: number) {
  const spread = figure.family === "distributions" ? distributionLayout(figure, width) : undefined;
  const rows = ["estimates", "ratios", "spans", "waterfall"].includes(figure.family)
    ? rowLayout(figure, width)
    : spread;
  const height = spread?.height ?? figure.height * (1 + (rows?.extra ?? 0) / ROW_HEIGHT);
  const y_title = wrapped(figure.y.title, height + 30);
  const { left, right } = rows ?? { left: AXIS_ROOM + LINE * (y_title.length - 1), right: 14 };
  const plot = Math.max(width - left - right, 60);
  const x_title = wrapped(figure.x.title, plot + 2 * Math.min(left, right));
  const strata = figure.family === "strata" ? stratumLayout(figure, plot) : undefined;
  const key_label_limit = width - AXIS_ROOM - KEY.entry;
  const key_columns = keyColumns(figure, width);
  const key = figure.has_key
    ? KEY.offset + KEY.row * Math.ceil(figure.series.length / key_columns)
    : 0;
  return {
    ...rows?.text,
    ...strata?.text,
    padding: {
      left,
      right,
      top: (figure.family === "plane" ? 20 : 8) + key + (rows?.extra ?? 0) / 2,
      bottom: 27 + LINE * x_title.length + (strata?.extra ?? 0),
    },
    width: plot,
    height,
    x_title,
    y_title,
    name_limit: spread && !spread.text.is_stacked ? left - NAME_MARGIN : plot,
    key_columns,
    key_label_limit,
    key_letters: Math.floor(key_label_limit / LETTER_WIDTH),
  };
}
