/** Whether being flagged is a benefit or a harm, for every view. */

import { useStore } from "../../store/context.ts";
import { assumption } from "../../text/sentences.ts";
import { Segmented } from "./basic.tsx";

export function Direction() {
  const { about } = useStore().study;
  return (
    <span class="fw-row">
      <small>Being {about.phrases.acted} is</small>
      <Answers />
    </span>
  );
}

/** Until the direction is stated, this says what is assumed, and asks. */
export function DirectionQuestion({ onAnswer }: { onAnswer(): void }) {
  const assumed = assumption(useStore().settled.value);
  if (!assumed) return null;
  return (
    <div class="fw-row fw-question">
      <span>{assumed} Which is it?</span>
      <Answers onAnswer={onAnswer} />
    </div>
  );
}

function Answers({ onAnswer }: { onAnswer?(): void }) {
  const store = useStore();
  const { about, state } = store.chosen.value;
  return (
    <Segmented
      label={`Being ${about.phrases.acted} is`}
      value={state.favorable}
      choices={[[true, "A benefit"], [false, "A harm"]]}
      onChange={(favorable) => {
        store.commit({ favorable });
        onAnswer?.();
      }}
    />
  );
}
