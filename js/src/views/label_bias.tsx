import { percentStops, Row, Slider, useFirst } from "../components/controls.tsx";
import { EstimatesChart } from "../components/estimates.tsx";
import { Name } from "../components/marks.tsx";
import { MetricPicker } from "../components/metric_picker.tsx";
import { Panel } from "../components/panel.tsx";
import { percent, points, roughPercent, shortName, signed } from "../text/numbers.ts";
import { bare } from "../core/stats/intervals.ts";
import { AFFECTED, scenarios, vanishingShare } from "../core/results/label_bias.ts";
import { type Group, idOf } from "../core/counts/study.ts";
import type { Labels } from "../core/wire.ts";
import { useNow, useOption, useStyles } from "../store/context.ts";
import { valueAxis } from "./disparities.tsx";

export function LabelBias() {
  const [comparison, styleOf] = [useNow(), useStyles()];
  const [hidden, setHidden] = useOption<number | [Labels, number][]>("hidden", 0.1);
  const [groups, more] = useFirst(comparison.ranked, 2);
  const { phrases } = comparison.about;
  const metric = comparison.study.metric(
    AFFECTED.includes(comparison.state.metric) ? comparison.state.metric : AFFECTED[0],
  );
  const shareOf = (group: Group) =>
    typeof hidden === "number"
      ? hidden
      : hidden.find(([labels]) => idOf(labels) === group.id)?.[1] ?? 0;
  const corrected = (group: Group) =>
    scenarios(metric, comparison.counts(group).weight, shareOf(group));
  const vanishing = (group: Group) =>
    group === comparison.reference ? NaN : vanishingShare(
      metric,
      comparison.counts(group).weight,
      comparison.counts(comparison.reference).weight,
    );

  const [own, base] = [corrected(comparison.focus), corrected(comparison.reference)];
  const gap = comparison.rate(metric.name, comparison.focus) -
    comparison.rate(metric.name, comparison.reference);
  const share = vanishing(comparison.focus);
  const subject = `The ${shortName(metric.name)} gap of ${points(Math.abs(gap))} points`;
  const lead = comparison.focus === comparison.reference || Number.isNaN(gap)
    ? "There is no gap here to put to the test."
    : Number.isNaN(share)
    ? `${subject} would survive any share of wrong labels among ${phrases.those_negative}.`
    : `${subject} could vanish if up to ${
      percent(share)
    } of ${phrases.those_negative} were wrongly recorded.`;
  return (
    <Panel
      name="LabelBias"
      lead={lead}
      item={metric.name}
      hasChart
      table={() => ({
        columns: [
          ["Group"],
          ...["Hidden", "Recorded", "If unrelated", "Lowest", "Highest", "Gap could vanish at"].map(
            (name): [string, typeof percent] => [name, percent],
          ),
        ],
        rows: comparison.groups.map((group) => {
          const { value, low, high } = corrected(group);
          return [
            group.label,
            shareOf(group),
            comparison.rate(metric.name, group),
            value,
            low,
            high,
            vanishing(group),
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
          label={<Name of={group} />}
          name={`Hidden share for ${group.label}`}
          color={styleOf(group.rank).color}
          value={shareOf(group)}
          text={roughPercent(shareOf(group))}
          stops={percentStops(0, 99)}
          onMove={(to, released) =>
            setHidden(
              comparison.groups.map((each) => [each.labels, each === group ? to : shareOf(each)]),
              released,
            )}
        />
      ))}
      {more}
      <EstimatesChart
        axis={valueAxis(metric)}
        rows={groups.flatMap((group) => [
          {
            label: `${group.label}, recorded`,
            series: group,
            estimate: bare(comparison.rate(metric.name, group)),
          },
          { label: `${group.label}, adjusted`, series: group, estimate: corrected(group) },
        ])}
      />
      <p data-gap>
        The gap is then <b>{signed(points)(own.value - base.value)}</b>{" "}
        points if those people are unrelated to the score, and anywhere from{" "}
        <b>{signed(points)(own.low - base.high)}</b> to <b>{signed(points)(own.high - base.low)}</b>
        {" "}
        if not.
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
