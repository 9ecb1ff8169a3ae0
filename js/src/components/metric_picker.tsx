import { useComparison, useStore } from "../store/context.ts";
import { Select } from "./controls.tsx";

/** Chooses the audit's metric, which all views share. */
export function MetricPicker({ among }: { among?: readonly string[] }) {
  const [store, comparison] = [useStore(), useComparison()];
  const metrics = comparison.about.metrics.filter(({ name }) => among?.includes(name) ?? true);
  return (
    <Select
      label="Metric"
      value={metrics.some(({ name }) => name === comparison.state.metric)
        ? comparison.state.metric
        : among?.[0] ?? ""}
      choices={metrics.map(({ name, title }) => [name, title] as const)}
      onChange={(metric) => store.commit({ metric })}
    />
  );
}
