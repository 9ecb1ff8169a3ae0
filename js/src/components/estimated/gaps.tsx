/** The view of gaps, for estimated groups. */

import type { ViewOptions } from "@python/types.ts";
import type { Comparison } from "../../core/comparison.ts";
import { isBenefit, shownRate } from "../../core/results/gaps/direction.ts";
import type { Answers } from "../../store/answers.ts";
import { useOptions, useStore } from "../../store/context.ts";
import { Row } from "../controls/basic.tsx";
import { AllowForAll, ShowAs } from "../controls/gap_options.tsx";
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
  const [options] = useOptions("Disparities");
  const rate = comparison.study.metric(shownRate(comparison));
  const rates = comparison.about.metrics.filter(({ is_rate }) => is_rate).map(({ name }) => name);
  // The pair and the rate can follow the findings, so the question waits for those.
  const { isAwaited } = store.findings.value;
  const choices = (
    <Row>
      <MetricPicker among={rates} />
      <ShowAs />
      {comparison.others.length > 1 && <AllowForAll />}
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
