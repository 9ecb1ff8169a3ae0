/** Findings in words. */

import { membersName } from "../core/counts/names.ts";
import * as wording from "@python/text/findings.ts";
import { ERRORS_IN_NOISE, VISIBLE_GAP } from "@python/text/numbers.ts";
import * as shared from "@python/text/sentences.ts";
import { remember, sortedBy } from "../core/arrays.ts";
import { quoted } from "../core/counts/names.ts";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import { addCells } from "../core/counts/cells.ts";
import { ASSUMED, SIDES } from "@python/text/sentences.ts";
import { harmMetric, isBenefit, wrongedOutcome } from "../core/results/gaps/direction.ts";
import type { Findings } from "../core/results/findings/ranking.ts";
import { hasNoRange, isTwoValued, policyRange } from "../core/results/gaps/impact.ts";
import { type Claim, excess } from "../core/results/findings/claim.ts";
import { outcomeRatesDiffer } from "../core/results/findings/claims.ts";
import { type Conditions, conditionsOf, keyOf } from "../core/results/findings/conditions.ts";
import { knowsErrors } from "../core/metrics.ts";
import { oppositesDiffer, sidesKey, standsOut } from "../core/results/findings/order.ts";
import { type Estimate, type Verdict } from "../core/stats/intervals.ts";
import { count, type Digits, fixed, rateDigits, type Rates } from "./numbers.ts";
import {
  amountDigits,
  amountFormat,
  capitalised,
  condition,
  confidenceLevel,
  counted,
  fill,
  firstFewPhrases,
  joined,
  listed,
  metricDigits,
  ratioFormatOf,
  say,
  thoseWith,
  unitSuffix,
} from "./sentences.ts";

