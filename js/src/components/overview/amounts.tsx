/** The first screen of an audit of amounts alone: one sentence, and each group's distribution. */

import { conditionsOf, keyOf } from "../../core/results/findings/conditions.ts";
import { useStore } from "../../store/context.ts";
import { AmountPicker, RowsOfGroups, useAmounts } from "../../widgets/amounts.tsx";
import { Assumptions } from "../estimated/assumptions.tsx";
import { AnswerStatus } from "../frame/notices.tsx";
import { Lead } from "../frame/panel.tsx";
import { ToFindings } from "./sentence.tsx";

export function AmountsAtAGlance() {
  const store = useStore();
  const { amount, latest, drawn, isStale } = useAmounts();
  const comparison = store.settled.value;
  const pair = comparison.pair.map((group) => keyOf(conditionsOf(comparison, group)));
  const { claims, further } = store.findings.value;
  const shown = [...claims, ...further].find(({ written, who, against }) =>
    written?.name === amount && [who, against ?? []].every((side) => pair.includes(keyOf(side)))
  );
  return (
    <div
      class={isStale ? "fw-panel fw-glance fw-stale" : "fw-panel fw-glance"}
      data-view="Overview"
      aria-busy={isStale || !latest}
    >
      <Lead text={drawn?.headline ?? ""} />
      <p class="fw-certainty">
        {drawn?.detail} {drawn && <ToFindings shown={shown} />}
      </p>
      <AmountPicker value={amount} />
      {drawn && <RowsOfGroups drawn={drawn} />}
      {drawn && <Assumptions isBrief />}
      <AnswerStatus answer={latest} />
    </div>
  );
}
