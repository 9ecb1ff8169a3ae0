import { useComputed } from "@preact/signals";
import * as wording from "@python/widgets/findings.ts";
import { aboutIntervals, VerdictOn, WithEvidence } from "../components/claims/evidence.tsx";
import { FullerLink, ViewBeneath } from "../components/claims/fuller_view.tsx";
import { TwoRates } from "../components/claims/two_rates.tsx";
import { Fold, Live } from "../components/controls/basic.tsx";
import { Panel } from "../components/frame/panel.tsx";
import type { Comparison } from "../core/comparison.ts";
import type { Exact } from "../core/results/exact.ts";
import { find, type Findings as Found } from "../core/results/findings/ranking.ts";
import { keyOf } from "../core/results/findings/conditions.ts";
import { useLastingState, useStore, useSurroundings } from "../store/context.ts";
import { inWords, type Said } from "../text/findings.ts";
import { count } from "../text/numbers.ts";
import { fill, joined } from "../text/sentences.ts";

const LIMIT_OF_RATES = "A gap is a difference in rates. It does not show what caused it, and no " +
  "list shows that a score is fair.";
const LIMIT_OF_ANY_GAP = "A gap does not show what caused it, and no list shows that people were " +
  "treated fairly.";

function leadOf(comparison: Comparison, found: Found): string {
  if (!found.claims.length) return inWords(comparison, found)[0].headline;
  const total = found.claims.length + found.further.length;
  const counted = fill(total > 1 ? wording.SEVERAL : wording.ONE, { count: total });
  const text = found.comparisons > 1 ? wording.LEAD : wording.LEAD_OF_ONE;
  return fill(text, { count: counted, comparisons: count(found.comparisons) });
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

/** A picture and a sentence, which open on the evidence. A static view has it open. */
function Finding({ comparison, said }: { comparison: Comparison; said: Said }) {
  const { claim, headline, detail } = said;
  const [isOpen, setOpen] = useLastingState(`evidence of ${keyFor(said)}`, false);
  const { staticUse } = useSurroundings();
  if (!claim) return <li class="remark">{headline}</li>;
  return (
    <li>
      <WithEvidence
        comparison={comparison}
        claim={claim}
        isOpen={isOpen || !!staticUse}
        onToggle={() => setOpen(!isOpen)}
        detail={detail}
        link={<FullerLink comparison={comparison} claim={claim} />}
      >
        <TwoRates comparison={comparison} claim={claim} />
        <span class="headline">{headline}</span>
      </WithEvidence>
    </li>
  );
}

/** The same while a finding's figures and its place change, so that it stays open. */
const keyFor = ({ claim, headline }: Said): string =>
  claim ? `${claim.metric} ${keyOf(claim.who)} ${keyOf(claim.against ?? [])}` : headline;

function List(props: { comparison: Comparison; said: Said[] }) {
  const { comparison, said } = props;
  const { isDragging } = useStore();
  if (!said.length) return null;
  return (
    <ol class={isDragging ? "fw-findings fw-stale" : "fw-findings"}>
      {said.map((each) => <Finding key={keyFor(each)} comparison={comparison} said={each} />)}
    </ol>
  );
}

export function Findings() {
  const { comparison, found, said } = useFindings();
  const listed = said.filter(({ claim, isFurther }) => claim && !isFurther);
  const further = said.filter(({ isFurther }) => isFurther);
  const remarks = said.filter(({ claim, kind }) => !claim && kind !== "none");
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
        <List comparison={comparison} said={listed} />
        {further.length > 0 && <Further comparison={comparison} said={further} />}
        <List comparison={comparison} said={remarks} />
        <p class="fw-small">
          <Live otherwise={listed.length > 0 && `${aboutIntervals(comparison, found.claims)} `} />
          {comparison.about.has_python_claims ? LIMIT_OF_ANY_GAP : LIMIT_OF_RATES}
        </p>
      </Panel>
      <ViewBeneath />
    </>
  );
}

/** The findings that the list has no room for. On paper each is only its sentence and verdict. */
function Further({ comparison, said }: { comparison: Comparison; said: Said[] }) {
  const onPaper = (
    <ol class="fw-findings">
      {said.map((each) => (
        <li key={keyFor(each)} class="further">
          {each.headline} {each.claim && <VerdictOn claim={each.claim} />}
        </li>
      ))}
    </ol>
  );
  return (
    <Live otherwise={onPaper}>
      <Fold title={`Show the rest (${count(said.length)})`} name="open_further_findings">
        {() => <List comparison={comparison} said={said} />}
      </Fold>
    </Live>
  );
}
