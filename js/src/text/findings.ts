/** The list of findings in words: the claims, and then what was not claimed. */

import { NOT_STATED } from "@python/text/amount_words.ts";
import * as wording from "@python/text/findings.ts";
import * as shared from "@python/text/sentences.ts";
import { remember, sortedBy } from "../core/arrays.ts";
import { quoted } from "../core/counts/names.ts";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import { addCells } from "../core/counts/cells.ts";
import { ASSUMED, SIDES } from "@python/text/setting.ts";
import { harmMetric, isBenefit } from "../core/results/gaps/direction.ts";
import type { Findings } from "../core/results/findings/ranking.ts";
import type { Claim } from "../core/results/findings/claim.ts";
import { outcomeRatesDiffer } from "../core/results/findings/claims.ts";
import { conditionsOf, keyOf } from "../core/results/findings/conditions.ts";
import { isOnRates, oppositesDiffer, sidesKey, standsOut } from "../core/results/findings/order.ts";
import type { Verdict } from "../core/stats/intervals.ts";
import { count } from "./numbers.ts";
import {
  capitalised,
  fill,
  firstFewPhrases,
  joined,
  listed,
  say,
  smallNames,
} from "./sentences.ts";
import { detailOf, headlineOf, oppositesOf, smallnessOf } from "./claim_words.ts";

export interface Said {
  kind: string;
  verdict: Verdict | "real";
  headline: string;
  detail?: string;
  claim?: Claim;
  /** True for a claim that a short list has no room for. */
  isFurther?: boolean;
}

const CALIBRATION_AWAITED: Said = {
  kind: "open",
  verdict: "inconclusive",
  headline: wording.CALIBRATION_AWAITED,
};

/** The claims, and then what was not claimed. It is never empty. */
export function inWords(comparison: Comparison, found: Findings): Said[] {
  if (!comparison.others.length && !found.claims.length && !found.setAside.length) {
    return [{ kind: "none", verdict: "inconclusive", headline: wording.ALONE }];
  }
  const said = found.claims.map((claim) => ofClaim(comparison, claim));
  const addTo = (place: number, sentence: string) => {
    said[place].detail = joined(said[place].detail ?? "", sentence);
  };
  const opposed = firstOpposed(found.claims);
  if (opposed) {
    const { earlier, later } = opposed;
    addTo(later, pointsTheOtherWay(comparison, found.claims[earlier], found.claims[later]));
  }
  if (!said.length) said.push(noFinding(found));
  else if (comparison.state.favorable === null) {
    const directed = found.claims.findIndex(({ lacksDirection }) => !lacksDirection);
    if (!comparison.about.has_decision) addTo(0, NOT_STATED);
    else if (directed >= 0) {
      addTo(directed, say(comparison, ASSUMED, { side: SIDES[+isBenefit(comparison)] }));
    }
  }
  return [
    ...said,
    ...found.further.map((claim) => ({ ...ofClaim(comparison, claim), isFurther: true })),
    ...setAside(comparison, found),
    ...within(comparison, found),
    ...open(comparison, found),
    ...found.awaitsCalibration ? [CALIBRATION_AWAITED] : [],
    ...remarksOfPython(found),
  ];
}

/** With nothing else in the list, its first line says that Python's claims are missing. */
function remarksOfPython(found: Findings): Said[] {
  const missing = found.comparisons ? whyPythonIsMissing(found) : "";
  const remarks = missing ? [{ kind: "open", sentence: missing }] : found.ofPython.remarks;
  return remarks.map(({ kind, sentence }) => (
    { kind, verdict: kind === "within" ? "within" : "inconclusive", headline: sentence }
  ));
}

function whyPythonIsMissing({ ofPython: { isAwaited, error } }: Findings): string {
  if (isAwaited) return wording.PYTHON_AWAITED;
  return error ? fill(wording.PYTHON_LEFT_OUT, { reason: error }) : "";
}

export function ofClaim(comparison: Comparison, claim: Claim): Said {
  const detail = detailOf(comparison, claim);
  const headline = capitalised(headlineOf(comparison, claim));
  const { verdict } = claim.written ?? claim;
  return { kind: claim.kind, verdict, headline, detail, claim };
}

/** The places of the first two claims that each find the other's better side worse off. */
function firstOpposed(claims: Claim[]): { earlier: number; later: number } | undefined {
  const sides = claims.map((each) => each.lacksDirection ? "" : sidesKey(each.who, each.against));
  for (const [later, { who, against, lacksDirection }] of claims.entries()) {
    if (lacksDirection) continue;
    const earlier = sides.slice(0, later).indexOf(sidesKey(against, who));
    if (earlier >= 0) return { earlier, later };
  }
}

/** With the reason, if it holds: unequal outcome rates force some gap (equation 2.6). */
function pointsTheOtherWay(comparison: Comparison, earlier: Claim, later: Claim): string {
  const areOnCounts = !earlier.written && !later.written;
  // No claim is about "everyone else", so none opposes a claim against them.
  const doDiffer = areOnCounts && outcomeRatesDiffer(comparison, earlier.who, earlier.against!);
  const why = doDiffer ? say(comparison, wording.WHY_OPPOSED, {}) : "";
  const measure = earlier.written?.measure ?? inSentence(comparison, earlier.metric);
  return fill(wording.OPPOSED, { measure, why });
}

function titleOf({ study }: Comparison, metric: string): string {
  if (metric === "calibration" || metric === "delta") return wording.TITLES[metric];
  return study.metric(metric).title;
}

function inSentence(comparison: Comparison, metric: string): string {
  const title = titleOf(comparison, metric);
  return metric === "delta" ? title : title.toLowerCase();
}

