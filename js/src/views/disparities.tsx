import { Check, Row, Segmented, useFirst } from "../components/controls.tsx";
import { DataTable } from "../components/data_table.tsx";
import { type Axis, EstimatesChart, ratioAxis } from "../components/estimates.tsx";
import { Badge, Name, toleranceText, VERDICT_SIGNS } from "../components/marks.tsx";
import { MetricPicker } from "../components/metric_picker.tsx";
import { isAt, Markers, Panel } from "../components/panel.tsx";
import type { Comparison } from "../core/comparison.ts";
import { type Gap, gaps, type Mode } from "../core/results/disparities.ts";
import {
  DASH,
  decimal,
  fixed,
  percent,
  points,
  pValue,
  signed,
  withInterval,
} from "../text/numbers.ts";
import { level, metricLead } from "../text/sentences.ts";
import { holm } from "../core/stats/significance.ts";
import type { Table } from "../text/table.ts";
import type { Metric } from "../core/wire.ts";
import { useAuc, useNow, useOption, useStore } from "../store/context.ts";

export function valueAxis(metric: Metric): Axis {
  const isRate = metric.denominator.length > 0;
  const domain: [number, number] = [metric.name === "mcc" ? -1 : 0, 1];
  return {
    title: metric.title,
    domain,
    format: isRate ? percent : fixed(3),
    ticks: isRate ? ".0%" : ".9~g",
  };
}

function axisFor(comparison: Comparison, metric: Metric, mode: Mode, base: number): Axis {
  const { tolerance } = comparison.state;
  const band: [number, number] = [base * tolerance, base / tolerance];
  if (mode === "value") return { ...valueAxis(metric), centre: base, band };
  if (mode === "ratio") {
    return ratioAxis(`Ratio to ${comparison.reference.label}`, decimal, [tolerance, 1 / tolerance]);
  }
  const isRate = metric.denominator.length > 0;
  return {
    title: `Difference from ${comparison.reference.label}${isRate ? ", in points" : ""}`,
    domain: [-0.6, 0.6],
    format: signed(isRate ? points : fixed(3)),
    ticks: isRate ? "+.0%" : "+.9~g",
    centre: 0,
    band: [band[0] - base, band[1] - base],
  };
}

function table(metric: Metric, found: Gap[], corrected: boolean): Table {
  const { format } = valueAxis(metric);
  const raw = found.map((gap) => gap.pValue());
  const tests = corrected ? holm(raw) : raw;
  const ends = (
    name: string,
    as = format,
  ): Table["columns"] => [[name, as], [`${name} low`, as], [`${name} high`, as]];
  return {
    columns: [
      ["Group"],
      ...ends(metric.title),
      ...ends("Difference"),
      ...ends("Ratio", decimal),
      [corrected ? "p (Holm)" : "p", pValue],
      ["Verdict"],
    ],
    rows: found.map((gap, index) => [
      gap.group.label,
      ...[gap.value, gap.difference, gap.ratio].flatMap((
        { value, low, high },
      ) => [value, low, high]),
      tests[index],
      gap.reason || gap.verdict,
    ]),
  };
}

export function Disparities() {
  const [comparison, auc] = [useNow(), useAuc()];
  const [mode, setMode] = useOption<Mode>("mode", "ratio");
  const [overview, setOverview] = useOption("overview", false);
  const [corrected, setCorrected] = useOption("holm", false);
  const metric = comparison.study.metric(comparison.state.metric);
  const [shown, more] = useFirst(comparison.ranked, overview ? 6 : 20);
  const found = gaps(comparison, metric.name, shown, auc);
  const base = found.find(({ group }) => group === comparison.reference)?.value.value ?? NaN;
  const error = metric.name === "auc"
    ? Math.max(...shown.map((group) => auc(group).error || 0))
    : 0;
  const everyone = () =>
    table(metric, gaps(comparison, metric.name, comparison.groups, auc), corrected);
  const reasons = found.filter((gap) => gap.reason && Number.isNaN(gap[mode].value));
  return (
    <Panel
      name="Disparities"
      lead={metricLead(comparison, metric.name, found.slice(0, comparison.pair.length))}
      table={everyone}
      hasChart={!overview}
      item={metric.name}
    >
      <Row>
        <Segmented
          label="Metrics shown"
          value={overview}
          choices={[[false, "One metric"], [true, "All metrics"]]}
          onChange={setOverview}
        />
        {!overview && <MetricPicker />}
        {!overview && (
          <Segmented<Mode>
            label="Show as"
            value={mode}
            choices={[["value", "Value"], ["difference", "Difference"], ["ratio", "Ratio"]]}
            onChange={setMode}
          />
        )}
      </Row>
      {overview ? <Overview groups={shown} onOpen={() => setOverview(false)} /> : (
        <EstimatesChart
          axis={axisFor(comparison, metric, mode, base)}
          rows={found.map(({ group, verdict, [mode]: estimate }) => ({
            label: group.label,
            series: group,
            estimate,
            remark: verdict === "reference" ? "ref." : VERDICT_SIGNS[verdict],
          }))}
        />
      )}
      {more}
      <p class="fw-small">
        <Badge verdict="within" /> <Badge verdict="outside" /> <Badge verdict="inconclusive" />{" "}
        says where the {level(comparison)} interval of the ratio lies against{" "}
        {toleranceText(comparison)}
        {overview ? "." : ", which is shaded."}
        {error > 0 && ` AUC is approximate, within ${error.toPrecision(1)}.`}
        {!overview &&
          reasons.slice(0, 3).map(({ group, reason }) => ` ${DASH} ${group.label}: ${reason}.`)}
      </p>
      {comparison.others.length > 1 && (
        <Row>
          <small>
            Intervals are not corrected for making {comparison.others.length} comparisons.
          </small>
          <Check
            label="Show p-values with Holm's correction"
            value={corrected}
            onChange={setCorrected}
          />
        </Row>
      )}
      {corrected && <Tests all={everyone()} />}
    </Panel>
  );
}

function Tests({ all }: { all: Table }) {
  const some = <T,>(row: T[]) => [row[0], row[1], row[row.length - 2]];
  return (
    <DataTable label="Tests" table={{ columns: some(all.columns), rows: all.rows.map(some) }} />
  );
}

function Overview({ groups, onOpen }: { groups: Comparison["groups"]; onOpen(): void }) {
  const [store, comparison, auc] = [useStore(), useNow(), useAuc()];
  const others = groups.filter((group) => group !== comparison.reference);
  return (
    <div
      class="fw-table"
      role="group"
      aria-label="Every metric, as a ratio to the reference"
      tabIndex={0}
    >
      <table class="fw-overview">
        <thead>
          <tr>
            <th scope="col">Ratio to {comparison.reference.label}</th>
            {others.map((group) => (
              <th key={group.id} scope="col">
                <Name of={group} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {comparison.about.metrics.map(({ name, title }) => (
            <tr key={name}>
              <th scope="row">{title}</th>
              {gaps(comparison, name, others, auc).map(({ group, ratio, verdict, reason }) => (
                <td key={group.id}>
                  <button
                    type="button"
                    class={`fw-badge ${verdict}`}
                    title={reason || withInterval(ratio, decimal)}
                    aria-label={`${title}, ${group.label}: ${
                      reason || decimal(ratio.value)
                    }, ${verdict}`}
                    onClick={() => {
                      store.commit({ metric: name, focus: group.labels });
                      onOpen();
                    }}
                  >
                    {decimal(ratio.value)} {verdict !== "reference" && VERDICT_SIGNS[verdict]}
                  </button>
                  <Markers at={isAt("Disparities", group.labels, name)} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
