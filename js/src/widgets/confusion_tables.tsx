import { Fragment } from "preact";
import { useRef } from "preact/hooks";
import { useComparisonInSight } from "../components/display/sight.ts";
import { StaticHistogram } from "../components/display/histogram.tsx";
import { DASH } from "@python/text/numbers.ts";
import { UNKNOWN } from "@python/core/counts/cells.ts";
import { CELLS } from "@python/core/formula.ts";
import type { CellName, CountName, Metric } from "@python/types.ts";
import { Press, Segmented, useFirst } from "../components/controls/basic.tsx";
import { IntervalBar, Name, Size, useRateDomain } from "../components/display/marks.tsx";
import { isAt, Markers, Panel } from "../components/frame/panel.tsx";
import { divide } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import { type Group, idOf } from "../core/counts/study.ts";
import { addCells } from "../core/counts/cells.ts";
import { knowsErrors, proportion } from "../core/metrics.ts";
import { harmMetric, shownRate } from "../core/results/gaps/direction.ts";
import { whyUndefined } from "../core/results/gaps/disparities.ts";
import { wilson } from "../core/stats/intervals.ts";
import {
  useComparison,
  useOptions,
  useStore,
  useStyles,
  useSurroundings,
} from "../store/context.ts";
import type { Store } from "../store/store.ts";
import { inPercent, interval } from "../text/numbers.ts";
import { metricDigits } from "../text/rounding.ts";
import { capitalised, confidenceLevel, countFormat, metricLead } from "../text/sentences.ts";
import { CELL_NAMES } from "../text/cell_names.ts";
import type { Table } from "../text/table.ts";

const VIEW = "ConfusionTables";
const BY_WEIGHTING = "Rates are by weighting. The view of gaps has both estimates, and intervals.";

export const lead = (comparison: Comparison): string =>
  metricLead(comparison, shownRate(comparison));

function shownRates(comparison: Comparison): Metric[] {
  const names = new Set([
    harmMetric(comparison),
    "fpr",
    "fnr",
    "ppv",
    "selection_rate",
    comparison.state.metric,
  ]);
  return [...names].map((name) => comparison.study.metric(name)).filter((rate) =>
    rate.is_rate && !rate.why_unknowable
  );
}

function table(comparison: Comparison): Table {
  const rates = shownRates(comparison);
  const count = countFormat(comparison);
  // Without those in no cell, a zero could be read as "no mistakes".
  const columns = CELLS.map((cell): [string, readonly CountName[]] => [cell.toUpperCase(), [cell]]);
  if (comparison.about.outcomes_unknown) columns.push(["Outcome not known", UNKNOWN]);
  return {
    columns: [
      ["Group"],
      ...columns.map(([heading]): Table["columns"][0] => [heading, count]),
      ...rates.map((
        { name, short_title },
      ): Table["columns"][0] => [short_title, metricDigits(comparison, name).value]),
    ],
    rows: comparison.groups.map((group) => [
      group.label,
      ...columns.map(([, cells]) =>
        comparison.unlessWithheld(group, addCells(comparison.counts(group).weight, cells))
      ),
      ...rates.map(({ name }) => comparison.rate(name, group)),
    ]),
  };
}

/** After a click on a cell, where Python has put its rows. */
export function whereRowsAre({ kernel, settled: { value: comparison } }: Store): string {
  const { selection } = comparison.state;
  if (!selection || !kernel || !comparison.about.has_rows) return "";
  const [labels, cell] = selection;
  return `The ${CELL_NAMES[cell]} of ${comparison.find(labels).label} are in audit.selected_rows.`;
}

export function ConfusionTables() {
  const store = useStore();
  const comparison = useComparison();
  const [{ shares: asShares }, setOption] = useOptions(VIEW);
  const [shown, more] = useFirst(comparison.ranked, 6, "all_cards");
  const { staticUse } = useSurroundings();
  const pointed = store.pointed.value;
  const reachesRows = store.kernel && comparison.about.has_rows;
  const intervals = `Intervals are ${confidenceLevel(comparison)}.`;
  const hint = () => {
    if (pointed && !staticUse) {
      const { title } = comparison.study.metric(pointed);
      return `${title}: the solid cells over all the outlined cells.`;
    }
    if (comparison.isEstimated) return BY_WEIGHTING;
    if (staticUse) return `${intervals} Each tick is the reference's rate.`;
    const ofRows = reachesRows ? "; click a cell for its rows" : "";
    return whereRowsAre(store) || `${intervals} Point at a rate for its fraction${ofRows}.`;
  };
  return (
    <Panel name={VIEW} lead={lead(comparison)} table={() => table(comparison)}>
      {staticUse && !comparison.about.decided && <StaticHistogram />}
      <div class="fw-cards">
        {shown.map((group) => <Card key={group.id} group={group} among={shown} />)}
      </div>
      {more}
      <div class="fw-row under">
        <Segmented
          label="Show cells as"
          value={asShares}
          choices={[[false, "Counts"], [true, "Shares"]]}
          onChange={(shares) => setOption("shares", shares)}
        />
        <small class="fw-hint" title={hint()}>{hint()}</small>
      </div>
    </Panel>
  );
}

/** A column's name in a narrow heading then breaks at an underscore, and not within a word. */
const breakable = (text: string) =>
  text.split(/(?<=_)/).map((part, at) => <Fragment key={at}>{at > 0 && <wbr />}{part}</Fragment>);

interface Part {
  comparison: Comparison;
  group: Group;
}

