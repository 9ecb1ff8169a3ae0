import { knowableMetrics } from "../core/metrics.ts";
import { VERDICT_SIGNS } from "@python/charts/estimates.ts";
import { DASH } from "@python/text/numbers.ts";
import {
  DIFFERENCE_TITLE,
  GAP_VERDICTS,
  HOLD_TOGETHER,
  NOT_CORRECTED,
  RATIO_TITLE,
  VERDICTS,
} from "@python/text/sentences.ts";
import type { ViewOptions } from "@python/types.ts";
import * as wording from "@python/widgets/disparities.ts";
import { estimates, ratioAxis } from "../charts/estimates.ts";
import { axis, type Figure, metricAxis } from "../charts/figure.ts";
import { Chart } from "../components/display/chart.tsx";
import { Check, Press, Row, Segmented, useFirst } from "../components/controls/basic.tsx";
import { DataTable } from "../components/display/data_table.tsx";
import { Badge, MarkedName, toleranceText } from "../components/display/marks.tsx";
import { AllowForAll, ShowAs } from "../components/controls/gap_options.tsx";
import { MetricPicker } from "../components/controls/metric_picker.tsx";
import { figuresOf } from "../components/estimated/drawn.tsx";
import { askOfGaps, EstimatedGaps } from "../components/estimated/gaps.tsx";
import { isAt, Markers, Panel } from "../components/frame/panel.tsx";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import {
  type AucOf,
  comparisons,
  type Gap,
  gaps,
  metricValue,
} from "../core/results/gaps/disparities.ts";
import type { Exact } from "../core/results/exact.ts";
import { holm } from "../core/stats/significance.ts";
import {
  useComparison,
  useExact,
  useOptions,
  useStore,
  useSurroundings,
} from "../store/context.ts";
import { leadOf } from "../store/drawn.ts";
import type { Answers } from "../store/answers.ts";
import { pValue, signed, withInterval } from "../text/numbers.ts";
import { metricDigits, ratioFormatOf } from "../text/rounding.ts";
import {
  confidenceLevel,
  fill,
  firstFew,
  joined,
  metricLead,
  smallNames,
  unknowable,
} from "../text/sentences.ts";
import type { Table } from "../text/table.ts";

type Options = ViewOptions["Disparities"];

export function lead(
  comparison: Comparison,
  options: Options,
  exact: Exact,
  answers: Answers,
): string {
  if (!comparison.isEstimated) return leadOfKnown(comparison, options, exact);
  return leadOf(askOfGaps(comparison, options, answers)?.rows?.[0]);
}

/** The pair in focus and its verdict, and then the verdicts of the other groups. */
function leadOfKnown(comparison: Comparison, options: Options, { auc }: Exact): string {
  const { metric, reference, ranked, pair } = comparison;
  if (metric.why_unknowable) return unknowable(metric);
  const found = gaps(comparison, metric.name, ranked, auc, together(comparison, options, auc));
  const [ofFocus] = found;
  const others = found.filter(({ group }) => !pair.includes(group));
  const small = smallNames(comparison);
  const parts = wording.ORDER.flatMap((verdict) => {
    const labels = others.filter((gap) => gap.verdict === verdict)
      .map(({ group: { label } }) => small.get(label) ?? label);
    const groups = firstFew(labels, wording.MOST_IN_LEAD);
    return labels.length ? [fill(wording.PART, { verdict: VERDICTS[verdict], groups })] : [];
  }).join("; ");
  return joined(
    metricLead(comparison, metric.name, auc),
    ofFocus.verdict !== "reference" && !Number.isNaN(ofFocus.difference.value) &&
      GAP_VERDICTS[ofFocus.verdict],
    parts &&
      fill(wording.OF_OTHERS, { metric: metric.name_in_sentence, base: reference.label, parts }),
  );
}

/** The number of comparisons that the intervals allow for. */
function together(comparison: Comparison, options: Options, auc: AucOf): number {
  const metrics = options.overview ? comparison.about.metrics : [comparison.metric];
  return options.simultaneous ? comparisons(comparison, metrics.map(({ name }) => name), auc) : 0;
}

export function figures(
  comparison: Comparison,
  options: Options,
  groups: Group[],
  exact: Exact,
  answers: Answers,
): Figure[] {
  if (!comparison.isEstimated) return figuresOfKnown(comparison, options, groups, exact);
  return figuresOf(askOfGaps(comparison, options, answers));
}

/** The overview is shown as a table. */
function figuresOfKnown(
  comparison: Comparison,
  options: Options,
  groups: Group[],
  { auc }: Exact,
): Figure[] {
  const { mode, overview } = options;
  const { metric, reference, state: { tolerance } } = comparison;
  if (overview) return [];
  const digits = metricDigits(comparison, metric.name);
  const base = metricValue(comparison, metric.name, reference, auc);
  const rows = gaps(comparison, metric.name, groups, auc, together(comparison, options, auc)).map((
    gap,
  ) => (
    {
      label: gap.group.label,
      series: gap.group,
      estimate: gap[mode],
      remark: VERDICT_SIGNS[gap.verdict],
    }
  ));
  const names = { metric: metric.title, group: reference.label };
  if (mode === "ratio") {
    return [
      estimates(rows, ratioAxis(fill(RATIO_TITLE, names)), ratioFormatOf(comparison), 1, [
        tolerance,
        1 / tolerance,
      ]),
    ];
  }
  const low = base * tolerance;
  const high = base / tolerance;
  if (mode === "value") {
    return [estimates(rows, metricAxis(metric), digits.value, base, [low, high])];
  }
  const x = axis(
    fill(DIFFERENCE_TITLE, names),
    metric.is_bounded ? wording.DIFFERENCE_DOMAIN : metric.domain,
    `+${metricAxis(metric).format}`,
  );
  return [
    estimates(rows, x, signed(metric.is_rate ? digits.size : digits.value), 0, [
      low - base,
      high - base,
    ]),
  ];
}

