/** The Overview's rates, as bars that start at nothing. */

import type { Metric } from "@python/types.ts";
import { clamp, largest } from "../../core/arrays.ts";
import type { Comparison } from "../../core/comparison.ts";
import { addCells } from "../../core/counts/cells.ts";
import type { Group } from "../../core/counts/study.ts";
import { knowsErrors } from "../../core/metrics.ts";
import { harmMetric, shownRate } from "../../core/results/gaps/direction.ts";
import { whyUndefined } from "../../core/results/gaps/disparities.ts";
import { useComparison, useStore, useStyles } from "../../store/context.ts";
import { metricDigits } from "../../text/rounding.ts";
import { capitalised, countFormat } from "../../text/sentences.ts";
import { useFirst } from "../controls/basic.tsx";
import { Name, Size, Swatch } from "../display/marks.tsx";
import { isAt, Markers } from "../frame/panel.tsx";

const MOST_RATES = 3;
const MOST_GROUPS = 8;
/** Bars run to 100%, but are stretched where the longer would fill less of its room than this. */
const LEAST_FILLED = 0.4;

const highest = (comparison: Comparison, rate: string, groups: Group[]): number =>
  largest(groups.map((group) => comparison.rate(rate, group) || 0), 0);

function Bar({ group, filled }: { group: Group; filled: number }) {
  const width = `${100 * clamp(filled || 0, 0, 1)}%`;
  return <i class="fw-share" style={{ width, background: useStyles()(group.rank).color }} />;
}

/** The paper's three, of which the last gives way to any other rate that is on show. */
function ratesOfPair(comparison: Comparison): Metric[] {
  // Among those who are flagged, the probabilities of estimated groups seldom hold.
  const third = comparison.isEstimated ? "selection_rate" : "ppv";
  const usual = knowsErrors(comparison.about) ? ["fpr", "fnr", third] : [third];
  const names = [...new Set([harmMetric(comparison), ...usual])];
  const shown = shownRate(comparison);
  if (!names.includes(shown)) names.splice(MOST_RATES - 1, 1, shown);
  return names.map((name) => comparison.study.metric(name)).filter((rate) => !rate.why_unknowable);
}

/** Pointing at a rate shows its cells in the tables, and pressing it puts it in the sentence. */
export function RatesOfPair() {
  return (
    <div class="fw-card fw-pair-rates" role="group" aria-label="Rates">
      {ratesOfPair(useComparison()).map((rate) => <RateOfPair key={rate.name} rate={rate} />)}
    </div>
  );
}

function RateOfPair({ rate }: { rate: Metric }) {
  const store = useStore();
  const comparison = useComparison();
  const end = Math.min(1, highest(comparison, rate.name, comparison.pair) / LEAST_FILLED);
  const point = () => store.pointed.value = rate.name;
  const leave = () => store.pointed.value = null;
  const side = (group: Group) => {
    const value = comparison.rate(rate.name, group);
    const reason = Number.isNaN(value) && whyUndefined(comparison, rate.name, group);
    const fraction = store.pointed.value === rate.name &&
      [rate.numerator, rate.denominator]
        .map((cells) => addCells(comparison.counts(group).weight, cells))
        .map((people) => countFormat(comparison)(people)).join(" / ");
    return (
      <span key={group.id} class="side">
        <Swatch rank={group.rank} />
        <span class="fw-unseen">{group.label}</span>
        <b>{metricDigits(comparison, rate.name).value(value)}</b>
        {reason || fraction
          ? <small title={reason || undefined}>{reason || fraction}</small>
          : <Bar group={group} filled={value / end} />}
        <Markers at={isAt("ConfusionTables", group.labels, rate.name)} />
      </span>
    );
  };
  return (
    <button
      type="button"
      data-rate={rate.name}
      aria-pressed={shownRate(comparison) === rate.name}
      onPointerEnter={point}
      onFocus={point}
      onPointerLeave={leave}
      onBlur={leave}
      onClick={() => store.commit({ metric: rate.name })}
    >
      <span class="name">{rate.title}</span>
      {comparison.pair.map(side)}
    </button>
  );
}

/** For an audit with no outcome: the share of each group that is flagged, the pair first. */
export function SelectionRates() {
  const comparison = useComparison();
  const [groups, more] = useFirst(comparison.ranked, MOST_GROUPS, "all_groups");
  const end = highest(comparison, "selection_rate", groups);
  const format = metricDigits(comparison, "selection_rate").value;
  const row = (group: Group) => {
    const value = comparison.rate("selection_rate", group);
    return (
      <tr key={group.id} class={comparison.pair.includes(group) ? "of-pair" : undefined}>
        <th scope="row">
          <Name of={group} />
        </th>
        <td>
          <Size of={group} within={comparison} />
        </td>
        <td>
          <span class="side">
            <b>{format(value)}</b>
            <Bar group={group} filled={value / end} />
          </span>
        </td>
      </tr>
    );
  };
  return (
    <div class="fw-card fw-selection-rates">
      <table aria-label="Selection rates">
        <thead>
          <tr>
            <th scope="col">Group</th>
            <th scope="col">In all</th>
            <th scope="col">{capitalised(comparison.about.phrases.acted)}</th>
          </tr>
        </thead>
        <tbody>{groups.map(row)}</tbody>
      </table>
      {more}
    </div>
  );
}
