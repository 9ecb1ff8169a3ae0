/** Whether being flagged is a benefit or a harm, for every view. */

import { isBenefit } from "../../core/results/gaps/direction.ts";
import { useStore } from "../../store/context.ts";
import { assumption } from "../../text/sentences.ts";
import { Segmented } from "./basic.tsx";

export function Direction() {
  const { about } = useStore().study;
  return (
    <span class="fw-row">
      <small>Being {about.phrases.acted} is</small>
      <Answers choices={[[true, "A benefit"], [false, "A harm"]]} />
    </span>
  );
}

/** Until the direction is stated, this says what is assumed, and asks. */
export function DirectionQuestion({ onAnswer }: { onAnswer(): void }) {
  const comparison = useStore().settled.value;
  const assumed = assumption(comparison);
  if (!assumed) return null;
  const isGood = isBenefit(comparison);
  return (
    <div class="fw-row fw-question">
      <span>{assumed}</span>
      <Answers
        choices={[[isGood, "Confirm"], [!isGood, isGood ? "No, a harm" : "No, a benefit"]]}
        onAnswer={onAnswer}
      />
    </div>
  );
}

function Answers({ choices, onAnswer }: { choices: [boolean, string][]; onAnswer?(): void }) {
  const store = useStore();
  const { about, state } = store.chosen.value;
  return (
    <Segmented
      label={`Being ${about.phrases.acted} is`}
      value={state.favorable}
      choices={choices}
      onChange={(favorable) => {
        store.commit({ favorable });
        onAnswer?.();
      }}
    />
  );
}
