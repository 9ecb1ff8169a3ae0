import type { State } from "@python/types.ts";
import { useStore } from "../../store/context.ts";

const NAMES: Partial<Record<keyof State, string>> = {
  group_by: "grouping",
  cutoffs: "cutoff",
  cutoffs_chosen: "cutoff",
  group_cutoffs: "cutoffs",
  where: "filter",
  metric_chosen: "metric",
  favorable: "direction",
};

/** Takes back the last change to the audit that was made on this page, in whichever view. */
export function Undo() {
  const store = useStore();
  const step = store.history.last(store.chosen.value.state);
  const fields = step && "back" in step ? Object.keys(step.back) as (keyof State)[] : [];
  const field = fields.includes("group_by") ? "group_by" : fields.find((name) => name !== "tab");
  const otherwise = step && "back" in step ? "view" : "notes";
  return (
    <button
      type="button"
      class="fw-undo"
      // Not `disabled`: the last undo would then take the focus away.
      aria-disabled={!step}
      title={step
        ? `Undo the change to the ${field ? NAMES[field] ?? field : otherwise}`
        : "Nothing to undo"}
      onClick={() => store.undo()}
    >
      Undo
    </button>
  );
}
