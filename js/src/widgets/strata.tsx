import { knowsErrors } from "../core/metrics.ts";
import { PLAIN_TICKS } from "@python/charts/figure.ts";
import { NEUTRAL_RANK } from "@python/charts/palette.ts";
import { NOISE } from "@python/core/arrays.ts";
import { MARGINS } from "@python/core/metrics.ts";
import { ADJUSTABLE } from "@python/core/results/explanations/adjusted.ts";
import { OUTCOME_NAMES } from "@python/text/sentences.ts";
import * as leads from "@python/text/strata.ts";
import type { ViewOptions } from "@python/types.ts";
import * as wording from "@python/widgets/strata.ts";
import { byStratum, estimates, ratioAxis } from "../charts/estimates.ts";
import { axis, type Figure, metricAxis } from "../charts/figure.ts";
import { Chart } from "../components/display/chart.tsx";
import { Check, Fold, Row, Segmented, Select, useFirst } from "../components/controls/basic.tsx";
import { DataTable } from "../components/display/data_table.tsx";
import { useLines } from "../components/controls/lines.tsx";
import { MetricPicker } from "../components/controls/metric_picker.tsx";
import { AnswerStatus } from "../components/frame/notices.tsx";
import { Panel } from "../components/frame/panel.tsx";
import type { Comparison } from "../core/comparison.ts";
import { OUTCOMES } from "../core/counts/parts.ts";
import type { Group } from "../core/counts/study.ts";
import { metricAmong, wrongedOutcome } from "../core/results/gaps/direction.ts";
import { gaps, metricValue } from "../core/results/gaps/disparities.ts";
import { impact, policyRange } from "../core/results/gaps/impact.ts";
import type { Estimate } from "../core/stats/intervals.ts";
import type { Exact } from "../core/results/exact.ts";
import { find, type Findings } from "../core/results/findings/ranking.ts";
import type { Answers } from "../store/answers.ts";
import { leadOf, receivedTable, useLatest } from "../store/drawn.ts";
import { useComparison, useOptions, usePageOption, useStore } from "../store/context.ts";
import { count, pValue, ratioFormat, signed } from "../text/numbers.ts";
import { termsTable } from "../text/regression_terms.ts";
import { amountDigits, sharedDigits } from "../text/rounding.ts";
import {
  confidenceLevel,
  countHeading,
  fill,
  listed,
  ofPair,
  outcomeName,
  say,
  thoseWith,
  unitSuffix,
  unknowable,
} from "../text/sentences.ts";
import type { Table } from "../text/table.ts";
import { AmountPicker, amountShown } from "./amounts.tsx";
import { impactTable } from "./impact_readout.tsx";

type Parts = [string, Comparison][];
type Options = ViewOptions["Strata"];

const covariateOf = ({ study }: Comparison, { by }: Options): string =>
  by ?? study.layout.covariates[0].name;

/** With amounts alone, Python works out all that this view shows. */
const ofAmount = (comparison: Comparison, options: Options, found: Findings, answers: Answers) =>
  found.isAwaited ? undefined : answers.ask(comparison, "amounts_in_strata", {
    amount: amountShown(comparison, options.amount, found),
    focus: comparison.focus.labels,
    by: covariateOf(comparison, options),
  });

export function lead(
  comparison: Comparison,
  options: Options,
  exact: Exact,
  answers: Answers,
): string {
  if (comparison.about.has_decision) return leadOfRates(comparison, options);
  return leadOf(ofAmount(comparison, options, find(comparison, exact), answers)?.rows?.[0]);
}

export function figures(
  comparison: Comparison,
  options: Options,
  groups: Group[],
  exact: Exact,
  answers: Answers,
): Figure[] {
  if (comparison.about.has_decision) return figuresOfRates(comparison, options, groups);
  const drawn = ofAmount(comparison, options, find(comparison, exact), answers)?.rows?.[0];
  return (drawn?.charts.figures ?? []) as Figure[];
}

