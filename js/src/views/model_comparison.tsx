import { DRAWN_STOPS } from "@python/charts/figure.ts";
import type { Metric } from "@python/types.ts";
import * as wording from "@python/widgets/model_comparison.ts";
import { axis, directLabels, type Figure, figure, line, type Series } from "../charts/figure.ts";
import { Chart } from "../components/chart.tsx";
import { Row } from "../components/controls.tsx";
import { DataTable } from "../components/data_table.tsx";
import { MetricPicker } from "../components/metric_picker.tsx";
import { Panel } from "../components/panel.tsx";
import { largest, range, thin } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import type { Cells } from "../core/formula.ts";
import { poolCells, value } from "../core/metrics.ts";
import { pooledNow } from "../core/results/sweep.ts";
import { aucOf } from "../core/stats/auc.ts";
import { useComparison } from "../store/context.ts";
import { percent, points, signed, thousandths } from "../text/numbers.ts";
import { fill, listed, ofPair, say } from "../text/sentences.ts";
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
  const found = fill(wording.LEAD, {
    metric: metric.name_in_sentence,
    group,
    base,
    gaps: listed(gaps),
  });
  return ofPair(comparison, found, metric.rests_on);
}

/** Models take the colours that the two groups in view do not. */
function seriesOf({ pair, study: { layout: { models } } }: Comparison): Series[] {
  const free = range(models.length + 4).slice(2).filter((rank) =>
    !pair.some((group) => group.rank === rank)
  );
  return models.map(({ name }, position) => ({ label: name, rank: free[position] }));
}

/** The share flagged, the gap and the accuracy. */
function measures(model: Comparison, metric: Metric, cellsOf: (group: Group) => Cells): number[] {
  const pooled = poolCells(model.groups.map(cellsOf));
  const [flagged, accuracy] = ["selection_rate", "accuracy"].map((name) =>
    value(model.study.metric(name), pooled)
  );
  return [
    flagged,
    value(metric, cellsOf(model.focus)) - value(metric, cellsOf(model.reference)),
    accuracy,
  ];
}

/** Whole tenths, with room above for a name. */
function around(values: number[]): number[] {
  const [lowest, highest] = [-largest(values.map((each) => -each), -1), largest(values, 0)];
  return [
    Math.floor(10 * Math.min(lowest, highest) + 1e-9) / 10,
    Math.ceil(10 * highest + 0.2) / 10,
  ];
}

export function figures(comparison: Comparison): Figure[] {
  const [models, metric] = [modelsOf(comparison), comparedMetric(comparison)];
  const x = axis(say(comparison, wording.ACROSS_TITLE, {}), [0, 1]);
  const titles = [
    fill(wording.GAP_TITLE, { metric: metric.name_in_sentence }),
    comparison.study.metric("accuracy").title,
  ];
  return titles.map((title, panel) => {
    const pointOf = (model: Comparison, cellsOf: (group: Group) => Cells) => {
      const found = measures(model, metric, cellsOf);
      return { x: found[0], y: found[panel + 1] };
    };
    const rows = comparison.cached(
      ["models", title, comparison.focus.id],
      () =>
        models.flatMap((model) =>
          line(
            model.state.model,
            thin(model.scale.stops, DRAWN_STOPS).map((stop) =>
              pointOf(model, (group) => model.pool(group).counts(stop).weight)
            ),
          )
        ),
    );
    const marks = models.map((model) => {
      const [group, point] = [
        model.state.model,
        pointOf(model, (each) => model.counts(each).weight),
      ];
      return {
        group,
        ...point,
        tip: fill(wording.TIP, { model: group, value: percent(point.y), share: percent(point.x) }),
      };
    });
    const y = axis(title, around([...rows, ...marks].map((row) => row.y)));
    return figure({
      family: "curves",
      label: fill(wording.LABEL, { title }),
      series: seriesOf(comparison),
      x,
      y,
      data: { rows, points: marks, labels: directLabels(marks, x, y) },
      height: wording.HEIGHT,
      has_key: false,
    });
  });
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
    >
      <Row>
        <MetricPicker among={["fpr", ...offered]} />
      </Row>
      <div class="fw-grid">
        {figures(comparison).map((panel) => <Chart key={panel.label} figure={panel} />)}
      </div>
      <p class="fw-small">
        Each mark is the model's cutoff. Compare models where they flag the same share.
      </p>
      <DataTable table={table(models, metric.name)} label="Models side by side" />
    </Panel>
  );
}
