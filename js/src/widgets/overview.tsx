/** The Explorer's first screen: one sentence, the pair's tables and rates, and Δ. */

import { AmountsAtAGlance } from "../components/overview/amounts.tsx";
import { RatesOfPair, SelectionRates } from "../components/overview/rates.tsx";
import { Sentence } from "../components/overview/sentence.tsx";
import { PairNarrowing, StagesSentence } from "../components/overview/stages.tsx";
import { useStore } from "../store/context.ts";
import { whyNot } from "../wire/catalogue.ts";
import { Card, whereRowsAre } from "./confusion_tables.tsx";
import { DeltaInBrief } from "./impact_readout.tsx";

export const Overview = () =>
  useStore().study.about.has_decision ? <DecisionsAtAGlance /> : <AmountsAtAGlance />;

function DecisionsAtAGlance() {
  const store = useStore();
  const comparison = store.settled.value;
  const hasStages = comparison.about.stages.length > 0;
  const WithoutErrors = hasStages ? PairNarrowing : SelectionRates;
  const rows = whereRowsAre(store);
  return (
    <div class="fw-panel fw-glance" data-view="Overview">
      {hasStages ? <StagesSentence /> : <Sentence />}
      {whyNot(store.study, "ConfusionTables") ? <WithoutErrors /> : (
        <div class="figures">
          {comparison.pair.map((group) => (
            <Card key={group.id} group={group} among={comparison.pair} isBrief />
          ))}
          <RatesOfPair />
          {!whyNot(store.study, "ImpactReadout") && <DeltaInBrief />}
        </div>
      )}
      {rows && <p class="fw-small">{rows}</p>}
    </div>
  );
}
