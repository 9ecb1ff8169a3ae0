import type { Comparison } from "../../core/comparison.ts";
import { metricAmong } from "../../core/results/gaps/direction.ts";
import { useStore } from "../../store/context.ts";
import { Select } from "./basic.tsx";

/** Chooses the audit's metric, which all views share. */
export function MetricPicker({ among }: { among?: readonly string[] }) {
  const store = useStore();
  const comparison = store.settled.value;
  const metrics = comparison.about.metrics.filter(({ name }) => among?.includes(name) ?? true)
    .filter(({ name, why_unknowable }) => !why_unknowable || name === comparison.state.metric);
  return (
    <Select
      label="Metric"
      value={among ? metricAmong(comparison, among) : comparison.state.metric}
      choices={metrics.map(({ name, title }) => [name, title] as const)}
      onChange={(metric) => store.commit({ metric })}
    />
  );
}

/** Each rate's name and title. One that cannot be known is offered only while it is the one shown. */
export function rateChoices({ about }: Comparison, shown: string) {
  if (!about.has_decision) return [];
  return about.metrics
    .filter(({ name, is_rate, why_unknowable }) => is_rate && (!why_unknowable || name === shown))
    .map(({ name, title }) => [name, title] as const);
}
