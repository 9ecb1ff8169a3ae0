import { DRAWN_STOPS, PLAIN_TICKS } from "@python/charts/figure.ts";
import { NEUTRAL_RANK } from "@python/charts/palette.ts";
import { NOISE } from "@python/core/arrays.ts";
import { ROUGHLY } from "@python/text/sentences.ts";
import { LEAST_SHARE } from "@python/core/results/alternatives/trade_off.ts";
import type { Metric, ViewOptions } from "@python/types.ts";
import * as wording from "@python/widgets/cutoff_sweep.ts";
import {
  axis,
  cutoffRules,
  type Figure,
  figure,
  fitted,
  line,
  metricAxis,
  scoreAxis,
} from "../charts/figure.ts";
import { Chart } from "../components/display/chart.tsx";
import { Live, Row } from "../components/controls/basic.tsx";
import { CostRatio } from "../components/controls/cost_ratio.tsx";
import { useLines } from "../components/controls/lines.tsx";
import { Panel } from "../components/frame/panel.tsx";
import { argMin, largest, nearest, thin } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import { canKnow, knowableMetrics, knowsErrors, proportion, value } from "../core/metrics.ts";
import { metricAmong } from "../core/results/gaps/direction.ts";
import { expectedCost, pooledAt, pooledNow } from "../core/results/alternatives/sweep.ts";
import { bare, wilson } from "../core/stats/intervals.ts";
import { useComparison, useOptions, useStore } from "../store/context.ts";
import { signed, thousandths } from "../text/numbers.ts";
import { metricDigits } from "../text/rounding.ts";
import {
  confidenceLevel,
  fewerStops,
  fill,
  gapUnit,
  joined,
  metricLead,
} from "../text/sentences.ts";
import { stopText } from "../text/setting.ts";
import type { Table } from "../text/table.ts";

type Options = ViewOptions["CutoffSweep"];

function table(comparison: Comparison, metrics: Metric[]): Table {
  return {
    columns: [
      ["Group"],
      ["Cutoff", String],
      ...metrics.map((
        metric,
      ): Table["columns"][0] => [metric.title, metricDigits(comparison, metric.name).value]),
    ],
    rows: comparison.groups.flatMap((group) =>
      comparison.scale.stops.map((stop) => {
        const cells = comparison.pool(group).counts(stop).weight;
        return [group.label, stop, ...metrics.map((metric) => value(metric, cells))];
      })
    ),
  };
}

function swept({ study, about }: Comparison, options: Options): Metric[] {
  const names = knowsErrors(about) ? options.metrics : ["selection_rate", ...options.metrics];
  return [...new Set(names)].filter((name) => canKnow(about, name)).map((name) =>
    study.metric(name)
  );
}

/** The pair's figures at each stop that has both, but for those that flag nearly all or none. */
function pairsByCutoff(comparison: Comparison, metric: Metric): number[][] {
  const { focus, reference, scale, study } = comparison;
  const dividesPeople = (stop: number) => {
    const flagged = value(study.metric("selection_rate"), pooledAt(comparison, stop));
    return Math.abs(flagged - 0.5) <= 0.5 - LEAST_SHARE + NOISE;
  };
  const valueAt = (group: Group, stop: number) =>
    value(metric, comparison.pool(group).counts(stop).weight);
  return scale.stops.filter(dividesPeople)
    .map((stop) => [valueAt(focus, stop), valueAt(reference, stop)])
    .filter((pair) => pair.every(Number.isFinite));
}

export function lead(comparison: Comparison, options: Options): string {
  const names = swept(comparison, options).map(({ name }) => name);
  const metric = comparison.study.metric(metricAmong(comparison, names));
  const now = metricLead(comparison, metric.name);
  const { focus, reference } = comparison;
  const pairs = comparison.cached(
    ["pairs by cutoff", metric.name],
    (comparison) => pairsByCutoff(comparison, metric),
  );
  if (focus === reference || pairs.length < 2) return now;
  const digits = metricDigits(comparison, metric.name);
  const gaps = pairs.map(([own, base]) => own - base);
  const [low, high] = [Math.min(...gaps), Math.max(...gaps)].map(signed(digits.size));
  return joined(
    fill(wording.LEAD, {
      metric: metric.name_in_sentence,
      group: focus.label,
      base: reference.label,
      roughly: comparison.scale.has_every_stop ? "" : ROUGHLY,
      low,
      high,
      unit: gapUnit(metric),
    }),
    now,
  );
}