function noFinding(found: Findings): Said {
  if (!found.comparisons) {
    const headline = whyPythonIsMissing(found) || wording.NOTHING_COMPARED;
    return { kind: "none", verdict: "inconclusive", headline };
  }
  const reasons = [];
  if (found.hasTolerated) reasons.push(wording.TOLERATED);
  if (found.setAside.length) reasons.push(wording.ALL_SET_ASIDE);
  const headline = fill(reasons.length ? wording.NO_FINDING : wording.NOTHING, {
    count: count(found.comparisons),
    comparisons: found.comparisons === 1 ? "comparison" : "comparisons",
    why: reasons.join(" or "),
  });
  const isClear = !found.setAside.length && !found.awaitsCalibration &&
    !found.ofPython.comparisons && !whyPythonIsMissing(found) &&
    found.judged.every(([, { verdict }]) => verdict === "within");
  return { kind: "none", verdict: isClear ? "within" : "inconclusive", headline };
}

const setAside = (comparison: Comparison, found: Findings): Said[] =>
  found.setAside.map(([reason, claim]) => {
    const headline = headlineOf(comparison, claim);
    const sentence = fill(wording.SET_ASIDE, {
      reason: wording.REASONS[reason],
      headline: headline[0].toLowerCase() + headline.slice(1),
    });
    return {
      kind: "set_aside",
      verdict: "inconclusive",
      headline: joined(sentence, smallnessOf(comparison, claim)),
    };
  });

const largestFirst = (groups: Group[], name: (group: Group) => string): string =>
  firstFewPhrases(groups.toSorted((a, b) => a.rank - b.rank).map(name));

/** For each measure, the groups that are within tolerance and have no finding on it. */
function within(comparison: Comparison, found: Findings): Said[] {
  const { judged, claims, further } = found;
  const { tolerance } = comparison.state;
  // Pooled, a gap that has changed can be within tolerance. Its finding says more.
  const subject = ({ metric, who, against }: Claim) =>
    JSON.stringify([metric, [keyOf(who), keyOf(against ?? [])].sort()]);
  const changes = [...claims, ...further].filter(({ kind }) => kind.endsWith("change"));
  const changed = new Set(changes.map(subject));
  const small = smallNames(comparison);
  const name = ({ label }: Group) => quoted(small.get(label) ?? label);
  const said: Said[] = [];
  // With the cutoff at an early stage, "within" would seem to take back a finding on them all.
  const wholes = [...found.claims, ...found.further].filter(({ kind }) => kind === "funnel");
  const inAWhole = new Set(wholes.flatMap(({ who, against }) => [who, against ?? []].map(keyOf)));
  const isLeftOut = (group: Group, metric: string) =>
    metric === "selection_rate" && inAWhole.has(keyOf(conditionsOf(comparison, group)));
  for (const metric of new Set(judged.map(([, claim]) => claim.metric))) {
    const cleared = judged.filter(([group, claim]) =>
      claim.metric === metric && claim.verdict === "within" && !standsOut(claim, tolerance) &&
      !isLeftOut(group, metric) && !changed.has(subject(claim))
    );
    if (!cleared.length) continue;
    const sentence = fill(wording.WITHIN, {
      title: titleOf(comparison, metric),
      groups: largestFirst(cleared.map(([group]) => group), name),
      base: comparison.reference.label,
    });
    const wide = cleared.map(([, claim]) => claim).filter((each) =>
      oppositesDiffer(each, tolerance)
    );
    const [widest] = sortedBy(wide, ({ sureGap }) => [-sureGap]);
    const headline = joined(sentence, widest ? oppositesOf(comparison, widest) : "");
    said.push({ kind: "within", verdict: "within", headline });
  }
  return said;
}

/** The groups of which nothing sure can be said. */
function open(comparison: Comparison, found: Findings): Said[] {
  const openMeasures = new Map<Group, string[]>();
  const partlyWithin = new Set<Group>();
  for (const [group, { verdict, metric }] of found.judged) {
    if (verdict === "within") partlyWithin.add(group);
    else remember(openMeasures, group, () => []).push(inSentence(comparison, metric));
  }

  /** If a group is called within tolerance on some measures, the others are named. */
  function name(group: Group): string {
    if (!partlyWithin.has(group)) return quoted(group.label);
    const measures = listed(openMeasures.get(group) ?? []);
    return fill(wording.ON_MEASURES, { group: quoted(group.label), measures });
  }

  const { denominator } = comparison.study.metric(harmMetric(comparison));
  const sizeOf = (group: Group) => addCells(comparison.counts(group).people, denominator);
  const onCounts = [...found.claims, ...found.further].filter(isOnRates);
  const hasFinding = new Set(onCounts.map(({ who }) => keyOf(who)));
  const small = [...openMeasures.keys()].filter((group) =>
    Math.min(sizeOf(group), sizeOf(comparison.reference)) < shared.SMALL_GROUP &&
    !hasFinding.has(keyOf(conditionsOf(comparison, group)))
  );
  const isSettledAlone = found.judged.some(([group, { verdict, verdictAlone }]) =>
    small.includes(group) && verdict !== verdictAlone
  );
  const rows = [
    ["open", wording.UNSETTLED, found.unsettled.filter((group) => !small.includes(group))],
    ["too_small", isSettledAlone ? wording.TOO_SMALL_IN_SEARCH : wording.TOO_SMALL, small],
  ] as const;
  return rows.filter(([, , groups]) => groups.length).map(([kind, text, groups]) => (
    { kind, verdict: "inconclusive", headline: fill(text, { groups: largestFirst(groups, name) }) }
  ));
}