function leadOfRates(comparison: Comparison, options: Options): string {
  const by = covariateOf(comparison, options);
  const { focus, reference, metric } = comparison;
  if (metric.why_unknowable) return unknowable(metric);
  const outcome = wrongedOutcome(comparison);
  const differences = comparison.labelledStrata(by).map(([, stratum]) =>
    options.delta
      ? impact(stratum, focus, outcome).delta.value
      : metricValue(stratum, metric.name, focus) - metricValue(stratum, metric.name, reference)
  ).filter(Number.isFinite);
  if (!differences.length || focus === reference) return fill(leads.LEAD_UNDEFINED, { by });
  const [higher, lower] = [1, -1].map((side) =>
    differences.filter((gap) => side * gap > NOISE).length
  );
  const found = say(comparison, higher || lower ? leads.LEAD : leads.LEAD_SAME, {
    subject: options.delta
      ? say(comparison, wording.DELTA_SUBJECT, { those: thoseWith(comparison, outcome) })
      : metric.title,
    direction: higher >= lower ? "higher" : "lower",
    count: Math.max(higher, lower),
    total: differences.length,
    by,
  });
  return ofPair(
    comparison,
    found,
    options.delta ? [MARGINS[OUTCOME_NAMES[outcome]]] : metric.rests_on,
  );
}

function figuresOfRates(comparison: Comparison, options: Options, groups: Group[]): Figure[] {
  const by = covariateOf(comparison, options);
  const { metric } = comparison;
  const inEach = (estimate: (stratum: Comparison) => Estimate[]) =>
    comparison.labelledStrata(by).map((
      [label, stratum],
    ): [string, Estimate[]] => [label, estimate(stratum)]);
  if (!options.delta) {
    const strata = inEach((stratum) =>
      gaps(stratum, metric.name, groups).map(({ value }) => value)
    );
    const digits = sharedDigits(comparison.labelledStrata(by).map(([, part]) => part), metric.name);
    return [byStratum(by, strata, groups, metricAxis(metric), digits.value)];
  }
  const [low, high] = policyRange(comparison);
  return OUTCOMES.map((outcome) => {
    const strata = inEach((stratum) =>
      groups.map((group) => impact(stratum, group, outcome).delta)
    );
    const title = fill(wording.DELTA_TITLE, {
      unit: unitSuffix(comparison),
      outcome: outcomeName(comparison, outcome),
    });
    const y = axis(title, [low - high, high - low], PLAIN_TICKS);
    return byStratum(by, strata, groups, y, signed(amountDigits(comparison).size), outcome === 0);
  });
}

function table(
  comparison: Comparison,
  by: string,
  parts: Parts,
  groups = comparison.groups,
): Table {
  const { title } = comparison.metric;
  const digits = sharedDigits(parts.map(([, part]) => part), comparison.metric.name);
  const format = digits.value;
  return {
    columns: [
      [by],
      ["Group"],
      [countHeading(comparison), count],
      [title, format],
      ["Low", format],
      ["High", format],
      ["Difference", signed(format)],
      ["p", pValue],
    ],
    rows: parts.flatMap(([label, part]) =>
      gaps(part, comparison.state.metric, groups).map(({ group, value, difference, pValue }) => [
        label,
        group.label,
        part.unlessWithheld(group, part.pool(group).people),
        ...[value.value, value.low, value.high, difference.value, pValue()],
      ])
    ),
  };
}

export const Strata = () => useStore().study.about.has_decision ? <OfRates /> : <OfAmount />;

function CovariatePicker() {
  const comparison = useStore().settled.value;
  const [options, setOption] = useOptions("Strata");
  return (
    <Select
      label="Within"
      value={covariateOf(comparison, options)}
      choices={comparison.study.layout.covariates.map(({ name }) => [name, name] as const)}
      onChange={(chosen) => setOption("by", chosen)}
    />
  );
}

