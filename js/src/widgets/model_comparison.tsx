import { FLAGGED } from "@python/core/counts/cells.ts";
import { DRAWN_STOPS, PLAIN_TICKS } from "@python/charts/figure.ts";
import { NOISE } from "@python/core/arrays.ts";
import type { Metric, ViewOptions } from "@python/types.ts";
import * as wording from "@python/widgets/model_comparison.ts";
import {
  axis,
  directLabels,
  type Figure,
  figure,
  fitted,
  line,
  metricFormat,
  type Series,
} from "../charts/figure.ts";
import { Chart } from "../components/display/chart.tsx";
import { Check, Row } from "../components/controls/basic.tsx";
import { DataTable } from "../components/display/data_table.tsx";
import { MetricPicker } from "../components/controls/metric_picker.tsx";
import { AnswerStatus } from "../components/frame/notices.tsx";
import { Panel } from "../components/frame/panel.tsx";
import { argMin, largest, range, thin } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import { addCells, type Cells, poolCells } from "../core/counts/cells.ts";
import { knowsErrors, value } from "../core/metrics.ts";
import { pooledAt, pooledNow } from "../core/results/alternatives/sweep.ts";
import { aucOf } from "../core/stats/auc.ts";
import { metricAmong } from "../core/results/gaps/direction.ts";
import { useComparison, useOptions, useStore } from "../store/context.ts";
import { percent, signed, thousandths, withInterval } from "../text/numbers.ts";
import {
  confidenceLevel,
  fill,
  gapFormat,
  gapUnit,
  listed,
  ofPair,
  say,
  unknowable,
} from "../text/sentences.ts";
import type { Table } from "../text/table.ts";

type Options = ViewOptions["ModelComparison"];

const gapOf = (comparison: Comparison, name: string) =>
  comparison.rate(name, comparison.focus) - comparison.rate(name, comparison.reference);
const shareOf = (comparison: Comparison) =>
  value(comparison.study.metric("selection_rate"), pooledNow(comparison));
const accuracyOf = (comparison: Comparison) =>
  value(comparison.study.metric("accuracy"), pooledNow(comparison));

function table(models: Comparison[], metric: string): Table {
  const each = (
    title: string,
    figure: (comparison: Comparison) => string,
  ) => [title, ...models.map(figure)];
  const { focus, reference, pair, study, about } = models[0];
  const hasErrors = knowsErrors(about);
  const gaps = new Set([metric, "selection_rate", ...hasErrors ? ["fpr", "fnr", "ppv"] : []]);
  const cutoffOf = (model: Comparison) =>
    model.cutoffText(model.cutoff(reference)) + (model.overrides.size ? ", by group" : "");
  return {
    columns: [["Model"], ...models.map(({ state }): Table["columns"][0] => [state.model, String])],
    rows: [
      each("Cutoff", (model) => model.about.decided ? "none" : cutoffOf(model)),
      each("Share flagged", (model) => percent(shareOf(model))),
      ...hasErrors ? [each("Accuracy", (model) => percent(accuracyOf(model)))] : [],
      ...(hasErrors ? pair : []).map((group) =>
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
          (comparison) => metricFormat(study.metric(metric))(comparison.rate(metric, group)),
        )
      ),
      ...(focus === reference ? [] : [...gaps]).map((name) =>
        each(
          `${study.metric(name).short_title} gap${gapUnit(study.metric(name)).replace(" ", ", ")}`,
          (comparison) => signed(gapFormat(study.metric(name)))(gapOf(comparison, name)),
        )
      ),
    ],
  };
}

const flaggedIn = (cells: Cells): number => addCells(cells, FLAGGED);

/** A model, cut to flag as nearly as it can as many as the one in view. */
function matching(comparison: Comparison, other: Comparison): Comparison {
  if (other.state.model === comparison.state.model || comparison.about.decided) return other;
  const { stops } = other.scale;
  const wanted = flaggedIn(pooledNow(comparison));
  const flagged = other.cached(
    ["flagged"],
    (other) => stops.map((stop) => flaggedIn(pooledAt(other, stop))),
  );
  const nearest = argMin(flagged.map((each) => +Math.abs(each - wanted).toFixed(6)));
  return other.at(other.withOneCutoff(stops[nearest]));
}

const modelsOf = (comparison: Comparison, { match }: Options): Comparison[] =>
  comparison.study.layout.models.map(({ name }) => comparison.at({ model: name }))
    .map((model) => match ? matching(comparison, model) : model);

/** Models are compared across cutoffs, and so on a metric that follows the cutoff. */
const comparable = ({ about }: Comparison): string[] =>
  about.metrics.filter(({ follows_cutoff }) => follows_cutoff).map(({ name }) => name);

const comparedMetric = (comparison: Comparison): Metric =>
  comparison.study.metric(metricAmong(comparison, comparable(comparison)));