export interface Said {
  kind: string;
  verdict: Verdict;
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

/** Some people, by their groups and then by their strata. */
export function named(
  { study, about: { phrases: { people } } }: Comparison,
  who: Conditions,
): string {
  const groupColumns = study.layout.groups.length;
  const levels = who.filter(([column]) => column < groupColumns)
    .map(([column, code]) => study.factors[column].names[code]);
  const members = levels.length ? membersName(levels, people) : people || wording.ANYONE;
  const conditions = who.filter(([column]) => column >= groupColumns).map(([column, code]) => {
    const { name, labels } = study.factors[column];
    return condition(study, name, [labels[code]]);
  }).join(" and ");
  return conditions ? fill(wording.WITH_STRATUM, { members, conditions }) : members;
}

function rateHeadline(
  comparison: Comparison,
  name: string,
  who: string,
  value: number,
  others: string,
  base: number,
  isSpared: boolean,
  digits: Digits,
): string {
  const [{ given, event }, { phrases }] = [comparison.study.metric(name), comparison.about];
  return fill(wording.RATE, {
    among: given && fill(shared.METRIC_SHARE_AMONG, { those: phrases[`those_${given}`] }),
    event: event ? phrases[`were_${isSpared ? "clear" : event}`] : wording.RIGHT,
    value: digits.value(value),
    base: digits.value(base),
    who,
    others,
  });
}

/** The claims, and then what was not claimed. It is never empty. */
export function inWords(comparison: Comparison, found: Findings): Said[] {
  if (!found.judged.length && !found.claims.length && !found.setAside.length) {
    return [{ kind: "none", verdict: "inconclusive", headline: wording.ALONE }];
  }
  const said = found.claims.map((claim) => ofClaim(comparison, claim));
  const addTo = (place: number, sentence: string) => {
    said[place].detail = joined(said[place].detail ?? "", sentence);
  };
  const opposed = firstOpposed(found.claims);
  if (opposed) addTo(opposed.later, pointsTheOtherWay(comparison, found.claims[opposed.earlier]));
  if (!said.length) said.push(noFinding(found));
  else if (comparison.state.favorable === null) {
    addTo(0, say(comparison, ASSUMED, { side: SIDES[+isBenefit(comparison)] }));
  }
  return [
    ...said,
    ...found.further.map((claim) => ({ ...ofClaim(comparison, claim), isFurther: true })),
    ...setAside(comparison, found),
    ...within(comparison, found),
    ...open(comparison, found),
    ...found.awaitsCalibration ? [CALIBRATION_AWAITED] : [],
  ];
}

const namesOf = (comparison: Comparison, { who, against }: Claim) => ({
  who: named(comparison, who),
  others: against ? named(comparison, against) : wording.EVERYONE_ELSE,
});

export function headlineOf(comparison: Comparison, claim: Claim): string {
  const { who, others } = namesOf(comparison, claim);
  const { own: { value }, other: { value: base } } = claim;
  if (claim.metric === "delta") {
    const those = thoseWith(comparison, wrongedOutcome(comparison));
    const means = { value: amount(comparison, value), base: amount(comparison, base) };
    return say(comparison, wording.IMPACT, { those, who, others, ...means });
  }
  if (claim.metric === "calibration") {
    return say(comparison, wording.CALIBRATION, {
      who,
      others,
      ratio: ratioFormatOf(comparison)(claim.ratio.value),
    });
  }
  return rateHeadline(
    comparison,
    claim.metric,
    who,
    value,
    others,
    base,
    claim.isSpared,
    claimDigits(comparison, claim),
  );
}

/** A sure gap is real. Of any other, digits within half of its interval would be noise. */
export function ratesOf(own: number, base: number, { low, high }: Omit<Estimate, "value">): Rates {
  const halfWidth = low > 0 || high < 0 ? 0 : (high - low) / 2;
  return { own, base, error: halfWidth / ERRORS_IN_NOISE };
}

/** Those of the claim's metric in every view, or more if its own two sides need them. */
export function claimDigits(comparison: Comparison, { metric, own, other, gap }: Claim): Digits {
  if (metric === "delta") return amountDigits(comparison);
  const rates = ratesOf(own.value, other.value, gap);
  return metric === "calibration" ? rateDigits([rates]) : metricDigits(comparison, metric, rates);
}

export function ofClaim(comparison: Comparison, claim: Claim): Said {
  const detail = joined(
    size(comparison, claim),
    certainty(comparison, claim),
    claim.verdict === "within" && opposites(comparison, claim),
    outcomeRates(comparison, claim),
    smallness(comparison, claim),
  );
  const headline = capitalised(headlineOf(comparison, claim));
  return { kind: claim.kind, verdict: claim.verdict, headline, detail, claim };
}

const amount = (comparison: Comparison, value: number): string =>
  amountFormat(comparison)(value) + unitSuffix(comparison);

export const peopleOf = (comparison: Comparison): string =>
  comparison.about.phrases.people || counted(comparison);

function size(comparison: Comparison, claim: Claim): string {
  const gap = claim.gap.value;
  if (claim.metric === "delta") {
    const direction = gap > 0 ? wording.HIGHER : wording.LOWER;
    return fill(wording.SIZE_IN_AMOUNT, { amount: amount(comparison, Math.abs(gap)), direction });
  }
  const digits = claimDigits(comparison, claim);
  const figures = {
    points: digits.size(Math.abs(claim.own.value - claim.other.value)),
    // Weights may be on any scale, so they give no number of people.
    excess: comparison.about.weighted
      ? ""
      : fill(wording.EXCESS, { count: fixed(0)(excess(claim)), people: peopleOf(comparison) }),
  };
  if (claim.metric === "calibration") {
    return joined(
      fill(wording.WORKS_AGAINST, { who: named(comparison, claim.who) }),
      claim.sureGap > 0 && fill(wording.SUMMED, figures),
    );
  }
  const direction = gap > 0 ? wording.MORE : wording.FEWER;
  return fill(wording.SIZE, { ...figures, direction, cost: cost(comparison, claim) });
}

/** Under a policy of two amounts, a gap in error rates is also one in amounts. */
function cost(comparison: Comparison, { metric, gap }: Claim): string {
  const isError = ["fpr", "fnr"].includes(metric);
  if (!isError || !isTwoValued(comparison) || hasNoRange(comparison)) return "";
  const [least, most] = policyRange(comparison);
  return say(comparison, wording.COST, {
    amount: amount(comparison, Math.abs(gap.value) * (most - least)),
    direction: isBenefit(comparison) ? wording.LOWER : wording.HIGHER,
  });
}

function certainty(comparison: Comparison, claim: Claim): string {
  const digits = claimDigits(comparison, claim);
  let size = fill(wording.POINTS, { points: digits.atLeast(claim.sureGap) });
  if (claim.metric === "delta") {
    const [least, most] = policyRange(comparison);
    size = digits.atLeast(claim.sureGap * (most - least)) + unitSuffix(comparison);
  }
  return fill(wording.CERTAINTY[claim.verdict], {
    level: confidenceLevel(comparison),
    least: claim.sureGap < VISIBLE_GAP ? wording.REAL : fill(wording.AT_LEAST, { size }),
  });
}

function opposites(comparison: Comparison, claim: Claim): string {
  const text = claim.metric === "calibration" ? wording.OPPOSITES_AT_SCORE : wording.OPPOSITES;
  const own = 1 - claim.own.value;
  const base = 1 - claim.other.value;
  const digits = claimDigits(comparison, claim);
  const shares = { value: digits.value(own), base: digits.value(base) };
  return fill(text, { ...shares, ...namesOf(comparison, claim) });
}

/** A gap in selection compares whole groups, which may differ in who has the outcome. */
function outcomeRates(comparison: Comparison, { metric, own, other }: Claim): string {
  const rates = [own.outcomeRate, other.outcomeRate];
  if (metric !== "selection_rate" || !knowsErrors(comparison.about)) return "";
  if (rates.some(Number.isNaN)) return "";
  // Each gets the digits that it needs, and no more where the two are nearly equal.
  const digits = metricDigits(
    comparison,
    "prevalence",
    ...rates.map((rate) => ({ own: rate, base: rate })),
  );
  const [value, base] = rates.map((rate) => digits.value(rate));
  return say(comparison, wording.OUTCOME_RATES, { value, base });
}

function smallness(comparison: Comparison, claim: Claim): string {
  const small = (["own", "other"] as const).filter((side) =>
    claim[side].outOf < shared.SMALL_GROUP
  );
  if (!small.length) return "";
  const counts = listed(small.map((side) => count(claim[side].outOf)));
  const text = wording.SMALL[small.length > 1 ? "both" : small[0]];
  return fill(text, { counts, people: peopleOf(comparison) });
}

/** The places of the first two claims that each find the other's better side worse off. */
function firstOpposed(claims: Claim[]): { earlier: number; later: number } | undefined {
  const sides = claims.map(({ who, against }) => sidesKey(who, against));
  for (const [later, { who, against }] of claims.entries()) {
    const earlier = sides.slice(0, later).indexOf(sidesKey(against, who));
    if (earlier >= 0) return { earlier, later };
  }
}

/** With the reason, if it holds: unequal outcome rates force some gap (equation 2.6). */
function pointsTheOtherWay(comparison: Comparison, earlier: Claim): string {
  // No claim is about "everyone else", so none opposes a claim against them.
  const doDiffer = outcomeRatesDiffer(comparison, earlier.who, earlier.against!);
  const why = doDiffer ? say(comparison, wording.WHY_OPPOSED, {}) : "";
  return fill(wording.OPPOSED, { measure: inSentence(comparison, earlier.metric), why });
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
  const reasons = [];
  if (found.hasTolerated) reasons.push(wording.TOLERATED);
  if (found.setAside.length) reasons.push(wording.ALL_SET_ASIDE);
  const headline = fill(reasons.length ? wording.NO_FINDING : wording.NOTHING, {
    count: count(found.comparisons),
    comparisons: found.comparisons === 1 ? "comparison" : "comparisons",
    why: reasons.join(" or "),
  });
  const isClear = !found.setAside.length && !found.awaitsCalibration &&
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
      headline: joined(sentence, smallness(comparison, claim)),
    };
  });

