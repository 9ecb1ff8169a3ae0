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

const gapOf = (c: Comparison, name: string) => c.rate(name, c.focus) - c.rate(name, c.reference);
const accuracyOf = (c: Comparison) => value(c.study.metric("accuracy"), pooledNow(c));

function table(models: Comparison[], metric: string): Table {
  const each = (title: string, figure: (c: Comparison) => string) => [title, ...models.map(figure)];
  const { focus, reference, pair } = models[0];
  return {
    columns: [["Model"], ...models.map(({ state }): Table["columns"][0] => [state.model, String])],
    rows: [
      each(
        "Cutoff",
        (c) =>
          c.about.decided
            ? "none"
            : `${c.cutoff(reference)}${c.overrides.size ? ", by group" : ""}`,
      ),
      each("Accuracy", (c) => percent(accuracyOf(c))),
      ...pair.map((group) =>
        each(
          `AUC, ${group.label}`,
          (c) => (c.scale.complete ? "" : "≈") + fixed(3)(aucOf(c.pool(group)).value),
        )
      ),
      ...pair.map((group) =>
        each(`${shortName(metric)}, ${group.label}`, (c) => percent(c.rate(metric, group)))
      ),
      ...[...new Set([metric, "selection_rate", "fpr", "fnr", "ppv"])].filter(() =>
        focus !== reference
      )
        .map((name) =>
          each(`${shortName(name)} gap, points`, (c) => signed(points)(gapOf(c, name)))
        ),
    ],
  };
}

export function ModelComparison() {
  const c = useNow();
  const offered = c.about.metrics.map(({ name }) => name).filter((name) =>
    !["auc", "prevalence", "fpr"].includes(name)
  );
  const metric = c.study.metric(offered.includes(c.state.metric) ? c.state.metric : "fpr");
  const models = c.study.layout.models.map(({ name }) => c.at({ model: name }));
  // Models take the colours that the two groups in view do not.
  const free = [2, 3, 4, 6, 5, 7, 0, 1].filter((rank) =>
    !c.pair.some((group) => group.rank % 8 === rank)
  );
  const series = models.map(({ state }, index) => ({
    label: state.model,
    rank: free[index % free.length] + 8 * (1 + Math.floor(index / free.length)),
  }));
  const rows = useMemo(() =>
    models.flatMap((model) => {
      const stops = thin(model.scale.stops, DRAWN_STOPS);
      return pooledAcross(model, stops).map((cells, order) => {
        const [own, base] = [c.focus, c.reference].map((group) =>
          value(metric, model.pool(group).counts(stops[order]).weight)
        );
        return {
          group: model.state.model,
          order,
          x: Math.abs(own - base),
          y: value(c.study.metric("accuracy"), cells),
        };
      });
    }), [c.scope, c.focus, metric]);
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
    `The ${shortName(metric.name)} gap between ${c.focus.label} and ${c.reference.label} is ` +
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