export function lead(comparison: Comparison, options: Options): string {
  const metric = comparedMetric(comparison);
  if (comparison.focus === comparison.reference) return wording.LEAD_ALONE;
  if (metric.why_unknowable) return unknowable(metric);
  const models = modelsOf(comparison, options).slice(0, wording.MOST_IN_LEAD);
  const gaps = models.map((model) => {
    const gap = Math.abs(gapOf(model, metric.name));
    const said = Number.isNaN(gap) ? wording.NO_GAP_OF_MODEL : wording.GAP_OF_MODEL;
    return fill(said, {
      gap: gapFormat(metric)(gap),
      unit: gapUnit(metric),
      model: model.state.model,
    });
  });
  const group = comparison.focus.label;
  const base = comparison.reference.label;
  const shares = models.map(shareOf);
  const matched = Math.max(...shares) - Math.min(...shares) > wording.ABOUT_EQUAL + NOISE
    ? wording.NEAREST
    : wording.MATCHED;
  const isMatched = options.match && !comparison.about.decided;
  const found = fill(wording.LEAD, {
    cut: say(comparison, isMatched ? matched : wording.UNMATCHED, {}),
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
  const flagged = value(model.study.metric("selection_rate"), pooled);
  const accuracy = model.about.outcome === null
    ? NaN
    : value(model.study.metric("accuracy"), pooled);
  return [
    flagged,
    value(metric, cellsOf(model.focus)) - value(metric, cellsOf(model.reference)),
    accuracy,
  ];
}

/** Whole tenths, with room above for a name. */
function around(values: number[]): number[] {
  const lowest = -largest(values.map((each) => -each), -1);
  const highest = largest(values, 0);
  return [
    Math.floor(10 * Math.min(lowest, highest) + 1e-9) / 10,
    Math.ceil(10 * highest + 0.2) / 10,
  ];
}

export function figures(comparison: Comparison, options: Options): Figure[] {
  const models = modelsOf(comparison, options);
  const metric = comparedMetric(comparison);
  const x = axis(say(comparison, wording.ACROSS_TITLE, {}), [0, 1]);
  const titles = [
    fill(wording.GAP_TITLE, { metric: metric.name_in_sentence }),
    ...!knowsErrors(comparison.about) ? [] : [comparison.study.metric("accuracy").title],
  ];
  return titles.map((title, panel) => {
    const isShare = panel > 0 || metric.is_bounded;
    const pointOf = (model: Comparison, cellsOf: (group: Group) => Cells) => {
      const found = measures(model, metric, cellsOf);
      return { x: found[0], y: found[panel + 1] };
    };
    const rows = comparison.cached(
      ["models", title],
      (comparison) =>
        modelsOf(comparison, { match: false }).flatMap((model) =>
          line(
            model.state.model,
            thin(model.scale.stops, DRAWN_STOPS).map((stop) =>
              pointOf(model, (group) => model.pool(group).counts(stop).weight)
            ),
          )
        ),
    );
    const marks = models.map((model) => {
      const group = model.state.model;
      const point = pointOf(model, (each) => model.counts(each).weight);
      return {
        group,
        ...point,
        tip: fill(wording.TIP, {
          model: group,
          value: (isShare ? percent : thousandths)(point.y),
          share: percent(point.x),
        }),
      };
    });
    const heights = [...rows, ...marks].map((row) => row.y);
    const y = isShare
      ? axis(title, around(heights))
      : fitted(axis(title, metric.domain, PLAIN_TICKS), () => heights);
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
  const [options, setOption] = useOptions("ModelComparison");
  const models = modelsOf(comparison, options);
  const metric = comparedMetric(comparison);
  return (
    <Panel
      name="ModelComparison"
      lead={lead(comparison, options)}
      table={() => table(models, metric.name)}
      item={metric.name}
    >
      <Row>
        <MetricPicker among={comparable(comparison)} />
        {!comparison.about.decided && (
          <Check
            label="Flag equal shares"
            value={options.match}
            onChange={(match) => setOption("match", match)}
          />
        )}
      </Row>
      <div class="fw-grid">
        {figures(comparison, options).map((panel) => <Chart key={panel.label} figure={panel} />)}
      </div>
      <p class="fw-small">
        Each mark is the model's cutoff. One that flags fewer people can have a smaller gap for that
        reason alone.
      </p>
      <DataTable table={table(models, metric.name)} label="Models side by side" />
      {comparison.focus !== comparison.reference && <GapDifferences match={options.match} />}
    </Panel>
  );
}

/** Python works these out, since they need to know whom both models flag. */
function GapDifferences({ match }: Options) {
  const store = useStore();
  const comparison = store.settled.value;
  const metric = comparedMetric(comparison);
  const { focus, state, study } = comparison;
  const answer = store.ask("gap_differences", { metric: metric.name, focus: focus.labels, match });
  if (!answer?.rows) return <AnswerStatus answer={answer} />;
  const parts = answer.rows.flatMap((row, position) => {
    const { name } = study.layout.models[position];
    const [value, low, high] = [row.gap_difference, row.gap_difference_low, row.gap_difference_high]
      .map((figure) => figure ?? NaN);
    const text = withInterval({ value, low, high }, signed(gapFormat(metric)));
    return name === state.model ? [] : [`${text}${gapUnit(metric)} for ${name}`];
  });
  const note = answer.rows.find((row) => row.note)?.note;
  return (
    <p class={store.isDragging ? "fw-small fw-stale" : "fw-small"}>
      From {signed(gapFormat(metric))(gapOf(comparison, metric.name))} under {state.model}, the{" "}
      {metric.name_in_sentence} gap moves by {listed(parts)}. The {confidenceLevel(comparison)}{" "}
      intervals {note ? `are ${note}` : "allow for scoring the same people"}.
    </p>
  );
}
