import { FLAGGED } from "@python/core/counts/cells.ts";
import { DRAWN_STOPS, PERCENT_TICKS, PLAIN_TICKS } from "@python/charts/figure.ts";
import { NOISE } from "@python/core/arrays.ts";
import { UNBOUNDED } from "@python/core/metrics.ts";
import type { Metric, ViewOptions } from "@python/types.ts";
import * as wording from "@python/widgets/model_comparison.ts";
import { axis, type Figure, figure, fitted, line, type Series } from "../charts/figure.ts";
import { Chart } from "../components/display/chart.tsx";
import { Check, Row } from "../components/controls/basic.tsx";
import { DataTable } from "../components/display/data_table.tsx";
import { MetricPicker } from "../components/controls/metric_picker.tsx";
import { AnswerStatus } from "../components/frame/notices.tsx";
import { Panel } from "../components/frame/panel.tsx";
import { argMin, range, thin } from "../core/arrays.ts";
import { Comparison } from "../core/comparison.ts";
import type { Exact } from "../core/results/exact.ts";
import type { Group } from "../core/counts/study.ts";
import { addCells, type Cells, poolCells } from "../core/counts/cells.ts";
import { knowsErrors, value } from "../core/metrics.ts";
import { pooledAt, pooledNow } from "../core/results/alternatives/sweep.ts";
import { metricAmong } from "../core/results/gaps/direction.ts";
import { useComparison, useExact, useOptions, useStore } from "../store/context.ts";
import { type Digits, fineShare, signed, thousandths, withInterval } from "../text/numbers.ts";
import { sharedDigits } from "../text/rounding.ts";
import {
  confidenceLevel,
  fill,
  gapUnit,
  listed,
  ofPair,
  say,
  unknowable,
} from "../text/sentences.ts";
import { stopText } from "../text/setting.ts";
import type { Table } from "../text/table.ts";

type Options = ViewOptions["ModelComparison"];

/** A model at the cutoff at which it is compared. */
interface Cut {
  model: Comparison;
  /** The mark for its figures, where that cutoff is only near Python's. */
  mark: string;
}

const digitsOf = (cuts: Cut[], name: string): Digits =>
  sharedDigits(cuts.map(({ model }) => model), name);
const gapOf = (model: Comparison, name: string) =>
  model.rate(name, model.focus) - model.rate(name, model.reference);
const shareOf = (comparison: Comparison) =>
  value(comparison.study.metric("selection_rate"), pooledNow(comparison));
const accuracyOf = (comparison: Comparison) =>
  value(comparison.study.metric("accuracy"), pooledNow(comparison));

function table(cuts: Cut[], metric: string, exact: Exact): Table {
  const each = (title: string, figure: (model: Comparison) => string) => [
    title,
    ...cuts.map(({ model, mark }) => mark + figure(model)),
  ];
  const { focus, reference, pair, study, about } = cuts[0].model;
  const hasErrors = knowsErrors(about);
  const gaps = new Set([metric, "selection_rate", ...hasErrors ? ["fpr", "fnr", "ppv"] : []]);
  const cutoffOf = (model: Comparison) =>
    stopText(model, model.cutoff(reference)) + (model.overrides.size ? ", by group" : "");
  const aucText = ({ state }: Comparison, group: Group) => {
    const { value, error } = exact.under(state.model).auc(group);
    return (error > 0 ? wording.ROUGHLY : "") + thousandths(value);
  };
  return {
    columns: [
      ["Model"],
      ...cuts.map(({ model }): Table["columns"][0] => [model.state.model, String]),
    ],
    rows: [
      each("Cutoff", (model) => model.about.decided ? "none" : cutoffOf(model)),
      each("Share flagged", (model) => fineShare(shareOf(model))),
      ...hasErrors ? [each("Accuracy", (model) => fineShare(accuracyOf(model)))] : [],
      ...(hasErrors ? pair : []).map((group) => [
        `AUC, ${group.label}`,
        ...cuts.map(({ model }) => aucText(model, group)),
      ]),
      ...pair.map((group) =>
        each(
          `${study.metric(metric).short_title}, ${group.label}`,
          (model) => digitsOf(cuts, metric).value(model.rate(metric, group)),
        )
      ),
      ...(focus === reference ? [] : [...gaps]).map((name) => {
        const digits = digitsOf(cuts, name);
        return each(
          `${study.metric(name).short_title} gap${gapUnit(study.metric(name)).replace(" ", ", ")}`,
          (model) => signed(digits.size)(gapOf(model, name)),
        );
      }),
    ],
  };
}