export function figures(comparison: Comparison, options: Options, groups: Group[]): Figure[] {
  const panels = swept(comparison, options)
    .map((metric, position) => byCutoff(comparison, groups, metric, position === 0));
  return !knowsErrors(comparison.about) ? panels : [...panels, cost(comparison, groups, options)];
}

function byCutoff(
  comparison: Comparison,
  groups: Group[],
  metric: Metric,
  has_key: boolean,
): Figure {
  const across = (comparison: Comparison, group: Group) =>
    thin(comparison.scale.stops, DRAWN_STOPS).map((x) => {
      const counts = comparison.pool(group).counts(x);
      const { value: y, low, high } = metric.is_rate
        ? wilson(proportion(metric, counts), comparison.z)
        : bare(value(metric, counts.weight));
      return { x, y, low, high };
    });
  const rows = comparison.cached(
    ["sweep", metric.name, groups.map(({ id }) => id)],
    (comparison) => groups.flatMap((group) => line(group.label, across(comparison, group))),
  );
  const points = groups.map((group) => {
    const y = comparison.rate(metric.name, group);
    const tip = `${group.label}: ${metricDigits(comparison, metric.name).value(y)}`;
    return { group: group.label, x: comparison.cutoff(group), y, tip };
  });
  return figure({
    family: "curves",
    label: fill(wording.LABEL, { metric: metric.title }),
    series: groups,
    x: scoreAxis(comparison, wording.CUTOFF_TITLE),
    y: fitted(
      metricAxis(metric),
      rows.map(({ y }) => y),
      rows.flatMap(({ low, high }) => [low, high]),
    ),
    data: { rows, points, rules: cutoffRules(comparison, groups) },
    height: wording.HEIGHT,
    has_key,
  });
}

/** The line of costs, and its lowest point if it has one. */
function costs(comparison: Comparison, { cost_ratio }: Options) {
  return comparison.cached(["cost", cost_ratio], (comparison) => {
    const all = comparison.scale.stops
      .map((x) => ({ x, y: expectedCost(pooledAt(comparison, x), cost_ratio) }));
    const points = [all[argMin(all.map(({ y }) => y))]].filter(Boolean).map(({ x, y }) => (
      {
        group: wording.EVERYONE,
        x,
        y,
        tip: fill(wording.CHEAPEST_TIP, { cutoff: stopText(comparison, x) }),
      }
    ));
    return { rows: line(wording.EVERYONE, [...thin(all, DRAWN_STOPS)]), points };
  });
}

function cost(comparison: Comparison, groups: Group[], options: Options): Figure {
  const { rows, points } = costs(comparison, options);
  return figure({
    family: "curves",
    label: wording.COST_LABEL,
    series: [{ label: wording.EVERYONE, rank: NEUTRAL_RANK }],
    x: scoreAxis(comparison, wording.CUTOFF_TITLE),
    y: axis(wording.COST_TITLE, [0, 1.05 * largest(rows.map(({ y }) => y), 0.01)], PLAIN_TICKS),
    data: { rows, points, rules: cutoffRules(comparison, groups) },
    height: wording.HEIGHT,
    has_key: false,
  });
}

