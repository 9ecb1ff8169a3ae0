import { MARGINS } from "@python/core/metrics.ts";
import { METRIC_VALUE_AGAINST } from "@python/text/sentences.ts";
import { DIAGONAL, DRAWN_STOPS } from "@python/charts/figure.ts";
import type { Metric, ViewOptions } from "@python/types.ts";
import * as wording from "@python/widgets/roc_curves.ts";
import { type Figure, figure, line, metricAxis } from "../charts/figure.ts";
import { Chart } from "../components/display/chart.tsx";
import { Row, Segmented } from "../components/controls/basic.tsx";
import { DataTable } from "../components/display/data_table.tsx";
import { useLines } from "../components/controls/lines.tsx";
import { Panel } from "../components/frame/panel.tsx";
import { thin } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import { value } from "../core/metrics.ts";
import { gaps } from "../core/results/gaps/disparities.ts";
import type { Exact } from "../core/results/exact.ts";
import { useComparison, useExact, useOptions } from "../store/context.ts";
import { metricDigits } from "../text/rounding.ts";
import { confidenceLevel, fill, listed, metricLead, ofPair, say } from "../text/sentences.ts";
import type { Table } from "../text/table.ts";

type Options = ViewOptions["RocCurves"];

const axesOf = ({ study }: Comparison, { curve }: Options): Metric[] =>
  wording.CURVES[curve].map((name) => study.metric(name));

export function lead(comparison: Comparison, { curve }: Options, { auc }: Exact): string {
  if (curve === "roc") return metricLead(comparison, "auc", auc);
  const [[precision, recall], base] = comparison.pair.map((group) =>
    ["ppv", "tpr"].map((name) => metricDigits(comparison, name).value(comparison.rate(name, group)))
  );
  const against = base ? say(comparison, METRIC_VALUE_AGAINST, { base: listed(base) }) : "";
  const found = say(comparison, wording.LEAD_PRECISION, { precision, recall, against });
  return ofPair(comparison, found, [MARGINS.flagged, MARGINS.positive]);
}

export function figures(comparison: Comparison, options: Options, groups: Group[]): Figure[] {
  const [across, up] = axesOf(comparison, options);
  const curveOf = (comparison: Comparison, group: Group) =>
    thin(comparison.scale.stops, DRAWN_STOPS).map((stop) => {
      const cells = comparison.pool(group).counts(stop).weight;
      return { x: value(across, cells), y: value(up, cells) };
    });
  const rows = comparison.cached(
    [options.curve, groups.map(({ id }) => id)],
    (comparison) => groups.flatMap((group) => line(group.label, curveOf(comparison, group))),
  );
  const points = groups.map((group) => {
    const [x, y] = [across, up].map(({ name }) => comparison.rate(name, group));
    const tip = fill(wording.TIP, {
      group: group.label,
      cutoff: comparison.cutoff(group),
      across: metricDigits(comparison, across.name).value(x),
      up: metricDigits(comparison, up.name).value(y),
    });
    return { group: group.label, x, y, tip };
  });
  return [figure({
    family: "curves",
    label: fill(wording.LABEL, { up: up.title, across: across.title }),
    series: groups,
    x: metricAxis(across),
    y: metricAxis(up),
    data: { rows, points, guide: options.curve === "roc" ? DIAGONAL : [] },
    height: wording.HEIGHT,
  })];
}

export function RocCurves() {
  const comparison = useComparison();
  const exact = useExact();
  const { auc } = exact;
  const [groups, choice] = useLines();
  const [options, setOption] = useOptions("RocCurves");
  const [across, up] = axesOf(comparison, options);
  const isRoc = options.curve === "roc";
  const quoted = isRoc ? "auc" : "ppv";
  const format = metricDigits(comparison, quoted).value;
  const rates = isRoc ? [across, up] : [across];
  const table = (of: Group[]): Table => ({
    columns: [
      ["Group"],
      ...[quoted.toUpperCase(), "Low", "High"].map((name): Table["columns"][0] => [name, format]),
      ...rates.map((
        { name, short_title },
      ): Table["columns"][0] => [short_title, metricDigits(comparison, name).value]),
    ],
    rows: gaps(comparison, quoted, of, auc).map(({ group, value: { value, low, high } }) => [
      group.label,
      ...[value, low, high, ...rates.map(({ name }) => comparison.rate(name, group))],
    ]),
  });
  const error = Math.max(...groups.map((group) => auc(group).error || 0));
  return (
    <Panel
      name="RocCurves"
      lead={lead(comparison, options, exact)}
      table={() => table(comparison.groups)}
    >
      <Row>
        <Segmented<Options["curve"]>
          label="Curve"
          value={options.curve}
          choices={[["roc", "ROC"], ["precision_recall", "Precision and recall"]]}
          onChange={(curve) => setOption("curve", curve)}
        />
        {choice}
      </Row>
      <div class="fw-split">
        <Chart figure={figures(comparison, options, groups)[0]} />
        <div>
          <DataTable
            table={table(groups)}
            label={isRoc ? "AUC and the operating point" : "The operating point"}
          />
          <p class="fw-small">
            Marks are the cutoff in force. Low and high bound{" "}
            {isRoc ? "DeLong's" : "the precision's"} {confidenceLevel(comparison)} interval.
            {isRoc && error > 0 && ` AUC is approximate, within ${error.toPrecision(1)}.`}
          </p>
        </div>
      </div>
    </Panel>
  );
}
