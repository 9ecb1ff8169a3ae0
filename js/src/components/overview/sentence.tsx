/** The Overview's one sentence, how large and how sure its gap is, and the way to the findings. */

import { EXCESS } from "@python/text/claim_words.ts";
import { VISIBLE_GAP } from "@python/text/numbers.ts";
import { useRef } from "preact/hooks";
import type { Comparison } from "../../core/comparison.ts";
import { type Claim, excess, isReal } from "../../core/results/findings/claim.ts";
import { conditionsOf, keyOf } from "../../core/results/findings/conditions.ts";
import { standsOut } from "../../core/results/findings/order.ts";
import type { Findings } from "../../core/results/findings/ranking.ts";
import { shownRate } from "../../core/results/gaps/direction.ts";
import { useComparison, useStore } from "../../store/context.ts";
import { claimDigits, headlineOf, peopleOf } from "../../text/claim_words.ts";
import { count, fixed } from "../../text/numbers.ts";
import { capitalised, fill, joined, metricLead, ofPair } from "../../text/sentences.ts";
import { TwoRates } from "../claims/two_rates.tsx";
import { toleranceText } from "../display/marks.tsx";
import { Lead } from "../frame/panel.tsx";

function isOfPair(comparison: Comparison, { who, against = [] }: Claim): boolean {
  const pair = comparison.pair.map((group) => keyOf(conditionsOf(comparison, group)));
  return [who, against].every((side) => pair.includes(keyOf(side)));
}

/** What the search for findings made of the two groups and the rate on show, if it judged them. */
function claimOfPair(comparison: Comparison, { judged, ofPython }: Findings): Claim | undefined {
  const metric = shownRate(comparison);
  if (comparison.isEstimated) {
    return ofPython.claims.find((claim) => claim.metric === metric && isOfPair(comparison, claim));
  }
  return judged.find(([group, claim]) =>
    group.id === comparison.focus.id && claim.metric === metric
  )?.[1];
}

const followsFindings = ({ filledIn, others }: Comparison): boolean =>
  filledIn.includes("metric") && (filledIn.includes("focus") || others.length < 2);

/**
 * The leading finding, where it is about other people than the pair, or another measure.
 *
 * Only the pair's figures follow a drag. So under a slider the sentence stays with the pair, as long
 * as their gap stands out too.
 */
function findingBeyondPair(comparison: Comparison, found: Findings): Claim | undefined {
  const [leading] = found.claims;
  const ofThePair = claimOfPair(comparison, found);
  if (!followsFindings(comparison) || leading === ofThePair) return undefined;
  if (leading?.kind === "change") return leading; // The pair's pooled figures would hide it.
  const pairStandsOut = ofThePair && standsOut(ofThePair, comparison.state.tolerance);
  return pairStandsOut && !comparison.about.decided ? undefined : leading;
}

/** The pair's rates as of this moment, in the words of their finding: the worse off come first. */
function asFinding(now: Comparison, claim: Claim): string | undefined {
  const isFocusWorseOff = keyOf(claim.who) === keyOf(conditionsOf(now, now.focus));
  const [own, other] = (isFocusWorseOff ? now.pair : now.pair.toReversed())
    .map((group) => now.rate(claim.metric, group))
    .map((rate) => claim.isSpared ? 1 - rate : rate);
  if (Number.isNaN(own + other)) return undefined;
  const moved = { own: { ...claim.own, value: own }, other: { ...claim.other, value: other } };
  const headline = capitalised(headlineOf(now, { ...claim, ...moved, written: undefined }));
  return ofPair(now, headline, now.study.metric(claim.metric).rests_on);
}

