/** The view of gaps, for estimated groups. */

import type { ViewOptions } from "@python/types.ts";
import type { Comparison } from "../../core/comparison.ts";
import { isBenefit, shownRate } from "../../core/results/gaps/direction.ts";
import type { Mode } from "../../core/results/gaps/disparities.ts";
import type { Answers } from "../../store/answers.ts";
import { useOptions, useStore } from "../../store/context.ts";
import { Check, Row, Segmented } from "../controls/basic.tsx";
import { MetricPicker } from "../controls/metric_picker.tsx";
import { DrawnEstimates, type Estimates } from "./drawn.tsx";

export function askOfGaps(
  comparison: Comparison,
  { mode, holm, simultaneous }: ViewOptions["Disparities"],
  answers: Answers,
): Estimates {
  return answers.ask(comparison, "estimated_gaps", {
    focus: comparison.focus.labels,
    favorable: isBenefit(comparison),
    metric: shownRate(comparison),
    tolerance: comparison.state.tolerance,
    mode,
    correction: simultaneous ? "simultaneous" : holm ? "holm" : null,
  });
}

export function EstimatedGaps() {
  const store = useStore();
  const comparison = store.settled.value;
  const [options, setOption] = useOptions("Disparities");
  const rate = comparison.study.metric(shownRate(comparison));
  const rates = comparison.about.metrics.filter(({ is_rate }) => is_rate).map(({ name }) => name);
  // The pair and the rate can follow the findings, so the question waits for those.
  const { isAwaited } = store.findings.value;
  const choices = (
    <Row>
      <MetricPicker among={rates} />
      <Segmented<Mode>
        label="Show as"
        value={options.mode}
        choices={[["value", "Value"], ["difference", "Difference"], ["ratio", "Ratio"]]}
        onChange={(chosen) => setOption("mode", chosen)}
      />
      {comparison.others.length > 1 && (
        <Check
          label="Allow for all comparisons"
          value={options.simultaneous}
          onChange={(chosen) => setOption("simultaneous", chosen)}
        />
      )}
    </Row>
  );
  return (
    <DrawnEstimates
      name="Disparities"
      answer={isAwaited ? undefined : askOfGaps(comparison, options, store.answers)}
      choices={choices}
      rate={rate}
    />
  );
}