const flaggedIn = (cells: Cells): number => addCells(cells, FLAGGED);

/** A model, cut to flag as nearly as it can as many as the one in view. */
function matching(comparison: Comparison, other: Comparison, exact: Exact): Cut {
  const { model } = other.state;
  if (model === comparison.state.model || comparison.about.decided) {
    return { model: other, mark: "" };
  }
  // With a stop at every distinct score, the page's own match is exact.
  const { complete } = other.scale;
  const answer = complete ? undefined : exact.matched(comparison, model);
  if (!answer) {
    return { model: nearestStop(comparison, other), mark: complete ? "" : wording.ROUGHLY };
  }
  const { current } = other.at(other.withOneCutoff(answer.cutoff));
  const extra_counts = [...answer.extra_counts, ...current.extra_counts];
  return { model: new Comparison(other.study, { ...current, extra_counts }), mark: "" };
}

function nearestStop(comparison: Comparison, other: Comparison): Comparison {
  const { stops } = other.scale;
  const wanted = flaggedIn(pooledNow(comparison));
  const flagged = other.cached(
    ["flagged"],
    (other) => stops.map((stop) => flaggedIn(pooledAt(other, stop))),
  );
  const nearest = argMin(flagged.map((each) => +Math.abs(each - wanted).toFixed(6)));
  return other.at(other.withOneCutoff(stops[nearest]));
}

const modelsOf = (comparison: Comparison): Comparison[] =>
  comparison.study.layout.models.map(({ name }) => comparison.at({ model: name }));

const cutsOf = (comparison: Comparison, { match }: Options, exact: Exact): Cut[] =>
  modelsOf(comparison).map((model) =>
    match ? matching(comparison, model, exact) : { model, mark: "" }
  );

/** Models are compared across cutoffs, and so on a metric that follows the cutoff. */
const comparable = ({ about }: Comparison): string[] =>
  about.metrics.filter(({ follows_cutoff }) => follows_cutoff).map(({ name }) => name);

const comparedMetric = (comparison: Comparison): Metric =>
  comparison.study.metric(metricAmong(comparison, comparable(comparison)));

