/** The view of adverse impact, for estimated groups. */

import type { ViewOptions } from "@python/types.ts";
import type { ComponentChildren } from "preact";
import type { Comparison } from "../../core/comparison.ts";
import { isBenefit } from "../../core/results/gaps/direction.ts";
import type { Answers } from "../../store/answers.ts";
import { useOptions, useStore } from "../../store/context.ts";
import { DrawnEstimates, type Estimates } from "./drawn.tsx";

export function askOfSelection(
  comparison: Comparison,
  { against }: ViewOptions["AdverseImpact"],
  answers: Answers,
): Estimates {
  const given = { focus: comparison.focus.labels, favorable: isBenefit(comparison), against };
  return answers.ask(comparison, "estimated_selection", given);
}

export function EstimatedSelection({ choices }: { choices: ComponentChildren }) {
  const store = useStore();
  const [options] = useOptions("AdverseImpact");
  // The pair can follow the findings, so the question waits for those.
  const answer = store.findings.value.isAwaited
    ? undefined
    : askOfSelection(store.settled.value, options, store.answers);
  return <DrawnEstimates name="AdverseImpact" answer={answer} choices={choices} />;
}
