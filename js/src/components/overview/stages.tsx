/** The first screen of an audit of stages: one sentence, and the pair narrowing. */

import { useRef } from "preact/hooks";
import { conditionsOf, keyOf } from "../../core/results/findings/conditions.ts";
import { useComparison, useStore } from "../../store/context.ts";
import { Narrowing, useFunnel, useWords } from "../../widgets/funnel.tsx";
import { Lead } from "../frame/panel.tsx";
import { SelectionRates } from "./rates.tsx";
import { Sentence, ToFindings } from "./sentence.tsx";

/** The funnel's own words, if the pair's gap leads the findings, and runs from end to end. */
export function StagesSentence() {
  const store = useStore();
  const comparison = useComparison();
  const { drawn, answer } = useFunnel();
  const { headline, detail } = useWords(drawn);
  // While Python works out its claims again, the last ones keep their place.
  const found = useRef(store.findings.value);
  if (!store.findings.value.isAwaited) found.current = store.findings.value;
  const { claims, isAwaited } = found.current;
  if (isAwaited || !answer) return <Lead text="" />;
  const pair = comparison.pair.map((group) => keyOf(conditionsOf(comparison, group)));
  const ofPair = claims.filter(({ who, against }) =>
    [who, against ?? []].every((side) => pair.includes(keyOf(side)))
  );
  const [leading] = claims;
  const leads = ofPair.includes(leading) && ["funnel", "adverse_impact"].includes(leading.kind) &&
    ofPair.some(({ kind }) => kind === "funnel");
  const followsFindings = store.settled.value.filledIn.includes("metric") ||
    comparison.state.metric === "selection_rate";
  if (!drawn || !leads || !followsFindings) return <Sentence />;
  return (
    <>
      <Lead text={headline} />
      <p class="fw-certainty">
        {detail} <ToFindings shown={leading} />
      </p>
    </>
  );
}

/** A page with no kernel may lack the funnel for the reader's own settings. */
export function PairNarrowing() {
  const { pair } = useComparison();
  const { drawn, answer } = useFunnel();
  if (drawn) return <Narrowing drawn={drawn} groups={pair} />;
  return answer ? <SelectionRates /> : <div aria-busy />;
}
