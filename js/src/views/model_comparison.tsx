import { useMemo } from "preact/hooks";
import { Chart } from "../components/chart.tsx";
import { Row } from "../components/controls.tsx";
import { DataTable } from "../components/data_table.tsx";
import { Legend } from "../components/marks.tsx";
import { MetricPicker } from "../components/metric_picker.tsx";
import { Panel } from "../components/panel.tsx";
import { aucOf } from "../core/stats/auc.ts";
import type { Comparison } from "../core/comparison.ts";
import { fixed, listed, percent, points, shortName, signed } from "../text/numbers.ts";
import { largest, thin } from "../core/arrays.ts";
import { value } from "../core/metrics.ts";
import type { Table } from "../text/table.ts";
import { useNow } from "../store/context.ts";
import { DRAWN_STOPS, pooledAcross, pooledNow } from "./cutoff_sweep.tsx";

const gapOf = (comparison: Comparison, name: string) =>
  comparison.rate(name, comparison.focus) - comparison.rate(name, comparison.reference);
const accuracyOf = (comparison: Comparison) =>
  value(comparison.study.metric("accuracy"), pooledNow(comparison));

function table(models: Comparison[], metric: string): Table {
  const each = (
    title: string,
    figure: (comparison: Comparison) => string,
  ) => [title, ...models.map(figure)];
  const { focus, reference, pair } = models[0];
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
            (comparison.scale.complete ? "" : "≈") + fixed(3)(aucOf(comparison.pool(group)).value),
        )
      ),
      ...pair.map((group) =>
        each(
          `${shortName(metric)}, ${group.label}`,
          (comparison) => percent(comparison.rate(metric, group)),
        )
      ),
      ...[...new Set([metric, "selection_rate", "fpr", "fnr", "ppv"])].filter(() =>
        focus !== reference
      )
        .map((name) =>
          each(
            `${shortName(name)} gap, points`,
            (comparison) => signed(points)(gapOf(comparison, name)),
          )
        ),
    ],
  };
}

export function ModelComparison() {
  const comparison = useNow();
  const offered = comparison.about.metrics.map(({ name }) => name).filter((name) =>
    !["auc", "prevalence", "fpr"].includes(name)
  );
  const metric = comparison.study.metric(
    offered.includes(comparison.state.metric) ? comparison.state.metric : "fpr",
  );
  const models = comparison.study.layout.models.map(({ name }) => comparison.at({ model: name }));
  // Models take the colours that the two groups in view do not.
  const free = [2, 3, 4, 6, 5, 7, 0, 1].filter((rank) =>
    !comparison.pair.some((group) => group.rank % 8 === rank)
  );
  const series = models.map(({ state }, index) => ({
    label: state.model,
    rank: free[index % free.length] + 8 * (1 + Math.floor(index / free.length)),
  }));
  const rows = useMemo(() =>
    models.flatMap((model) => {
      const stops = thin(model.scale.stops, DRAWN_STOPS);
      return pooledAcross(model, stops).map((cells, order) => {
        const [own, base] = [comparison.focus, comparison.reference].map((group) =>
          value(metric, model.pool(group).counts(stops[order]).weight)
        );
        return {
          group: model.state.model,
          order,
          x: Math.abs(own - base),
          y: value(comparison.study.metric("accuracy"), cells),
        };
      });
    }), [comparison.scope, comparison.focus, metric]);
  const marks = models.map((model) => {
    const [x, y] = [Math.abs(gapOf(model, metric.name)), accuracyOf(model)];
    return {
      group: model.state.model,
      x,
      y,
      tip: `${model.state.model}: accuracy ${percent(y)}, gap ${points(x)} points`,
    };
  });
  const lead =
    `The ${
      shortName(metric.name)
    } gap between ${comparison.focus.label} and ${comparison.reference.label} is ` +
    `${listed(marks.slice(0, 4).map(({ group, x }) => `${points(x)} points for ${group}`))}.`;
  const accuracies = rows.map(({ y }) => y);
  return (
    <Panel
      name="ModelComparison"
      lead={lead}
      table={() => table(models, metric.name)}
      item={metric.name}
      hasChart
    >
      <Row>
        <MetricPicker among={["fpr", ...offered]} />
      </Row>
      <div class="fw-split even">
        <div>
          <Legend series={series} line />
          <Chart
            template="curves"
            label="Accuracy against disparity, at every cutoff"
            series={series}
            blanks={{
              x_title: `Size of the ${shortName(metric.name)} gap`,
              y_title: "Accuracy",
              x_domain: [0, 1.1 * largest(rows.map(({ x }) => x), 0.05)],
              y_domain: [
                Math.floor(-10 * largest(accuracies.map((y) => -y), -1)) / 10,
                Math.ceil(10 * largest(accuracies, 0) + 0.01) / 10,
              ],
              x_format: ".0%",
              height: 300,
            }}
            data={{ rows, points: marks }}
          />
        </div>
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
