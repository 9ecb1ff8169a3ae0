import { Live, Press } from "../components/controls/basic.tsx";
import { useComputed } from "@preact/signals";
import { FIRST_FEW } from "@python/text/findings.ts";
import * as wording from "@python/widgets/findings.ts";
import { useState } from "preact/hooks";
import { Announces, Panel } from "../components/frame/panel.tsx";
import type { Comparison } from "../core/comparison.ts";
import type { Exact } from "../core/results/exact.ts";
import { find, type Findings as Found } from "../core/results/findings/ranking.ts";
import type { Claim } from "../core/results/findings/claim.ts";
import { patchToShow } from "../core/state/evidence.ts";
import { useStore, useSurroundings } from "../store/context.ts";
import { inWords, type Said } from "../text/findings.ts";
import { count } from "../text/numbers.ts";
import { fill, joined } from "../text/sentences.ts";

function leadOf(comparison: Comparison, found: Found): string {
  if (!found.claims.length) return inWords(comparison, found)[0].headline;
  const total = found.claims.length + found.further.length;
  const counted = fill(total > 1 ? wording.SEVERAL : wording.ONE, { count: total });
  return fill(wording.LEAD, { count: counted, comparisons: count(found.comparisons) });
}

export const lead = (comparison: Comparison, _: unknown, exact: Exact): string =>
  leadOf(comparison, find(comparison, exact));

/** As of the last release: a search is too much for each frame of a drag. */
function useFindings() {
  const store = useStore();
  return useComputed(() => {
    const comparison = store.settled.value;
    const found = store.findings.value;
    return { comparison, found, said: inWords(comparison, found) };
  }).value;
}

function evidenceOf({ metric, kind }: Claim): string {
  if (metric === "calibration") return "Calibration";
  if (metric === "delta") return "ImpactReadout";
  return kind === "adverse_impact" ? "AdverseImpact" : "Disparities";
}

/** Turns the audit to a claim, and returns the view that shows it. */
function useOpening() {
  const store = useStore();
  return (claim: Claim): string => {
    const comparison = store.settled.peek();
    const view = evidenceOf(claim);
    const isRate = comparison.about.metrics.some(({ name }) => name === claim.metric);
    const tab = view === "ImpactReadout" ? "ConfusionTables" : view;
    store.commit({
      ...patchToShow(comparison, claim.who, claim.against),
      ...isRate && { metric: claim.metric },
      tab,
    });
    return view;
  };
}

function Finding({ said, onOpen }: { said: Said; onOpen(claim: Claim): void }) {
  const { claim, headline, detail, verdict } = said;
  if (!claim) return <li class="remark">{headline}</li>;
  return (
    <li class={verdict}>
      <Press onClick={() => onOpen(claim)}>
        <span class="headline">{headline}</span> <small>{detail}</small>
      </Press>
    </li>
  );
}

export function Findings() {
  const { comparison, found, said } = useFindings();
  const open = useOpening();
  const store = useStore();
  const { isExplorer, componentOf } = useSurroundings();
  const [evidence, setEvidence] = useState("");
  const Evidence = evidence && !isExplorer ? componentOf(evidence) : undefined;
  const rows = said.map((
    { verdict, headline, detail = "" },
  ) => [joined(headline, detail), verdict]);
  return (
    <>
      <Panel
        name="Findings"
        lead={leadOf(comparison, found)}
        table={() => ({ columns: [["Finding"], ["Verdict"]], rows })}
      >
        <ol class={store.isDragging ? "fw-findings fw-stale" : "fw-findings"}>
          {said.filter(({ kind }) => kind !== "none").map((each, place) => (
            <Finding
              key={place}
              said={each}
              onOpen={(claim) => setEvidence(open(claim))}
            />
          ))}
        </ol>
        <p class="fw-small">
          <Live>{found.claims.length > 0 && "Click a finding for its evidence. "}</Live>
          A gap is a difference in rates. It does not show what caused it, and no list shows that a
          score is fair.
        </p>
      </Panel>
      {Evidence && (
        <Announces.Provider value={false}>
          <Evidence />
        </Announces.Provider>
      )}
    </>
  );
}

/** What the Explorer opens with. */
export function FirstFindings() {
  const { said } = useFindings();
  const open = useOpening();
  const store = useStore();
  const claims = said.filter(({ claim }) => claim);
  const shown = (claims.length ? claims : said).slice(0, FIRST_FEW);
  return (
    <div class={store.isDragging ? "fw-first fw-stale" : "fw-first"}>
      <ol class="fw-findings" aria-label="Findings">
        {shown.map((each, place) => <Finding key={place} said={each} onOpen={open} />)}
      </ol>
    </div>
  );
}
