/** A claim's own figures, as they are shown. None of them is worked out here. */

import { EVERYONE_ELSE } from "@python/text/claim_words.ts";
import { SMALL_GROUP } from "@python/text/sentences.ts";
import type { WrittenClaim } from "@python/types.ts";
import type { Comparison } from "../core/comparison.ts";
import { groupName } from "../core/counts/names.ts";
import type { Claim, Side } from "../core/results/findings/claim.ts";
import type { Conditions } from "../core/results/findings/conditions.ts";
import type { Estimate } from "../core/stats/intervals.ts";
import { claimDigits } from "./claim_words.ts";
import {
  count,
  type Digits,
  fixed,
  type Format,
  inPercent,
  interval,
  ratioFormat,
  signed,
} from "./numbers.ts";
import { capitalised, say, unitSuffix } from "./sentences.ts";

/** A number and its interval, written out. */
export interface Written {
  name: string;
  value: string;
  interval: string;
}

export interface WrittenSide extends Written {
  /** Such as "805 of 1,795". */
  counted: string;
  isSmall: boolean;
}

export interface Evidence {
  /** What the two sides' figures are of. */
  measure: string;
  own: WrittenSide;
  other: WrittenSide;
  gap: Written;
  ratio: Written;
}

/** A short name for some people, for the head of a row. */
export const rowName = ({ study }: Comparison, who: Conditions): string =>
  groupName(who.map(([column, code]) => study.factors[column].names[code]));

export function evidenceOf(comparison: Comparison, claim: Claim): Evidence {
  if (claim.written) return asWritten(claim.written);
  const { own, other } = claim;
  const digits = claimDigits(comparison, claim);
  const isCalibration = claim.metric === "calibration";
  const side = (name: string, figures: Side, counted: string): WrittenSide => ({
    name,
    value: digits.value(figures.value),
    interval: interval(figures, withEndsApart(figures, claim, digits)),
    counted,
    isSmall: figures.outOf < SMALL_GROUP,
  });
  const others = claim.against ? rowName(comparison, claim.against) : capitalised(EVERYONE_ELSE);
  return {
    measure: measureOf(comparison, claim),
    own: side(rowName(comparison, claim.who), own, countsOf(own)),
    // For calibration the second figure is not the other side's own, so no count goes with it.
    other: isCalibration
      ? side(`If like ${others}`, other, "")
      : side(others, other, countsOf(other)),
    gap: gapOf(claim, digits),
    ratio: written(ratioName(claim), claim.ratio, ratioFormat(comparison.state.tolerance)),
  };
}

function asWritten({ heading, own, other, gap, relative }: WrittenClaim): Evidence {
  const side = ({ name, value, interval, counted, is_small }: WrittenClaim["own"]) => (
    { name, value, interval, counted, isSmall: is_small }
  );
  return { measure: heading, own: side(own), other: side(other), gap, ratio: relative };
}

/** A large group's interval gets one more decimal, so as not to read "76% to 76%". */
function withEndsApart({ low, high }: Estimate, { metric }: Claim, digits: Digits): Format {
  if (digits.value(low) !== digits.value(high)) return digits.value;
  const decimals = digits.decimals + 1;
  return metric === "delta" ? fixed(decimals) : inPercent(decimals - 2).value;
}

const written = (name: string, estimate: Estimate, format: Format): Written => (
  { name, value: format(estimate.value), interval: interval(estimate, format) }
);

function gapOf({ metric, gap }: Claim, digits: Digits): Written {
  const format = signed(digits.size);
  const { value, low, high } = gap;
  // The end nearer to zero is rounded towards it, as the sentence's "at least" is.
  const from = gap.low > 0 ? `+${digits.atLeast(gap.low)}` : format(low);
  const to = gap.high < 0 ? `−${digits.atLeast(-gap.high)}` : format(high);
  return {
    name: metric === "delta" ? "Gap" : "Gap, in points",
    value: format(value),
    interval: `${from} to ${to}`,
  };
}

const countsOf = (side: Side): string =>
  Number.isNaN(side.count) ? count(side.outOf) : `${count(side.count)} of ${count(side.outOf)}`;

function measureOf(comparison: Comparison, { metric, isSpared }: Claim): string {
  const { phrases, weighted } = comparison.about;
  let name;
  if (metric === "delta") {
    const unit = unitSuffix(comparison);
    name = say(comparison, "mean {stake}", {}) + (unit && `, in${unit}`);
  } else if (metric === "calibration") name = phrases.positive;
  else if (metric === "selection_rate") name = isSpared ? phrases.clear : phrases.flagged;
  else name = comparison.study.metric(metric).title;
  return capitalised(name) + (weighted ? ", weighted" : "");
}

/** These two are not the one side's figure over the other's, so they say what they are. */
function ratioName({ metric, own, other, ratio }: Claim): string {
  if (metric === "calibration") return "Ratio at the same score";
  const isPlain = metric !== "delta" || Math.abs(ratio.value - own.value / other.value) < 1e-6;
  return isPlain ? "Ratio" : "Ratio, above the minimum";
}