function table(comparison: Comparison, found: Gap[], corrected: boolean): Table {
  const { metric } = comparison;
  const digits = metricDigits(comparison, metric.name);
  const format = digits.value;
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
      ...ends("Ratio", ratioFormatOf(comparison)),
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

export const Disparities = () =>
  useStore().settled.value.isEstimated ? <EstimatedGaps /> : <GapsOfKnownGroups />;

function GapsOfKnownGroups() {
  const comparison = useComparison();
  const exact = useExact();
  const [options, setOption] = useOptions("Disparities");
  const { mode, overview, simultaneous } = options;
  const { metric } = comparison;
  const { auc } = exact;
  const corrected = options.holm && !simultaneous;
  const allowed = together(comparison, options, auc);
  const [shown, more] = useFirst(
    comparison.ranked,
    overview ? 6 : 20,
    overview ? "all_columns" : "all_groups",
  );
  const found = gaps(comparison, metric.name, shown, auc);
  const { staticUse } = useSurroundings();
  const error = metric.name === "auc"
    ? Math.max(...shown.map((group) => auc(group).error || 0))
    : 0;
  const everyone = () =>
    table(comparison, gaps(comparison, metric.name, comparison.groups, auc, allowed), corrected);
  const reasons = found.filter((gap) => gap.reason && Number.isNaN(gap[mode].value));
  return (
    <Panel
      name="Disparities"
      lead={leadOfKnown(comparison, options, exact)}
      table={everyone}
      printed={!overview && everyone}
      item={metric.name}
    >
      <Row>
        <Segmented
          label="Metrics shown"
          value={overview}
          choices={[[false, "One metric"], [true, "All metrics"]]}
          onChange={(chosen) => setOption("overview", chosen)}
        />
        {!overview && <MetricPicker />}
        {!overview && <ShowAs />}
      </Row>
      {overview
        ? <Overview groups={shown} together={allowed} onOpen={() => setOption("overview", false)} />
        : <Chart figure={figuresOfKnown(comparison, options, shown, exact)[0]} />}
      {more}
      <p class="fw-small">
        <Badge verdict="within" /> <Badge verdict="outside" /> <Badge verdict="inconclusive" />{" "}
        says where the {confidenceLevel(comparison)} interval of the ratio lies against{" "}
        {toleranceText(comparison)}
        {overview ? "." : ", which is shaded."}
        {error > 0 && ` AUC is approximate, within ${error.toPrecision(1)}.`}
        {!overview &&
          reasons.slice(0, 3).map(({ group, reason }) => ` ${DASH} ${group.label}: ${reason}.`)}
      </p>
      {(comparison.others.length > 1 || overview) && (
        <Row>
          <small>{allowed > 1 ? fill(HOLD_TOGETHER, { count: allowed }) : NOT_CORRECTED}</small>
          <AllowForAll />
          {!simultaneous && (
            <Check
              label="Show p-values with Holm's correction"
              value={corrected}
              onChange={(chosen) => setOption("holm", chosen)}
            />
          )}
        </Row>
      )}
      {corrected && staticUse !== "section" && <Tests all={everyone()} />}
    </Panel>
  );
}

function Tests({ all }: { all: Table }) {
  const some = <T,>(row: T[]) => [row[0], row[1], row[row.length - 2]];
  return (
    <DataTable label="Tests" table={{ columns: some(all.columns), rows: all.rows.map(some) }} />
  );
}

function Overview(
  { groups, together, onOpen }: { groups: Group[]; together: number; onOpen(): void },
) {
  const store = useStore();
  const comparison = useComparison();
  const { auc } = useExact();
  const format = ratioFormatOf(comparison);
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
                <MarkedName of={group} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {knowableMetrics(comparison.about).map(({ name, title }) => (
            <tr key={name}>
              <th scope="row">{title}</th>
              {gaps(comparison, name, others, auc, together).map((
                { group, ratio, verdict, reason },
              ) => (
                <td key={group.id}>
                  <Press
                    class={`fw-badge ${verdict}`}
                    title={reason || withInterval(ratio, format)}
                    aria-label={`${title}, ${group.label}: ${
                      reason || format(ratio.value)
                    }, ${verdict}`}
                    onClick={({ currentTarget }) => {
                      // This button is about to go, and would take the focus with it.
                      currentTarget.closest(".fw-panel")?.querySelector<HTMLElement>(
                        ".fw-segmented button",
                      )?.focus();
                      store.commit({ metric: name, focus: group.labels });
                      onOpen();
                    }}
                  >
                    {format(ratio.value)} {verdict !== "reference" && VERDICT_SIGNS[verdict]}
                  </Press>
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
