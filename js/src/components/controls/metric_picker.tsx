import { harmMetric } from "../../core/results/gaps/direction.ts";
import { useComparison, useStore } from "../../store/context.ts";
import { Live, Select } from "./basic.tsx";

/** Chooses the audit's metric, which all views share. */
export function MetricPicker({ among }: { among?: readonly string[] }) {
  const store = useStore();
  const comparison = useComparison();
  const metrics = comparison.about.metrics.filter(({ name }) => among?.includes(name) ?? true);
  const shown = metrics.some(({ name }) => name === comparison.state.metric)
    ? comparison.state.metric
    : among?.[0] ?? "";
  const showHarm = ({ currentTarget }: Event) => {
    // The button goes away, so the list takes over the focus.
    (currentTarget as HTMLElement).previousElementSibling?.querySelector("select")?.focus();
    store.commit({ metric: "fnr" });
  };
  return (
    <>
      <Select
        label="Metric"
        value={shown}
        choices={metrics.map(({ name, title }) => [name, title] as const)}
        onChange={(metric) => store.commit({ metric })}
      />
      {/* An audit starts on "fpr" whatever the harm, since programs rely on that. */}
      {shown === "fpr" && harmMetric(comparison) === "fnr" && (
        <Live>
          <button type="button" class="fw-link" onClick={showHarm}>
            Show FNR, the mistake that hurts people here
          </button>
        </Live>
      )}
    </>
  );
}
