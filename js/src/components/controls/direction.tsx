/** Whether being flagged is a benefit or a harm, or more of an amount is, for every view. */

import type { About } from "@python/types.ts";
import { isBenefit } from "../../core/results/gaps/direction.ts";
import { useStore } from "../../store/context.ts";
import { assumption } from "../../text/setting.ts";
import { Segmented } from "./basic.tsx";

const EITHER: [boolean, string][] = [[true, "A benefit"], [false, "A harm"]];

function subject({ has_decision, amounts = [], phrases }: About): string {
  if (has_decision) return `Being ${phrases.acted}`;
  return amounts.length === 1 ? `A higher “${amounts[0]}”` : "A higher amount";
}

export function Direction() {
  return (
    <span class="fw-row">
      <small>{subject(useStore().study.about)} is</small>
      <Answers choices={EITHER} />
    </span>
  );
}

/** Until the direction is stated, this asks. It says what is assumed, which of an amount is nothing. */
export function DirectionQuestion({ onAnswer }: { onAnswer(): void }) {
  const store = useStore();
  const comparison = store.settled.value;
  if (store.chosen.value.state.favorable !== null) return null;
  const isGood = isBenefit(comparison);
  const [text, choices]: [string, typeof EITHER] = comparison.about.has_decision
    ? [assumption(comparison), [[isGood, "Confirm"], [
      !isGood,
      isGood ? "No, a harm" : "No, a benefit",
    ]]]
    : [`${subject(comparison.about)} is`, EITHER];
  return (
    <div class="fw-row fw-question">
      <span>{text}</span>
      <Answers choices={choices} onAnswer={onAnswer} />
    </div>
  );
}

function Answers({ choices, onAnswer }: { choices: [boolean, string][]; onAnswer?(): void }) {
  const store = useStore();
  const { about, state } = store.chosen.value;
  return (
    <Segmented
      label={`${subject(about)} is`}
      value={state.favorable}
      choices={choices}
      onChange={(favorable) => {
        store.commit({ favorable });
        onAnswer?.();
      }}
    />
  );
}