export function CutoffSweep() {
  const comparison = useComparison();
  const onDrag = useCutoffDrag();
  const [groups, choice] = useLines();
  const [options, setOption] = useOptions("CutoffSweep");
  const offered = knowableMetrics(comparison.about).filter((metric) => metric.follows_cutoff);
  const names = options.metrics;
  const chosen = swept(comparison, options);
  const toggle = (name: string) => {
    const next = names.includes(name) ? names.filter((each) => each !== name) : [...names, name];
    if (next.length) setOption("metrics", next);
  };
  return (
    <Panel
      name="CutoffSweep"
      lead={lead(comparison, options)}
      table={() => table(comparison, chosen)}
    >
      <Live>
        <div class="fw-chips" role="group" aria-label="Metrics to draw">
          {offered.map((metric) => (
            <button
              type="button"
              key={metric.name}
              title={metric.title}
              aria-pressed={chosen.includes(metric)}
              onClick={() => toggle(metric.name)}
            >
              {metric.short_title}
            </button>
          ))}
        </div>
      </Live>
      {choice && <Row>{choice}</Row>}
      <div class="fw-grid">
        {figures(comparison, options, groups).map((panel) => (
          <Chart key={panel.label} figure={panel} onDrag={onDrag} />
        ))}
      </div>
      {knowsErrors(comparison.about) && <Cheapest />}
      {comparison.about.formulas.map(([name]) => comparison.study.metric(name))
        .map((metric) => <Extremes key={metric.name} metric={metric} />)}
      <p class="fw-small">
        <Live>Drag in a chart to move the cutoff.</Live> Bands are {confidenceLevel(comparison)}
        {" "}
        intervals. {fewerStops(comparison)}
      </p>
    </Panel>
  );
}

/** Dragging moves the shared cutoff, or the nearer of the pair's own. */
function useCutoffDrag() {
  const store = useStore();
  return (x: number, _: number, released: boolean) => {
    const comparison = store.settled.peek();
    const nearer = comparison
      .pair[argMin(comparison.pair.map((group) => Math.abs(store.now.peek().asked(group) - x)))];
    const group = comparison.overrides.has(nearer.id) ? nearer : undefined;
    store.move(comparison.withCutoff(nearest(comparison.scale.stops, x), group), released);
  };
}

function Cheapest() {
  const store = useStore();
  const comparison = useComparison();
  const [options] = useOptions("CutoffSweep");
  const best = costs(comparison, options).points.at(0);
  const now = expectedCost(pooledNow(comparison), options.cost_ratio);
  return (
    <Row>
      <CostRatio />
      {best && (
        <Live otherwise={<small>The cheapest cutoff is {stopText(comparison, best.x)}.</small>}>
          <button
            type="button"
            onClick={() =>
              store.commit(comparison.withOneCutoff(best.x))}
          >
            Use the cheapest cutoff, {stopText(comparison, best.x)}
          </button>
        </Live>
      )}
      <small>
        Cost per person: {thousandths(now)} now, {thousandths(best?.y ?? NaN)}{" "}
        at best{comparison.overrides.size > 0 && " with one cutoff for all"}.
      </small>
    </Row>
  );
}

/** The cutoffs at which a formula of the user's is highest and lowest: it may be a gain or a loss. */
function Extremes({ metric }: { metric: Metric }) {
  const store = useStore();
  const comparison = useComparison();
  const format = metricDigits(comparison, metric.name).value;
  const { stops } = comparison.scale;
  const values = comparison.cached(
    ["pooled", metric.name],
    (comparison) => stops.map((stop) => value(metric, pooledAt(comparison, stop))),
  );
  const highest = argMin(values.map((each) => -each));
  const lowest = argMin(values);
  if (!(highest in stops)) return null;
  const ends = Object.entries({ highest, lowest });
  const extremes = ends.map(([end, at]) =>
    `${end} at ${stopText(comparison, stops[at])} (${format(values[at])})`
  );
  return (
    <>
      <p class="fw-small">
        {metric.title} over everyone compared: <b>{format(value(metric, pooledNow(comparison)))}</b>
        {" "}
        now. With one cutoff for all, it is {extremes.join(", and ")}.
      </p>
      <Live>
        <Row>
          {ends.map(([end, at]) => (
            <button
              type="button"
              key={end}
              onClick={() => store.commit(comparison.withOneCutoff(stops[at]))}
            >
              Use the cutoff with the {end} {metric.name}
            </button>
          ))}
        </Row>
      </Live>
    </>
  );
}