const largestFirst = (groups: Group[], name: (group: Group) => string): string =>
  firstFewPhrases(groups.toSorted((a, b) => a.rank - b.rank).map(name));

/** For each measure, the groups that are within tolerance and have no finding on it. */
function within(comparison: Comparison, { judged }: Findings): Said[] {
  const { tolerance } = comparison.state;
  const said: Said[] = [];
  for (const metric of new Set(judged.map(([, claim]) => claim.metric))) {
    const cleared = judged.filter(([, claim]) =>
      claim.metric === metric && claim.verdict === "within" && !standsOut(claim, tolerance)
    );
    if (!cleared.length) continue;
    const sentence = fill(wording.WITHIN, {
      title: titleOf(comparison, metric),
      groups: largestFirst(cleared.map(([group]) => group), ({ label }) => quoted(label)),
      base: comparison.reference.label,
    });
    const wide = cleared.map(([, claim]) => claim).filter((each) =>
      oppositesDiffer(each, tolerance)
    );
    const [widest] = sortedBy(wide, ({ sureGap }) => [-sureGap]);
    const headline = joined(sentence, widest ? opposites(comparison, widest) : "");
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
  const hasFinding = new Set([...found.claims, ...found.further].map(({ who }) => keyOf(who)));
  const small = [...openMeasures.keys()].filter((group) =>
    Math.min(sizeOf(group), sizeOf(comparison.reference)) < shared.SMALL_GROUP &&
    !hasFinding.has(keyOf(conditionsOf(comparison, group)))
  );
  const rows = [
    ["open", wording.UNSETTLED, found.unsettled.filter((group) => !small.includes(group))],
    ["too_small", wording.TOO_SMALL, small],
  ] as const;
  return rows.filter(([, , groups]) => groups.length).map(([kind, text, groups]) => (
    { kind, verdict: "inconclusive", headline: fill(text, { groups: largestFirst(groups, name) }) }
  ));
}
