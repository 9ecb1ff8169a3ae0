import { useMemo } from "preact/hooks";
import { Chart } from "../components/chart.tsx";
import { NumberBox, Row } from "../components/controls.tsx";
import { cutoffRules, scoreAxis } from "../components/estimates.tsx";
import { useLines } from "../components/lines.tsx";
import { Legend } from "../components/marks.tsx";
import { Panel } from "../components/panel.tsx";
import type { Comparison } from "../core/comparison.ts";
import { fixed, percent, shortName } from "../text/numbers.ts";
import { bare, wilson } from "../core/stats/intervals.ts";
import { argMin, largest, nearest, thin } from "../core/arrays.ts";
import { expectedCost, poolCells, proportion, value } from "../core/metrics.ts";
import { level, metricLead } from "../text/sentences.ts";
import type { Group } from "../core/counts/study.ts";
import type { Table } from "../text/table.ts";
import type { Metric } from "../core/wire.ts";
import { useNow, useOption, useStore } from "../store/context.ts";
import { valueAxis } from "./disparities.tsx";

export const DRAWN_STOPS = 160;
// This rank is drawn grey and solid.
const EVERYONE = { label: "All groups compared", rank: 15 };

/** All the groups' cells together, at each of the stops. */
export function pooledAcross(comparison: Comparison, stops: readonly number[]) {
  return stops.map((stop) =>
    poolCells(comparison.groups.map((group) => comparison.pool(group).counts(stop).weight))
  );
}

export const pooledNow = (comparison: Comparison) =>
  poolCells(comparison.groups.map((group) => comparison.counts(group).weight));

export function CostRatio() {
  const [ratio, setRatio] = useOption("cost_ratio", 1);
  return (
    <NumberBox
      label="A false positive costs, in false negatives"
      value={ratio}
      min={0}
      onChange={setRatio}
    />
  );
}

function table(comparison: Comparison, metrics: Metric[]): Table {
  return {
    columns: [
      ["Group"],
      ["Cutoff", String],
      ...metrics.map(({ title }): Table["columns"][0] => [title, percent]),
    ],
    rows: comparison.groups.flatMap((group) =>
      comparison.scale.stops.map((stop) => {
        const cells = comparison.pool(group).counts(stop).weight;
        return [group.label, stop, ...metrics.map((metric) => value(metric, cells))];
      })
    ),
  };
}

export function CutoffSweep() {
  const comparison = useNow();
  const [groups, choice] = useLines();
  const offered = comparison.about.metrics.filter(({ name }) =>
    !["auc", "prevalence"].includes(name)
  );
  const [names, setNames] = useOption("metrics", ["ppv", "fpr", "fnr"]);
  const chosen = offered.filter(({ name }) => names.includes(name) || offered.length === 1)
    .sort((a, b) => names.indexOf(a.name) - names.indexOf(b.name));
  const toggle = (name: string) => {
    const next = names.includes(name) ? names.filter((each) => each !== name) : [...names, name];
    if (next.length) setNames(next);
  };
  const leading = chosen.find(({ name }) => name === comparison.state.metric) ?? chosen[0];
  return (
    <Panel
      name="CutoffSweep"
      lead={metricLead(comparison, leading.name)}
      table={() => table(comparison, chosen)}
      hasChart
    >
      <div class="fw-chips" role="group" aria-label="Metrics to draw">
        {offered.map((metric) => (
          <button
            type="button"
            key={metric.name}
            title={metric.title}
            aria-pressed={chosen.includes(metric)}
            onClick={() => toggle(metric.name)}
          >
            {shortName(metric.name)}
          </button>
        ))}
      </div>
      <div class="fw-row spread">
        <Legend series={groups} line />
        {choice}
      </div>
      <div class="fw-grid">
        {chosen.map((metric) => <Sweep key={metric.name} metric={metric} groups={groups} />)}
        {comparison.about.outcome !== null && <Cost />}
      </div>
      <p class="fw-small">
        Drag in a chart to move the cutoff. Bands are {level(comparison)} intervals.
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

function Sweep({ metric, groups }: { metric: Metric; groups: Group[] }) {
  const comparison = useNow();
  const { domain, format, ticks } = valueAxis(metric);
  const rows = useMemo(
    () =>
      groups.flatMap((group) =>
        thin(comparison.scale.stops, DRAWN_STOPS).map((x, order) => {
          const counts = comparison.pool(group).counts(x);
          const estimate = metric.denominator.length
            ? wilson(proportion(metric, counts), comparison.z)
            : bare(value(metric, counts.weight));
          return { group: group.label, x, order, y: estimate.value, ...estimate };
        })
      ),
    [comparison.scope, groups],
  );
  const points = groups.map((group) => {
    const y = comparison.rate(metric.name, group);
    return {
      group: group.label,
      x: comparison.cutoff(group),
      y,
      tip: `${group.label}: ${format(y)}`,
    };
  });
  return (
    <Chart
      template="curves"
      label={`${metric.title} by cutoff`}
      series={groups}
      blanks={{
        ...scoreAxis(comparison, "Cutoff"),
        y_title: metric.title,
        y_domain: domain,
        y_format: ticks,
        height: 180,
      }}
      data={{ rows, points, rules: cutoffRules(comparison) }}
      onDrag={useCutoffDrag()}
    />
  );
}

function Cost() {
  const [store, comparison] = [useStore(), useNow()];
  const [ratio] = useOption("cost_ratio", 1);
  const { rows, points, best } = useMemo(() => {
    const { stops } = comparison.scale;
    const all = pooledAcross(comparison, stops)
      .map((cells, order) => ({
        group: EVERYONE.label,
        x: stops[order],
        y: expectedCost(cells, ratio),
        order,
      }));
    const best = all[argMin(all.map(({ y }) => y))];
    return {
      rows: [...thin(all, DRAWN_STOPS)],
      points: best ? [{ ...best, tip: `Cheapest: ${best.x}` }] : [],
      best,
    };
  }, [comparison.scope, ratio]);
  const format = fixed(3);
  return (
    <>
      <Chart
        template="curves"
        label="Expected cost by cutoff"
        series={[EVERYONE]}
        blanks={{
          ...scoreAxis(comparison, "Cutoff"),
          y_title: "Cost per person",
          y_domain: [0, 1.05 * largest(rows.map(({ y }) => y), 0.01)],
          y_format: ".9~g",
          height: 180,
        }}
        data={{ rows, points, rules: cutoffRules(comparison) }}
        onDrag={useCutoffDrag()}
      />
      <div class="whole">
        <Row>
          <CostRatio />
          {best && (
            <button
              type="button"
              onClick={() =>
                store.commit({
                  ...comparison.withCutoff(best.x),
                  ...comparison.withOverrides(new Map()),
                })}
            >
              Use the cheapest cutoff, {best.x}
            </button>
          )}
          <small>
            Cost per person: {format(expectedCost(pooledNow(comparison), ratio))} now,{" "}
            {format(best?.y ?? NaN)} at best.
          </small>
        </Row>
      </div>
    </>
  );
}