export function lead(comparison: Comparison, options: Options, exact: Exact): string {
  const metric = comparedMetric(comparison);
  if (comparison.focus === comparison.reference) return wording.LEAD_ALONE;
  if (metric.why_unknowable) return unknowable(metric);
  const cuts = cutsOf(comparison, options, exact);
  const digits = digitsOf(cuts, metric.name);
  const named = cuts.slice(0, wording.MOST_IN_LEAD);
  const gaps = named.map(({ model, mark }) => {
    const gap = Math.abs(gapOf(model, metric.name));
    const said = Number.isNaN(gap) ? wording.NO_GAP_OF_MODEL : wording.GAP_OF_MODEL;
    return fill(said, {
      gap: mark + digits.size(gap),
      unit: gapUnit(metric),
      model: model.state.model,
    });
  });
  const group = comparison.focus.label;
  const base = comparison.reference.label;
  const shares = named.map(({ model }) => shareOf(model));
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
  const pooled = poolCells(model.onceEach.map(cellsOf));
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

export function figures(
  comparison: Comparison,
  options: Options,
  _: Group[],
  exact: Exact,
): Figure[] {
  const cuts = cutsOf(comparison, options, exact);
  const metric = comparedMetric(comparison);
  const digits = digitsOf(cuts, metric.name);
  const x = axis(say(comparison, wording.ACROSS_TITLE, {}), [0, 1]);
  const titles = [
    fill(wording.GAP_TITLE, { metric: metric.name_in_sentence }),
    ...!knowsErrors(comparison.about) ? [] : [comparison.study.metric("accuracy").title],
  ];
  return titles.map((title, panel) => {
    const pointOf = (model: Comparison, cellsOf: (group: Group) => Cells) => {
      const found = measures(model, metric, cellsOf);
      return { x: found[0], y: found[panel + 1] };
    };
    const rows = comparison.cached(
      ["models", title],
      (comparison) =>
        modelsOf(comparison).flatMap((model) =>
          line(
            model.state.model,
            thin(model.scale.stops, DRAWN_STOPS).map((stop) =>
              pointOf(model, (group) => model.pool(group).counts(stop).weight)
            ),
          )
        ),
    );
    const marks = cuts.map(({ model, mark }) => {
      const gap = signed(digits.size)(gapOf(model, metric.name)) + gapUnit(metric);
      const group = model.state.model;
      const point = pointOf(model, (each) => model.counts(each).weight);
      return {
        group,
        ...point,
        tip: fill(wording.TIP, {
          model: group,
          value: mark + (panel === 0 ? gap : fineShare(point.y)),
          share: fineShare(point.x),
        }),
      };
    });
    const heights = [...rows, ...marks].map((row) => row.y);
    const y = panel === 0
      ? fitted(axis(title, UNBOUNDED, metric.is_bounded ? PERCENT_TICKS : PLAIN_TICKS), heights)
      : fitted(axis(title, [0, 1]), heights, [], false);
    return figure({
      family: "curves",
      label: fill(wording.LABEL, { title }),
      series: seriesOf(comparison),
      x,
      y,
      // The lines cross and run together, so a name beside one would lie on another.
      data: { rows, points: marks },
      height: wording.HEIGHT,
    });
  });
}

export function ModelComparison() {
  const comparison = useComparison();
  const [options, setOption] = useOptions("ModelComparison");
  const exact = useExact();
  const cuts = cutsOf(comparison, options, exact);
  const metric = comparedMetric(comparison);
  const sideBySide = table(cuts, metric.name, exact);
  const isRough = sideBySide.rows.flat().some((cell) => String(cell).startsWith(wording.ROUGHLY));
  return (
    <Panel
      name="ModelComparison"
      lead={lead(comparison, options, exact)}
      table={() => sideBySide}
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
        {figures(comparison, options, [], exact).map((panel) => (
          <Chart key={panel.label} figure={panel} />
        ))}
      </div>
      <p class="fw-small">
        Each mark is the model's cutoff. One that flags fewer people can have a smaller gap for that
        reason alone.
      </p>
      <DataTable table={sideBySide} label="Models side by side" />
      {comparison.focus !== comparison.reference && <GapDifferences match={options.match} />}
      {isRough && <p class="fw-small">{wording.ROUGHLY_MEANS}</p>}
    </Panel>
  );
}

/** Python works these out, since they need to know whom both models flag. */
function GapDifferences({ match }: Options) {
  const store = useStore();
  const comparison = store.settled.value;
  const metric = comparedMetric(comparison);
  const exact = useExact();
  const { focus, state } = comparison;
  const answer = store.ask("gap_differences", { metric: metric.name, focus: focus.labels, match });
  if (!answer?.rows) return <AnswerStatus answer={answer} />;
  const cuts = cutsOf(comparison, { match }, exact);
  const digits = digitsOf(cuts, metric.name);
  const format = signed(digits.size);
  const gapNow = gapOf(comparison, metric.name);
  const parts = answer.rows.flatMap((row, position) => {
    const { model } = cuts[position];
    const ends = { low: row.gap_difference_low ?? NaN, high: row.gap_difference_high ?? NaN };
    const move = { value: gapOf(model, metric.name) - gapNow, ...ends };
    const text = `${withInterval(move, format)}${gapUnit(metric)} for ${model.state.model}`;
    return model.state.model === state.model ? [] : [text];
  });
  const note = answer.rows.find((row) => row.note)?.note;
  return (
    <p class={store.isDragging ? "fw-small fw-stale" : "fw-small"}>
      From {format(gapNow)} under {state.model}, the {metric.name_in_sentence} gap moves by{" "}
      {listed(parts)}. The {confidenceLevel(comparison)} intervals{" "}
      {note ? `are ${note}` : "allow for scoring the same people"}.
    </p>
  );
}
