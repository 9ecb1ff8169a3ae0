import { useStore } from "../../store/context.ts";
import { Segmented } from "./basic.tsx";

/** Says whether being flagged is a benefit or a harm, for every view. */
export function Direction() {
  const store = useStore();
  const { about, state } = store.settled.value;
  return (
    <span class="fw-row">
      <small>Being {about.phrases.acted} is</small>
      <Segmented
        label={`Being ${about.phrases.acted} is`}
        value={state.favorable}
        choices={[[true, "A benefit"], [false, "A harm"]]}
        onChange={(favorable) => store.commit({ favorable })}
      />
    </span>
  );
}