/** A brief one names only the mistakes, and leaves the rates to the Overview. */
export function Card(
  { group, among, isBrief }: { group: Group; among: Group[]; isBrief?: boolean },
) {
  const card = useRef<HTMLDivElement>(null);
  const comparison = useComparisonInSight(card);
  const { phrases } = comparison.about;
  const isNamed = (cell: CellName) =>
    !isBrief || (knowsErrors(comparison.about) && (cell === "fp" || cell === "fn"));
  // A report has both, and they may differ.
  const kind = useSurroundings().staticUse ? "Reported decisions" : "Confusion table";
  return (
    <div
      ref={card}
      class="fw-card fw-confusion"
      style={{ "--group": useStyles()(group.rank).color }}
    >
      <div class="title">
        <Name of={group} />
        <Size of={group} within={comparison} />
        {group === comparison.reference && !isBrief && <small>reference</small>}
      </div>
      <table aria-label={`${kind} for ${group.label}`}>
        <thead>
          <tr>
            <td />
            <th scope="col">{capitalised(phrases.flagged)}</th>
            <th scope="col">{capitalised(phrases.clear)}</th>
          </tr>
        </thead>
        <tbody>
          {([["positive", "tp", "fn"], ["negative", "fp", "tn"]] as const).map((
            [row, ...cells],
          ) => (
            <tr key={row}>
              <th scope="row">{breakable(capitalised(phrases[row]))}</th>
              {cells.map((cell) => (
                <Cell
                  key={cell}
                  comparison={comparison}
                  group={group}
                  cell={cell}
                  isNamed={isNamed(cell)}
                />
              ))}
            </tr>
          ))}
        </tbody>
        {comparison.about.outcomes_unknown && !comparison.isWithheld(group) && (
          <tfoot>
            <tr>
              <th scope="row">Not known</th>
              {UNKNOWN.map((name) => (
                <td key={name}>
                  {countFormat(comparison)(comparison.counts(group).weight[name] ?? 0)}
                </td>
              ))}
            </tr>
          </tfoot>
        )}
      </table>
      {!isBrief && (
        <div class="rates">
          {shownRates(comparison).map((rate) => (
            <Rate key={rate.name} comparison={comparison} group={group} rate={rate} among={among} />
          ))}
        </div>
      )}
    </div>
  );
}

function Cell({ comparison, group, cell, isNamed }: Part & { cell: CellName; isNamed: boolean }) {
  const store = useStore();
  const [{ shares: asShares }] = useOptions(VIEW);
  const cells = comparison.counts(group).weight;
  const share = divide(cells[cell], addCells(cells, CELLS));
  const pointed = store.pointed.value ? comparison.study.metric(store.pointed.value) : undefined;
  const role = pointed?.numerator.includes(cell)
    ? "numerator"
    : pointed?.denominator.includes(cell)
    ? "denominator"
    : pointed && "unused";
  const text = comparison.isWithheld(group)
    ? DASH
    : asShares
    ? inPercent(1).value(share)
    : countFormat(comparison)(cells[cell]);
  const { selection } = comparison.state;
  const isSelected = selection?.[1] === cell && idOf(selection[0]) === group.id;
  const isCounted = comparison.study.metric(shownRate(comparison)).numerator.includes(cell);
  const content = (
    <>
      <i style={{ opacity: (0.45 * (share || 0)).toFixed(2) }} />
      <b style={{ "--digits": Math.max(text.length, 5) }}>{text}</b>
      {isNamed && <small>{CELL_NAMES[cell].replace(/itives|atives/, ".")}</small>}
    </>
  );
  return (
    <td data-cell={cell} data-role={role} data-counted={isCounted || undefined}>
      {/* An expected count has no rows to select. */}
      {comparison.isEstimated ? <span class="fw-press">{content}</span> : (
        <Press
          aria-pressed={isSelected}
          onClick={() => store.commit({ selection: isSelected ? null : [group.labels, cell] })}
        >
          {content}
        </Press>
      )}
      <Markers at={isAt(VIEW, group.labels, cell)} />
    </td>
  );
}

function Rate({ comparison, group, rate, among }: Part & { rate: Metric; among: Group[] }) {
  const store = useStore();
  const counts = comparison.counts(group);
  const own = proportion(rate, counts);
  const estimate = comparison.isEstimated
    ? { value: own.p, low: NaN, high: NaN }
    : wilson(own, comparison.z);
  const domain = useRateDomain(comparison, rate.name, among);
  const fraction = [rate.numerator, rate.denominator].map((cells) =>
    countFormat(comparison)(addCells(counts.weight, cells))
  );
  const format = metricDigits(comparison, rate.name).value;
  const isPointed = store.pointed.value === rate.name;
  const point = () => store.pointed.value = rate.name;
  const leave = () => store.pointed.value = null;
  const reason = Number.isNaN(estimate.value) &&
    whyUndefined(comparison, rate.name, group);
  return (
    <Press
      class="rate"
      data-rate={rate.name}
      aria-pressed={shownRate(comparison) === rate.name}
      title={`${rate.title}: ${reason || fraction.join(" of ")}`}
      onPointerEnter={point}
      onFocus={point}
      onPointerLeave={leave}
      onBlur={leave}
      onClick={() => store.commit({ metric: rate.name })}
    >
      <span>
        {rate.name === "selection_rate"
          ? (comparison.state.favorable ? "Selected" : "Flagged")
          : rate.short_title}
        <Markers at={isAt(VIEW, group.labels, rate.name)} />
      </span>
      <b>{format(estimate.value)}</b>
      {!reason && (
        <IntervalBar
          estimate={estimate}
          domain={domain}
          tick={group === comparison.reference
            ? NaN
            : comparison.rate(rate.name, comparison.reference)}
        />
      )}
      <small class={reason ? "reason" : undefined}>
        {reason ||
          (isPointed ? fraction.join(" / ") : interval(estimate, format).replace("% to ", "–"))}
      </small>
    </Press>
  );
}
