import { Check, Fold, Row, Segmented, Select, useFirst } from "../components/controls.tsx";
import { DataTable } from "../components/data_table.tsx";
import { EstimatesChart, ratioAxis, StrataChart } from "../components/estimates.tsx";
import { useLines } from "../components/lines.tsx";
import { Legend } from "../components/marks.tsx";
import { MetricPicker } from "../components/metric_picker.tsx";
import { AnswerStatus } from "../components/notices.tsx";
import { Panel } from "../components/panel.tsx";
import type { Comparison } from "../core/comparison.ts";
import { gaps } from "../core/results/disparities.ts";
import { count, decimal, pValue, signed } from "../text/numbers.ts";
import { impact } from "../core/results/impact.ts";
import { OUTCOMES } from "../core/counts/pool.ts";
import { level, members, outcomeKey } from "../text/sentences.ts";
import type { Table } from "../text/table.ts";
import { termsOf, termsTable } from "../text/regression_terms.ts";
import { useNow, useOption, useStore } from "../store/context.ts";
import { valueAxis } from "./disparities.tsx";
import { amounts, impactTable } from "./impact_readout.tsx";

type Parts = [string, Comparison][];
const ADJUSTABLE = ["fpr", "fnr", "selection_rate"];

function lead(comparison: Comparison, by: string, subject: string, differences: number[]): string {
  const known = differences.filter((gap) => !Number.isNaN(gap));
  if (!known.length || comparison.focus === comparison.reference) {
    return `No stratum of ${by} has both groups to compare.`;
  }
  const [higher, lower] = [1, -1].map((side) => known.filter((gap) => side * gap > 0).length);
  return `${subject} is ${higher >= lower ? "higher" : "lower"} for ${
    members(comparison, comparison.focus)
  } than for ` +
    `${members(comparison, comparison.reference)} in ${
      Math.max(higher, lower)
    } of ${known.length} strata of ${by}.`;
}

function table(comparison: Comparison, by: string, parts: Parts): Table {
  const { title, format } = valueAxis(comparison.study.metric(comparison.state.metric));
  return {
    columns: [
      [by],
      ["Group"],
      ["People", count],
      [title, format],
      ["Low", format],
      ["High", format],
      ["Difference", signed(format)],
      ["p", pValue],
    ],
    rows: parts.flatMap(([label, part]) =>
      gaps(part, comparison.state.metric).map(({ group, value, difference, pValue }) => [
        label,
        group.label,
        part.pool(group).people,
        ...[value.value, value.low, value.high, difference.value, pValue()],
      ])
    ),
  };
}

export function Strata() {
  const comparison = useNow();
  const names = comparison.study.layout.covariates.map(({ name }) => name);
  const [by, setBy] = useOption("by", names[0]);
  const [showsDelta, setShowsDelta] = useOption("delta", false);
  const [groups, choice] = useLines();
  const all: Parts = comparison.strata(by).map((label) => [label, comparison.stratum(by, label)]);
  const [parts, more] = useFirst(all, 24, "strata");
  const metric = comparison.study.metric(comparison.state.metric);
  const { low, high, format, unit } = amounts(comparison);
  const { phrases } = comparison.about;
  const differences = all.map(([, part]) =>
    showsDelta
      ? impact(part, comparison.focus, 0).delta.value
      : gaps(part, metric.name, [comparison.focus])[0].difference.value
  );
  const subject = showsDelta
    ? `Among ${phrases.those_negative}, the expected ${phrases.stake}`
    : metric.title;
  const shared = { by, strata: parts.map(([label]) => label) };
  const others = groups.filter((group) => group !== comparison.reference);
  return (
    <Panel
      name="Strata"
      lead={lead(comparison, by, subject, differences)}
      table={() => showsDelta ? impactTable(by, all) : table(comparison, by, all)}
      item={metric.name}
      hasChart
    >
      <Row>
        <Select
          label="Within"
          value={by}
          choices={names.map((name) => [name, name] as const)}
          onChange={setBy}
        />
        {comparison.about.outcome !== null && (
          <Segmented
            label="Quantity"
            value={showsDelta}
            choices={[[false, "A metric"], [true, "Δ"]]}
            onChange={setShowsDelta}
          />
        )}
        {!showsDelta && <MetricPicker />}
      </Row>
      <div class="fw-row spread">
        <Legend series={showsDelta ? others : groups} />
        {choice}
      </div>
      <div class="fw-grid">
        {showsDelta
          ? OUTCOMES.map((outcome) => (
            <StrataChart
              key={outcome}
              {...shared}
              series={others}
              title={`Δ${unit}, ${phrases[outcomeKey(outcome)]}`}
              domain={[low - high, high - low]}
              format={signed(format)}
              ticks=".9~g"
              estimates={parts.map(([, part]) =>
                others.map((group) => impact(part, group, outcome).delta)
              )}
            />
          ))
          : (
            <StrataChart
              {...shared}
              {...valueAxis(metric)}
              series={groups}
              estimates={parts.map(([, part]) =>
                gaps(part, metric.name, groups).map(({ value }) => value)
              )}
            />
          )}
      </div>
      {more}
      <p class="fw-small">
        Lines are {level(comparison)}{" "}
        intervals. A missing mark means that the group has nobody to count there.
        {metric.name === "auc" && !comparison.scale.complete &&
          " AUC within strata is approximate, from the slider's stops."}
      </p>
      <Fold title="Adjust for covariates by regression">{() => <Adjusted names={names} />}</Fold>
    </Panel>
  );
}

/** The paper's Appendix B. It needs the rows, so it follows a drag only on release. */
function Adjusted({ names }: { names: string[] }) {
  const store = useStore();
  const comparison = store.settled.value;
  const [covariates, setCovariates] = useOption("adjust_for", names);
  const metric = ADJUSTABLE.includes(comparison.state.metric) ? comparison.state.metric : "fpr";
  const answer = store.ask("adjusted", { metric, covariates });
  const terms = termsOf(answer);
  const rows = terms.slice(1).map(({ term, odds_ratio: value, low, high }) => ({
    label: term,
    series: comparison.groups.find(({ label }) => label === term) ??
      { label: "Covariates", rank: 7 },
    estimate: { value, low, high },
  }));
  return (
    <div class={store.isDragging ? "fw-stale" : undefined}>
      <Row>
        <MetricPicker among={ADJUSTABLE} />
        {names.map((name) => (
          <Check
            key={name}
            label={name}
            value={covariates.includes(name)}
            onChange={(on) =>
              setCovariates(names.filter((each) => each === name ? on : covariates.includes(each)))}
          />
        ))}
      </Row>
      <AnswerStatus answer={answer} />
      {rows.length > 0 && (
        <>
          <EstimatesChart rows={rows} axis={ratioAxis("Odds ratio", decimal)} />
          <DataTable table={termsTable(terms)} label="Logistic regression" />
        </>
      )}
      <p class="fw-small">
        Groups are set against{" "}
        {comparison.reference.label}. Numbers enter unbinned, so their odds ratio is per unit.
      </p>
    </div>
  );
}
