/** Python works out the sentence, the charts and the table. This asks for them, and draws them. */

import type { About, ViewOptions } from "@python/types.ts";
import { MOST_ROWS } from "@python/wire/amounts.ts";
import type { Figure } from "../charts/figure.ts";
import { Live, Row, Segmented, Select } from "../components/controls/basic.tsx";
import { useLines } from "../components/controls/lines.tsx";
import { Assumptions } from "../components/estimated/assumptions.tsx";
import { Chart } from "../components/display/chart.tsx";
import { AnswerStatus } from "../components/frame/notices.tsx";
import { Panel } from "../components/frame/panel.tsx";
import { nearest, range } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import { addParts } from "../core/counts/parts.ts";
import { Pool } from "../core/counts/pool.ts";
import type { Group } from "../core/counts/study.ts";
import type { Exact } from "../core/results/exact.ts";
import { find, type Findings, leadingAmount } from "../core/results/findings/ranking.ts";
import type { Answer, Answers } from "../store/answers.ts";
import { useComparison, useOptions, usePageOption, useStore } from "../store/context.ts";
import { leadOf, receivedTable, useLatest } from "../store/drawn.ts";

type Options = ViewOptions["Amounts"];
export type Drawn = NonNullable<Answer<"amounts">["rows"]>[0];

const MOST_BUTTONS = 3;

/** The amount that was chosen, or else the leading finding's, or else the first. */
export function amountShown({ about }: Comparison, chosen: string | null, found: Findings): string {
  const { amounts = [] } = about;
  // A note from another audit can name an amount, or a kind, that this one does not have.
  return amounts.find((name) => name === chosen) ?? leadingAmount(found) ?? amounts[0];
}

/** Whether there is more to show than each group's mean. */
const hasKinds = ({ decided, has_rows, estimated }: About): boolean =>
  !decided && has_rows && estimated === null;

function question(comparison: Comparison, options: Options, found: Findings) {
  const { about, state, focus, filledIn } = comparison;
  return {
    amount: amountShown(comparison, options.amount, found),
    focus: focus.labels,
    kind: hasKinds(about) ? options.kind ?? "same_score" : "mean",
    favorable: filledIn.includes("favorable") ? null : state.favorable,
  };
}

/** The pair and the amount can follow the findings, so the question waits for those. */
const asked = (comparison: Comparison, options: Options, found: Findings, answers: Answers) =>
  found.isAwaited
    ? undefined
    : answers.ask(comparison, "amounts", question(comparison, options, found));

export function lead(
  comparison: Comparison,
  options: Options,
  exact: Exact,
  answers: Answers,
): string {
  return leadOf(asked(comparison, options, find(comparison, exact), answers)?.rows?.[0]);
}

export function figures(
  comparison: Comparison,
  options: Options,
  groups: Group[],
  exact: Exact,
  answers: Answers,
): Figure[] {
  const drawn = asked(comparison, options, find(comparison, exact), answers)?.rows?.[0];
  if (!drawn) return [];
  return chartsOf(drawn, true).figures.map((figure) => withCutoffs(figure, comparison, groups));
}

function chartsOf(drawn: Drawn, showsAll: boolean) {
  const { figures, key } = (showsAll && drawn.fuller_charts) || drawn.charts;
  return { figures: figures as Figure[], key };
}

/** Nothing else in the chart along the score depends on a cutoff, so only these follow a drag. */
function withCutoffs(figure: Figure, comparison: Comparison, groups: Group[]): Figure {
  if (figure.family !== "curves") return figure;
  const { scale, current } = comparison;
  const everyone = comparison.cached(
    ["everyone"],
    ({ study }) => new Pool(study.tally(scale.name), range(study.bucketCount)),
  );
  const percentileOf = (cutoff: number) => {
    const below = everyone.below(cutoff, current.extra_counts) ??
      everyone.below(nearest(scale.stops, cutoff));
    return below ? 100 * addParts(below).weight / everyone.everyone.weight : NaN;
  };
  const cutoffs = new Set(groups.map((group) => comparison.cutoff(group)));
  const rules = [...cutoffs].map((cutoff) => ({ x: percentileOf(cutoff) }));
  return { ...figure, data: { ...figure.data, rules } };
}