function OfAmount() {
  const store = useStore();
  const comparison = store.settled.value;
  const [options] = useOptions("Strata");
  const { latest, isStale } = useLatest<"amounts_in_strata">(
    ofAmount(comparison, options, store.findings.value, store.answers),
  );
  const drawn = latest?.rows?.[0];
  return (
    <div class={isStale ? "fw-stale" : undefined} aria-busy={isStale || !latest}>
      <Panel name="Strata" lead={drawn?.headline ?? ""} table={() => receivedTable(drawn?.table)}>
        {drawn?.detail && <p class="fw-detail">{drawn.detail}</p>}
        <Row>
          <CovariatePicker />
          <AmountPicker value={amountShown(comparison, options.amount, store.findings.value)} />
        </Row>
        {drawn && <Chart figure={drawn.charts.figures[0] as Figure} />}
        <p class="fw-small">{drawn?.charts.key}</p>
        <AnswerStatus answer={latest} />
      </Panel>
    </div>
  );
}

function OfRates() {
  const comparison = useComparison();
  const names = comparison.study.layout.covariates.map(({ name }) => name);
  const [options, setOption] = useOptions("Strata");
  const by = covariateOf(comparison, options);
  const showsDelta = options.delta;
  const { metric } = comparison;
  const [groups, choice] = useLines();
  const all = comparison.labelledStrata(by);
  const [strata, more] = useFirst(comparison.strata(by), 24, "all_strata", "strata");
  const drawn = showsDelta ? groups.filter((group) => group !== comparison.reference) : groups;
  const panels = figuresOfRates(comparison.within(by, strata), options, drawn);
  return (
    <Panel
      name="Strata"
      lead={leadOfRates(comparison, options)}
      table={() => showsDelta ? impactTable(by, all) : table(comparison, by, all)}
      printed={() => showsDelta ? impactTable(by, all, true) : table(comparison, by, all, groups)}
      item={metric.name}
    >
      <Row>
        <CovariatePicker />
        {knowsErrors(comparison.about) && (
          <Segmented
            label="Quantity"
            value={showsDelta}
            choices={[[false, "A metric"], [true, "Δ"]]}
            onChange={(chosen) => setOption("delta", chosen)}
          />
        )}
        {!showsDelta && <MetricPicker />}
        {choice}
      </Row>
      <div class="fw-grid">{panels.map((panel) => <Chart key={panel.label} figure={panel} />)}</div>
      {more}
      <p class="fw-small">
        Lines are {confidenceLevel(comparison)}{" "}
        intervals. A missing mark means that the group has nobody to count there
        {comparison.about.withheld && ", or that its people there are withheld"}.
        {metric.name === "auc" && !comparison.scale.complete &&
          " AUC within strata is approximate, from the slider's stops."}
      </p>
      {!comparison.overlaps && (
        <Fold title="Adjust for covariates by regression" name="open_regression">
          {() => <Adjusted names={names} />}
        </Fold>
      )}
    </Panel>
  );
}

/** The paper's Appendix B. It needs the rows, so it follows a drag only on release. */
function Adjusted({ names }: { names: string[] }) {
  const store = useStore();
  const comparison = store.settled.value;
  const [covariates, setCovariates] = usePageOption("adjust_for", names);
  const metric = metricAmong(comparison, ADJUSTABLE);
  const answer = store.ask("adjusted", { metric, covariates });
  const terms = answer?.rows ?? [];
  const rows = terms.slice(1).map(({ term, odds_ratio: value, low, high }) => ({
    label: term,
    series: comparison.groups.find(({ label }) => label === term) ??
      { label: wording.COVARIATES_LABEL, rank: NEUTRAL_RANK },
    estimate: { value: value ?? NaN, low: low ?? NaN, high: high ?? NaN },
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
          <Chart figure={estimates(rows, ratioAxis(wording.ODDS_TITLE), ratioFormat(1), 1)} />
          <DataTable table={termsTable(terms)} label="Logistic regression" />
        </>
      )}
      <p class="fw-small">
        {comparison.study.metric(metric).title}, adjusted for{" "}
        {listed(covariates) || "nothing"}. Groups are set against{" "}
        {comparison.reference.label}. Numbers enter unbinned, so their odds ratio is per unit.
      </p>
    </div>
  );
}
