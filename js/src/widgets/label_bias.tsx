import { AFFECTED } from "@python/core/results/explanations/label_bias.ts";
import type { Metric, ViewOptions } from "@python/types.ts";
import * as wording from "@python/widgets/label_bias.ts";
import { estimates } from "../charts/estimates.ts";
import { type Figure, metricAxis } from "../charts/figure.ts";
import { Chart } from "../components/display/chart.tsx";
import { percentStops, Row, Slider, useFirst } from "../components/controls/basic.tsx";
import { MarkedName } from "../components/display/marks.tsx";
import { MetricPicker } from "../components/controls/metric_picker.tsx";
import { Panel } from "../components/frame/panel.tsx";
import { NOISE } from "@python/core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import { type Group, idOf } from "../core/counts/study.ts";
import { scenarios, vanishingShare } from "../core/results/explanations/label_bias.ts";
import { bare } from "../core/stats/intervals.ts";
import { metricAmong } from "../core/results/gaps/direction.ts";
import { useComparison, useOptions, useStyles } from "../store/context.ts";
import { fineShare, share as loneShare, signed } from "../text/numbers.ts";
import { metricDigits } from "../text/rounding.ts";
import { fill, ofPair, say } from "../text/sentences.ts";
import type { Table } from "../text/table.ts";

type Options = ViewOptions["LabelBias"];

const affectedMetric = (comparison: Comparison): Metric =>
  comparison.study.metric(metricAmong(comparison, AFFECTED));

const hiddenShare = ({ hidden }: Options, group: Group): number =>
  typeof hidden === "number"
    ? hidden
    : hidden.find(([labels]) => idOf(labels) === group.id)?.[1] ?? 0;

const adjustedRate = (comparison: Comparison, options: Options, group: Group) =>
  scenarios(
    affectedMetric(comparison),
    comparison.counts(group).weight,
    hiddenShare(options, group),
  );

function vanishesAt(comparison: Comparison, group: Group): number {
  const [own, base] = [group, comparison.reference].map((each) => comparison.counts(each).weight);
  return group === comparison.reference
    ? NaN
    : vanishingShare(affectedMetric(comparison), own, base);
}

export function lead(comparison: Comparison): string {
  const { focus, reference } = comparison;
  const { name, name_in_sentence, rests_on } = affectedMetric(comparison);
  const digits = metricDigits(comparison, name);
  const gap = Math.abs(comparison.rate(name, focus) - comparison.rate(name, reference));
  if (!(gap > NOISE)) return wording.LEAD_UNDEFINED;
  const share = vanishesAt(comparison, focus);
  const found = say(comparison, Number.isNaN(share) ? wording.LEAD_SURVIVES : wording.LEAD, {
    metric: name_in_sentence,
    gap: digits.size(gap),
    share: fineShare(share),
  });
  return ofPair(comparison, found, rests_on);
}

export function figures(comparison: Comparison, options: Options, groups: Group[]): Figure[] {
  const metric = affectedMetric(comparison);
  const rows = groups.flatMap((series) => [
    {
      label: fill(wording.RECORDED, { group: series.label }),
      series,
      estimate: bare(comparison.rate(metric.name, series)),
    },
    {
      label: fill(wording.ADJUSTED, { group: series.label }),
      series,
      estimate: adjustedRate(comparison, options, series),
    },
  ]);
  return [estimates(rows, metricAxis(metric), metricDigits(comparison, metric.name).value)];
}

export function LabelBias() {
  const comparison = useComparison();
  const styleOf = useStyles();
  const [options, setOption] = useOptions("LabelBias");
  const [groups, more] = useFirst(comparison.ranked, 2, "all_shares");
  const { phrases } = comparison.about;
  const metric = affectedMetric(comparison);
  const digits = metricDigits(comparison, metric.name);
  const gapOf = (own: number, base: number) => signed(digits.size)(own - base);
  const shareOf = (group: Group) => hiddenShare(options, group);
  const [own, base] = [comparison.focus, comparison.reference]
    .map((group) => adjustedRate(comparison, options, group));
  return (
    <Panel
      name="LabelBias"
      lead={lead(comparison)}
      item={metric.name}
      table={() => ({
        columns: [
          ["Group"],
          ["Hidden", loneShare],
          ...["Recorded", "If unrelated", "Lowest", "Highest"].map(
            (name): Table["columns"][0] => [name, digits.value],
          ),
          ["Gap could vanish at", fineShare],
        ],
        rows: comparison.groups.map((group) => {
          const { value, low, high } = adjustedRate(comparison, options, group);
          return [
            group.label,
            shareOf(group),
            comparison.rate(metric.name, group),
            value,
            low,
            high,
            vanishesAt(comparison, group),
          ];
        }),
      })}
    >
      <Row>
        <MetricPicker among={AFFECTED} />
      </Row>
      <p>Of {phrases.those_negative} on record, suppose that this share were really positives:</p>
      {groups.map((group) => (
        <Slider
          key={group.id}
          label={<MarkedName of={group} />}
          name={`Hidden share for ${group.label}`}
          color={styleOf(group.rank).color}
          value={shareOf(group)}
          text={loneShare(shareOf(group))}
          stops={percentStops(0, 99)}
          onMove={(to, released) =>
            setOption(
              "hidden",
              comparison.groups.map((each) => [each.labels, each === group ? to : shareOf(each)]),
              released,
            )}
        />
      ))}
      {more}
      <Chart figure={figures(comparison, options, groups)[0]} />
      <p data-gap>
        The gap is then <b>{gapOf(own.value, base.value)}</b>{" "}
        points if those people are unrelated to the score, and anywhere from{" "}
        <b>{gapOf(own.low, base.high)}</b> to <b>{gapOf(own.high, base.low)}</b> if not.
      </p>
      <p class="fw-small">
        Assumptions: every recorded positive is right; only recorded negatives can be wrong; the
        shares are your supposition, and the data cannot reveal them. Lines run from the best case
        to the worst, in which all the hidden people fall on one side of the cutoff. They are not
        confidence intervals, and leave out sampling error.
      </p>
    </Panel>
  );
}
