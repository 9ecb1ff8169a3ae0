/** One claim in words: who fares worse, by how much, and how surely. */

import { membersName } from "../core/counts/names.ts";
import * as wording from "@python/text/claim_words.ts";
import { ERRORS_IN_NOISE, VISIBLE_GAP } from "@python/text/numbers.ts";
import * as shared from "@python/text/sentences.ts";
import type { Comparison } from "../core/comparison.ts";
import { isBenefit, wrongedOutcome } from "../core/results/gaps/direction.ts";
import { hasNoRange, isTwoValued, policyRange } from "../core/results/gaps/impact.ts";
import { type Claim, excess } from "../core/results/findings/claim.ts";
import type { Conditions } from "../core/results/findings/conditions.ts";
import { knowsErrors } from "../core/metrics.ts";
import { oppositesDiffer } from "../core/results/findings/order.ts";
import type { Estimate } from "../core/stats/intervals.ts";
import { count, type Digits, fixed, rateDigits, type Rates } from "./numbers.ts";
import { amountDigits, amountFormat, metricDigits, ratioFormatOf } from "./rounding.ts";
import {
  confidenceLevel,
  counted,
  fill,
  joined,
  listed,
  say,
  thoseWith,
  unitSuffix,
} from "./sentences.ts";
import { condition } from "./setting.ts";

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
  const { given, event } = comparison.study.metric(name);
  const { phrases } = comparison.about;
  return fill(shared.TWO_RATES, {
    among: given && fill(shared.METRIC_SHARE_AMONG, { those: phrases[`those_${given}`] }),
    event: event ? phrases[`were_${isSpared ? "clear" : event}`] : shared.RIGHT,
    value: digits.value(value),
    base: digits.value(base),
    who,
    others,
  });
}

const namesOf = (comparison: Comparison, { who, against }: Claim) => ({
  who: named(comparison, who),
  others: against ? named(comparison, against) : wording.EVERYONE_ELSE,
});

export function headlineOf(comparison: Comparison, claim: Claim): string {
  if (claim.written) return claim.written.headline;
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

export function detailOf(comparison: Comparison, claim: Claim): string {
  const { written } = claim;
  if (written) return joined(written.size, written.certainty, written.cautions);
  const { tolerance } = comparison.state;
  const isMisleading = claim.verdict === "within" && oppositesDiffer(claim, tolerance);
  return joined(
    size(comparison, claim),
    certainty(comparison, claim),
    takenAlone(claim),
    isMisleading && oppositesOf(comparison, claim),
    outcomeRates(comparison, claim),
    smallnessOf(comparison, claim),
  );
}

function takenAlone({ verdict, verdictAlone }: Claim): string {
  if (verdict === verdictAlone || verdictAlone === "inconclusive") return "";
  return fill(shared.TAKEN_ALONE, { side: shared.SIDES_OF_TOLERANCE[verdictAlone] });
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

export function oppositesOf(comparison: Comparison, claim: Claim): string {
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

export function smallnessOf(comparison: Comparison, claim: Claim): string {
  const small = (["own", "other"] as const).filter((side) =>
    claim[side].outOf < shared.SMALL_GROUP
  );
  if (!small.length) return "";
  const counts = listed(small.map((side) => count(claim[side].outOf)));
  const text = wording.SMALL[small.length > 1 ? "both" : small[0]];
  return fill(text, { counts, people: peopleOf(comparison) });
}
