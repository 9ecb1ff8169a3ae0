import { DRAWN_STOPS } from "@python/charts/figure.ts";
import type { Metric } from "@python/types.ts";
import * as wording from "@python/widgets/model_comparison.ts";
import { axis, type Figure, figure, line, type Series } from "../charts/figure.ts";
import { Chart } from "../components/chart.tsx";
import { Row } from "../components/controls.tsx";
import { DataTable } from "../components/data_table.tsx";
import { MetricPicker } from "../components/metric_picker.tsx";
import { Panel } from "../components/panel.tsx";
import { largest, thin } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import { value } from "../core/metrics.ts";
import { pooledAt, pooledNow } from "../core/results/sweep.ts";
import { aucOf } from "../core/stats/auc.ts";
import { useComparison } from "../store/context.ts";
import { percent, points, signed, thousandths } from "../text/numbers.ts";
import { fill, listed, ofPair } from "../text/sentences.ts";
import type { Table } from "../text/table.ts";

const gapOf = (comparison: Comparison, name: string) =>
  comparison.rate(name, comparison.focus) - comparison.rate(name, comparison.reference);
const accuracyOf = (comparison: Comparison) =>
  value(comparison.study.metric("accuracy"), pooledNow(comparison));

function table(models: Comparison[], metric: string): Table {
  const each = (
    title: string,
    figure: (comparison: Comparison) => string,
  ) => [title, ...models.map(figure)];
  const { focus, reference, pair, study } = models[0];
  return {
    columns: [["Model"], ...models.map(({ state }): Table["columns"][0] => [state.model, String])],
    rows: [
      each(
        "Cutoff",
        (comparison) =>
          comparison.about.decided
            ? "none"
            : `${comparison.cutoff(reference)}${comparison.overrides.size ? ", by group" : ""}`,
      ),
      each("Accuracy", (comparison) => percent(accuracyOf(comparison))),
      ...pair.map((group) =>
        each(
          `AUC, ${group.label}`,
          (comparison) =>
            (comparison.scale.complete ? "" : "≈") +
            thousandths(aucOf(comparison.pool(group)).value),
        )
      ),
      ...pair.map((group) =>
        each(
          `${study.metric(metric).short_title}, ${group.label}`,
          (comparison) => percent(comparison.rate(metric, group)),
        )
      ),
      ...[...new Set([metric, "selection_rate", "fpr", "fnr", "ppv"])].filter(() =>
        focus !== reference
      )
        .map((name) =>
          each(
            `${study.metric(name).short_title} gap, points`,
            (comparison) => signed(points)(gapOf(comparison, name)),
          )
        ),
    ],
  };
}

const modelsOf = (comparison: Comparison): Comparison[] =>
  comparison.study.layout.models.map(({ name }) => comparison.at({ model: name }));

const comparedMetric = ({ metric, study }: Comparison): Metric =>
  metric.follows_cutoff ? metric : study.metric("fpr");

export function lead(comparison: Comparison): string {
  const metric = comparedMetric(comparison);
  if (comparison.focus === comparison.reference) return wording.LEAD_ALONE;
  const gaps = modelsOf(comparison).slice(0, wording.MOST_IN_LEAD).map((model) => {
    const gap = Math.abs(gapOf(model, metric.name));
    const said = Number.isNaN(gap) ? wording.NO_GAP_OF_MODEL : wording.GAP_OF_MODEL;
    return fill(said, { gap: points(gap), model: model.state.model });
  });
  const [group, base] = [comparison.focus.label, comparison.reference.label];
  const found = fill(wording.LEAD, { metric: metric.short_title, group, base, gaps: listed(gaps) });
  return ofPair(comparison, found, metric.rests_on);
}

function seriesOf(comparison: Comparison): Series[] {
  const colors = wording.COLOR_ORDER.length;
  const free = wording.COLOR_ORDER
    .filter((color) => !comparison.pair.some(({ rank }) => rank % colors === color));
  return comparison.study.layout.models.map(({ name }, position) => ({
    label: name,
    rank: free[position % free.length] + colors * (1 + Math.floor(position / free.length)),
  }));
}

function acrossCutoffs(model: Comparison, metric: Metric) {
  return line(
    model.state.model,
    thin(model.scale.stops, DRAWN_STOPS).map((stop) => {
      const [own, base] = [model.focus, model.reference]
        .map((group) => value(metric, model.pool(group).counts(stop).weight));
      return {
        x: Math.abs(own - base),
        y: value(model.study.metric("accuracy"), pooledAt(model, stop)),
      };
    }),
  );
}

export function figures(comparison: Comparison): Figure[] {
  const [models, metric] = [modelsOf(comparison), comparedMetric(comparison)];
  const rows = comparison.cached(
    ["models", metric.name, comparison.focus.id],
    () => models.flatMap((model) => acrossCutoffs(model, metric)),
  );
  const marks = models.map((model) => {
    const [group, x, y] = [
      model.state.model,
      Math.abs(gapOf(model, metric.name)),
      accuracyOf(model),
    ];
    return {
      group,
      x,
      y,
      tip: fill(wording.TIP, { model: group, accuracy: percent(y), gap: points(x) }),
    };
  });
  const [lowest, highest] = [
    -largest(rows.map(({ y }) => -y), -1),
    largest(rows.map(({ y }) => y), 0),
  ];
  return [figure({
    family: "curves",
    label: wording.LABEL,
    series: seriesOf(comparison),
    x: axis(fill(wording.GAP_TITLE, { metric: metric.short_title }), [
      0,
      1.1 * largest(rows.map(({ x }) => x), 0.05),
    ]),
    y: axis(comparison.study.metric("accuracy").title, [
      Math.floor(10 * lowest) / 10,
      Math.ceil(10 * highest + 0.01) / 10,
    ]),
    data: { rows, points: marks },
    height: wording.HEIGHT,
  })];
}

export function ModelComparison() {
  const comparison = useComparison();
  const [models, metric] = [modelsOf(comparison), comparedMetric(comparison)];
  const offered = comparison.about.metrics.filter((each) => each.follows_cutoff).map(({ name }) =>
    name
  );
  return (
    <Panel
      name="ModelComparison"
      lead={lead(comparison)}
      table={() => table(models, metric.name)}
      item={metric.name}
      hasChart
    >
      <Row>
        <MetricPicker among={["fpr", ...offered]} />
      </Row>
      <div class="fw-split even">
        <Chart figure={figures(comparison)[0]} />
        <DataTable table={table(models, metric.name)} label="Models side by side" />
      </div>
      <p class="fw-small">
        Each line follows a model through all its cutoffs, and the mark is the one in force. A model
        is better where its line lies above and to the left; on the same line, it is only cut
        elsewhere.
      </p>
    </Panel>
  );
}