/** Python's answer for the options in force. A drag changes none of it. */
export function useAmounts() {
  const store = useStore();
  const [options] = useOptions("Amounts");
  const found = store.findings.value;
  const given = question(store.settled.value, options, found);
  const answer = asked(store.settled.value, options, found, store.answers);
  const { latest } = useLatest<"amounts">(answer);
  return { ...given, latest, drawn: latest?.rows?.[0], isStale: !!latest && !answer };
}

export function AmountPicker({ value }: { value: string }) {
  const names = useStore().study.about.amounts ?? [];
  const [, setOption] = useOptions("Amounts");
  if (names.length < 2) return null;
  const Picker = names.length > MOST_BUTTONS ? Select : Segmented;
  return (
    <Picker<string>
      label="Amount"
      value={value}
      choices={names.map((name) => [name, name] as const)}
      onChange={(name) => setOption("amount", name)}
    />
  );
}

/** Charts that have a row for each group, and a way to those for which they have no room at first. */
export function RowsOfGroups({ drawn }: { drawn: Drawn }) {
  const { length } = useStore().settled.value.groups;
  const [showsAll, setShowsAll] = usePageOption("all_groups", false);
  const { figures: shown, key } = chartsOf(drawn, showsAll);
  const drawnGroups = shown[0].series.length;
  const more = length > MOST_ROWS ? `${MOST_ROWS} of the ${length}` : `all ${length}`;
  return (
    <>
      <div class={shown.length > 1 ? "fw-grid" : undefined}>
        {shown.map((figure, place) => <Chart key={place} figure={figure} />)}
      </div>
      <p class="fw-small">
        {key} {drawn.fuller_charts && (
          <Live
            otherwise={drawnGroups < length &&
              `Only ${drawnGroups} of the ${length} groups are drawn.`}
          >
            <button type="button" class="fw-link" onClick={() => setShowsAll(!showsAll)}>
              {showsAll ? "Show fewer" : `Show ${more} groups`}
            </button>
          </Live>
        )}
      </p>
    </>
  );
}

function AlongScore({ drawn, groups }: { drawn: Drawn; groups: Group[] }) {
  const comparison = useComparison();
  const { figures: [figure], key } = chartsOf(drawn, groups.length > comparison.pair.length);
  return (
    <>
      <Chart figure={withCutoffs(figure, comparison, groups)} />
      <p class="fw-small">{key}</p>
    </>
  );
}

export function Amounts() {
  const { about } = useStore().study;
  const [, setOption] = useOptions("Amounts");
  const { amount, kind, latest, drawn, isStale } = useAmounts();
  const [groups, choiceOfLines] = useLines();
  const isAlongScore = drawn && chartsOf(drawn, false).figures[0].family === "curves";
  const offersErrors = drawn?.may_predict || kind === "error";
  return (
    <div class={isStale ? "fw-stale" : undefined} aria-busy={isStale || !latest}>
      <Panel name="Amounts" lead={drawn?.headline ?? ""} table={() => receivedTable(drawn?.table)}>
        {drawn?.detail && <p class="fw-detail">{drawn.detail}</p>}
        <Row>
          <AmountPicker value={amount} />
          {hasKinds(about) && (
            <Segmented<typeof kind>
              label="Comparison"
              value={kind}
              choices={[
                ["same_score", "At the same score"],
                ["mean", "Distribution"],
                ...offersErrors ? [["error", "Errors"] as const] : [],
              ]}
              onChange={(chosen) => setOption("kind", chosen)}
            />
          )}
          {isAlongScore && choiceOfLines}
        </Row>
        {drawn &&
          (isAlongScore
            ? <AlongScore drawn={drawn} groups={groups} />
            : <RowsOfGroups drawn={drawn} />)}
        {drawn && <Assumptions />}
        <AnswerStatus answer={latest} />
      </Panel>
    </div>
  );
}
