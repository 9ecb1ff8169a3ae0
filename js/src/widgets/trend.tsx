/** Python works out the sentences, the charts and the tables. This asks for them, and draws them. */

import type { ViewOptions } from "@python/types.ts";
import type { Figure } from "../charts/figure.ts";
import { Live, Row, Select } from "../components/controls/basic.tsx";
import { rateChoices } from "../components/controls/metric_picker.tsx";
import { Chart } from "../components/display/chart.tsx";
import { DataTable } from "../components/display/data_table.tsx";
import { Swatch } from "../components/display/marks.tsx";
import { AnswerStatus } from "../components/frame/notices.tsx";
import { Panel } from "../components/frame/panel.tsx";
import { clamp } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import type { Exact } from "../core/results/exact.ts";
import { isBenefit, shownRate } from "../core/results/gaps/direction.ts";
import type { Answer, Answers } from "../store/answers.ts";
import { useOptions, useStore } from "../store/context.ts";
import { leadOf, receivedTable, useLatest } from "../store/drawn.ts";

type Options = ViewOptions["Trend"];
type Drawn = NonNullable<Answer<"trend">["rows"]>[0];

const asked = (comparison: Comparison, answers: Answers) =>
  answers.ask(comparison, "trend", {
    focus: comparison.focus.labels,
    metric: shownRate(comparison),
    tolerance: comparison.state.tolerance,
    favorable: isBenefit(comparison),
  });

export function lead(
  comparison: Comparison,
  _options: Options,
  _exact: Exact,
  answers: Answers,
): string {
  return leadOf(asked(comparison, answers)?.rows?.[0]);
}

export const figures = (
  comparison: Comparison,
  _options: Options,
  _groups: Group[],
  _exact: Exact,
  answers: Answers,
): Figure[] => (asked(comparison, answers)?.rows?.[0].figures ?? []) as Figure[];

function TablesOf({ period }: { period: Drawn["periods"][0] }) {
  return (
    <section class="fw-period" aria-label={period.name}>
      <p class="fw-detail" role="status">{period.sentence}</p>
      <div class="fw-grid">
        {period.cards.map(({ rank, name, rate, table }) => (
          <div key={rank} class="fw-card">
            <p>
              <Swatch rank={rank} /> <b>{name}</b> <small>{rate}</small>
            </p>
            <DataTable
              table={{ ...receivedTable(table), marksSmallGroups: true }}
              label={`${name}, ${period.name}`}
            />
          </div>
        ))}
      </div>
    </section>
  );
}

export function Trend() {
  const store = useStore();
  const comparison = store.settled.value;
  const [options, setOption] = useOptions("Trend");
  // The pair and the rate can follow the findings, so the question waits for those.
  const answer = store.findings.value.isAwaited ? undefined : asked(comparison, store.answers);
  const { latest, isStale } = useLatest<"trend">(answer);
  const drawn = latest?.rows?.[0];
  const periods = drawn?.periods ?? [];
  const place = periods.findIndex(({ label }) => label === options.period);

  // Not before the release, or the tables would open and push a chart from under the pointer.
  const pick = (x: number, _y: number, released: boolean) => {
    if (released) setOption("period", periods[clamp(Math.round(x), 0, periods.length - 1)].label);
  };
  const chart = (figure: Figure) => {
    const chosen = place < 0 ? [] : [{ x: place - 0.5, x2: place + 0.5 }];
    const marked = { ...figure, data: { ...figure.data, chosen } };
    return <Chart key={figure.label} figure={marked} onDrag={pick} />;
  };
  const [first, ...rest] = (drawn?.figures ?? []) as Figure[];
  const rate = shownRate(comparison);
  const rates = rateChoices(comparison, rate);
  return (
    <div class={isStale ? "fw-stale" : undefined} aria-busy={!answer}>
      <Panel name="Trend" lead={drawn?.headline ?? ""} table={() => receivedTable(drawn?.table)}>
        {drawn?.detail && <p class="fw-detail">{drawn.detail}</p>}
        <Live>
          <Row>
            {rates.length > 1 && (
              <Select
                label="Gap in"
                value={rate}
                choices={rates}
                onChange={(metric) => store.commit({ metric })}
              />
            )}
            {first && (
              <Select<string | null>
                label="Tables for"
                value={periods[place]?.label ?? null}
                choices={[
                  [null, "Click a period"],
                  ...periods.map(({ label, name }) => [label, name] as const),
                ]}
                onChange={(label) => setOption("period", label)}
              />
            )}
          </Row>
        </Live>
        {first && chart(first)}
        {first && place >= 0 && <TablesOf period={periods[place]} />}
        {rest.length > 0 && <div class="fw-grid">{rest.map(chart)}</div>}
        {drawn?.key && <p class="fw-small">{drawn.key}</p>}
        <AnswerStatus answer={latest} />
      </Panel>
    </div>
  );
}