function sizeAndCertainty(comparison: Comparison, claim: Claim, found: Findings): string {
  if (claim.written) {
    const { size, certainty } = claim.written;
    return comparison.isEstimated ? joined(size, certainty) : size;
  }
  // These two are no gaps between rates, and their sentences give their size.
  if (claim.metric === "calibration" || claim.metric === "delta") {
    return "That is more than chance explains.";
  }
  if (Number.isNaN(claim.gap.value)) return "";
  const digits = claimDigits(comparison, claim);
  const points = digits.size(Math.abs(claim.own.value - claim.other.value));
  if (!isReal(claim)) {
    const among = found.comparisons > 1 ? `, among ${count(found.comparisons)} comparisons` : "";
    return +points === 0 ? "" : `A gap of ${points} points, which could be chance${among}.`;
  }
  // Weights may be on any scale, so they give no number of people.
  const people = comparison.about.weighted
    ? ""
    : fill(EXCESS, { count: fixed(0)(excess(claim)), people: peopleOf(comparison) });
  const least = claim.sureGap < VISIBLE_GAP ? "real" : `at least ${digits.atLeast(claim.sureGap)}`;
  return joined(
    // No level is named: this bound allows for the search, and Δ's own interval is in sight.
    `A gap of ${points} points (very likely ${least})${people}.`,
    !standsOut(claim, comparison.state.tolerance) &&
      `The ratio is within the tolerated ${toleranceText(comparison)}.`,
  );
}

function whyOneEstimate({ isEstimated }: Comparison, { ofPython: { error } }: Findings): string {
  return isEstimated && error ? `The other estimate is missing. ${error}` : "";
}

function invitation({ claims, further }: Findings, shown?: Claim): string {
  const all = [...claims, ...further];
  const rest = all.filter((claim) => claim !== shown).length;
  if (!rest) return all.length ? "See the evidence" : "What was checked";
  return `${count(rest)}${rest < all.length ? " more" : ""} ${rest > 1 ? "findings" : "finding"}`;
}

/** `shown` is the claim that the screen has made already. */
export function ToFindings({ shown }: { shown?: Claim }) {
  const store = useStore();
  return (
    <button
      type="button"
      class="fw-link onward"
      onClick={() => store.commit({ tab: "Findings" })}
    >
      {invitation(store.findings.value, shown)}
    </button>
  );
}

export function Sentence() {
  const store = useStore();
  const now = useComparison();
  const settled = store.settled.value;
  // While Python works out its claims at a new cutoff, the last of them keeps its place.
  const last = useRef(store.findings.value);
  const restsOnPython = settled.isEstimated || !!last.current.claims[0]?.written;
  const isOutdated = store.findings.value.isAwaited && restsOnPython;
  if (!isOutdated) last.current = store.findings.value;
  const found = last.current;
  const beyond = findingBeyondPair(settled, found);
  const claim = beyond ?? claimOfPair(settled, found);
  const isFinding = claim && followsFindings(settled) && standsOut(claim, settled.state.tolerance);
  const text = beyond
    ? capitalised(headlineOf(settled, beyond))
    : (isFinding && asFinding(now, claim)) || metricLead(now, shownRate(now));
  // The search waits for the release. Meanwhile its figures keep their room and are not shown.
  const searched = store.isDragging || isOutdated ? "fw-unsettled" : undefined;
  const followsCutoff = beyond?.written
    ? settled.about.python_claims_follow_cutoffs
    : beyond && beyond.metric !== "calibration";
  const isStale = (store.isDragging || isOutdated) && followsCutoff;
  return (
    <>
      <div class={isStale ? "fw-stale" : undefined}>
        <Lead text={text} />
        {/* A change is of the pair, whose pooled bars stand just below. */}
        {beyond && !beyond.kind.endsWith("change") && (
          <TwoRates comparison={settled} claim={beyond} />
        )}
      </div>
      <p class="fw-certainty">
        <span class={searched}>
          {claim ? sizeAndCertainty(settled, claim, found) : whyOneEstimate(settled, found)}
        </span>{" "}
        <ToFindings shown={claim} />
      </p>
    </>
  );
}
