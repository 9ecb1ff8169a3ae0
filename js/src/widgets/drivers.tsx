/** Python works out the sentence, the chart and the table. This asks for them, and draws them. */

import { SCORE } from "@python/core/results/explanations/quantity.ts";
import { CAVEAT } from "@python/text/drivers.ts";
import type { ViewOptions } from "@python/types.ts";
import type { Figure } from "../charts/figure.ts";
import { Check, Live, Row, Select } from "../components/controls/basic.tsx";
import { rateChoices } from "../components/controls/metric_picker.tsx";
import { Chart } from "../components/display/chart.tsx";
import { AnswerStatus } from "../components/frame/notices.tsx";
import { Panel } from "../components/frame/panel.tsx";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import type { Exact } from "../core/results/exact.ts";
import { shownRate } from "../core/results/gaps/direction.ts";
import { find, type Findings } from "../core/results/findings/ranking.ts";
import type { Answers } from "../store/answers.ts";
import { useOptions, useStore } from "../store/context.ts";
import { leadOf, receivedTable, useLatest } from "../store/drawn.ts";
import { confidenceLevel } from "../text/sentences.ts";
import { amountShown } from "./amounts.tsx";

/** In the Explorer, `amount` is the one that the other views show. */
type Options = ViewOptions["Drivers"] & { amount?: string | null };
type Choice = readonly [name: string, title: string];

const covariatesOf = ({ study }: Comparison) => study.layout.covariates.map(({ name }) => name);

function question(comparison: Comparison, { of, amount, covariates }: Options, found: Findings) {
  const usual = comparison.about.has_decision
    ? shownRate(comparison)
    : amountShown(comparison, amount ?? null, found);
  return {
    focus: comparison.focus.labels,
    of: of ?? usual,
    covariates: covariatesOf(comparison).filter((name) => covariates?.includes(name) ?? true),
  };
}

/** The pair and the quantity can follow the findings, so the question waits for those. */
const asked = (comparison: Comparison, options: Options, found: Findings, answers: Answers) =>
  found.isAwaited
    ? undefined
    : answers.ask(comparison, "drivers", question(comparison, options, found));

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
  _groups: Group[],
  exact: Exact,
  answers: Answers,
): Figure[] {
  const answer = asked(comparison, options, find(comparison, exact), answers);
  return answer?.rows?.map(({ figure }) => figure as Figure) ?? [];
}

function meanChoices({ about, state }: Comparison): Choice[] {
  const amounts = (about.amounts ?? []).map((name): Choice => [name, `Mean ${name}`]);
  return about.decided ? amounts : [...amounts, [SCORE, `Mean ${state.model}`]];
}

export function Drivers() {
  const store = useStore();
  const comparison = store.settled.value;
  const [options, setOption] = useOptions("Drivers");
  const found = store.findings.value;
  const { of, covariates } = question(comparison, options, found);
  const answer = asked(comparison, options, found, store.answers);
  const { latest, isStale } = useLatest<"drivers">(answer);
  const account = latest?.rows?.[0];

  const rates = rateChoices(comparison, of);
  const choices = [...rates, ...meanChoices(comparison)];
  const choose = (chosen: string) => {
    // A rate is the audit's metric, which all views share.
    const isRate = rates.some(([name]) => name === chosen);
    if (isRate) store.commit({ metric: chosen });
    setOption("of", isRate ? null : chosen);
  };
  const tick = (name: string, isOn: boolean) =>
    setOption("covariates", isOn ? [...covariates, name] : covariates.filter((n) => n !== name));
  // No row is a group, even if a covariate has a group's name.
  const table = () => ({ ...receivedTable(account?.table), marksSmallGroups: true });
  return (
    <div class={isStale ? "fw-stale" : undefined} aria-busy={!answer}>
      <Panel name="Drivers" lead={account?.headline ?? ""} table={table}>
        {account?.detail && <p class="fw-detail">{account.detail}</p>}
        <Live>
          <Row>
            {choices.length > 1 && (
              <Select label="Gap in" value={of} choices={choices} onChange={choose} />
            )}
            {covariatesOf(comparison).map((name) => (
              <Check
                key={name}
                label={name}
                value={covariates.includes(name)}
                onChange={(isOn) => tick(name, isOn)}
              />
            ))}
          </Row>
        </Live>
        {account?.has_parts && <Chart figure={account.figure as Figure} />}
        <AnswerStatus answer={latest} />
        {account?.has_parts && (
          <p class="fw-small">Lines are {confidenceLevel(comparison)} intervals. {CAVEAT}</p>
        )}
      </Panel>
    </div>
  );
}
