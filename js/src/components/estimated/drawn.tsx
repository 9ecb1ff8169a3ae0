/** A view of estimated groups. Python works out its sentence, chart and table, and this draws them. */

import type { Metric } from "@python/types.ts";
import type { ComponentChildren } from "preact";
import type { Figure } from "../../charts/figure.ts";
import type { Answer } from "../../store/answers.ts";
import { receivedTable, useLatest } from "../../store/drawn.ts";
import { Live } from "../controls/basic.tsx";
import { Chart } from "../display/chart.tsx";
import { AnswerStatus } from "../frame/notices.tsx";
import { Panel } from "../frame/panel.tsx";
import { Assumptions } from "./assumptions.tsx";

type Question = "estimated_gaps" | "estimated_selection";
export type Estimates = Answer<Question> | undefined;

export const figuresOf = (answer: Estimates): Figure[] =>
  answer?.rows?.map(({ figure }) => figure as Figure) ?? [];

interface Props {
  name: "Disparities" | "AdverseImpact";
  answer: Estimates;
  choices: ComponentChildren;
  /** The rate on show, where the reader can choose it. */
  rate?: Metric;
}

export function DrawnEstimates({ name, answer, choices, rate }: Props) {
  const { latest, isStale } = useLatest<Question>(answer);
  const drawn = latest?.rows?.[0];
  const table = () => receivedTable(drawn?.table);
  return (
    <div class={isStale ? "fw-stale" : undefined} aria-busy={!answer}>
      <Panel
        name={name}
        lead={drawn?.headline ?? ""}
        table={table}
        printed={drawn && table}
        item={rate?.name}
      >
        {drawn?.detail && <p class="fw-detail">{drawn.detail}</p>}
        <Live>{choices}</Live>
        {drawn && (
          <>
            <Chart figure={drawn.figure as Figure} />
            <p class="fw-small">{drawn.key}</p>
            <Assumptions rate={rate} />
          </>
        )}
        <AnswerStatus answer={latest} />
      </Panel>
    </div>
  );
}
