/** Findings in words. */

import { membersName } from "../core/counts/names.ts";
import * as wording from "@python/text/findings.ts";
import { VISIBLE_GAP } from "@python/text/numbers.ts";
import * as shared from "@python/text/sentences.ts";
import { sortedBy } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import { addCells } from "../core/counts/cells.ts";
import { ASSUMED, SIDES } from "@python/text/sentences.ts";
import { harmMetric, isBenefit, wrongedOutcome } from "../core/results/gaps/direction.ts";
import type { Findings } from "../core/results/findings/ranking.ts";
import { hasNoRange, isTwoValued, policyRange } from "../core/results/gaps/impact.ts";
import { type Claim, excess } from "../core/results/findings/claim.ts";
import { type Conditions, conditionsOf } from "../core/results/findings/conditions.ts";
import type { Verdict } from "../core/stats/intervals.ts";
import { count, decimal, fixed, points, roughPercent } from "./numbers.ts";
import {
  amountFormat,
  capitalised,
  condition,
  confidenceLevel,
  counted,
  fill,
  firstFew,
  joined,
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

export function rateHeadline(
  comparison: Comparison,
  name: string,
  who: string,
  value: number,
  others: string,
  base: number,
  isSpared = false,
): string {
  const [{ given, event }, { phrases }] = [comparison.study.metric(name), comparison.about];
  return fill(wording.RATE, {
    among: given && fill(shared.METRIC_SHARE_AMONG, { those: phrases[`those_${given}`] }),
    event: event ? phrases[`were_${isSpared ? "clear" : event}`] : wording.RIGHT,
    value: roughPercent(value),
    base: roughPercent(base),
    who,
    others,
  });
}

/** The claims, and then what was not claimed. It is never empty. */
export function inWords(comparison: Comparison, found: Findings): Said[] {
  if (!found.judged.length && !found.claims.length) {
    return [{ kind: "none", verdict: "inconclusive", headline: wording.ALONE }];
  }
  const said = found.claims.map((claim) => ofClaim(comparison, claim));
  if (!said.length) {
    const comparisons = found.comparisons === 1 ? "comparison" : "comparisons";
    const isClear = found.judged.every(([, { verdict }]) => verdict === "within");
    const text = found.hasTolerated ? wording.TOLERATED : wording.NOTHING;
    const headline = fill(text, { count: count(found.comparisons), comparisons });
    said.push({ kind: "none", verdict: isClear ? "within" : "inconclusive", headline });
  } else if (comparison.state.favorable === null) {
    said[0].detail = joined(
      said[0].detail ?? "",
      say(comparison, ASSUMED, { side: SIDES[+isBenefit(comparison)] }),
    );
  }
  const further = found.further.map((claim) => ({
    ...ofClaim(comparison, claim),
    isFurther: true,
  }));
  return [...said, ...further, ...unclaimed(comparison, found)];
}

export function ofClaim(comparison: Comparison, claim: Claim): Said {
  const [who, gap] = [named(comparison, claim.who), claim.gap.value];
  const others = claim.against ? named(comparison, claim.against) : wording.EVERYONE_ELSE;
  const [least, most] = policyRange(comparison);
  const amount = (value: number) => amountFormat(comparison)(value) + unitSuffix(comparison);
  let headline, size, surely;
  if (claim.metric === "delta") {
    const those = thoseWith(comparison, wrongedOutcome(comparison));
    headline = say(comparison, wording.IMPACT, {
      those,
      who,
      others,
      value: amount(claim.own.value),
      base: amount(claim.other.value),
    });
    size = fill(wording.SIZE_IN_AMOUNT, {
      amount: amount(Math.abs(gap)),
      direction: gap > 0 ? wording.HIGHER : wording.LOWER,
    });
    surely = amount(claim.sureGap * (most - least));
  } else {
    headline = claim.metric === "calibration"
      ? say(comparison, wording.CALIBRATION, {
        who,
        others,
        ratio: decimal(claim.ratio.value),
      })
      : rateHeadline(
        comparison,
        claim.metric,
        who,
        claim.own.value,
        others,
        claim.other.value,
        claim.isSpared,
      );
    const hasCost = ["fpr", "fnr"].includes(claim.metric) && isTwoValued(comparison) &&
      !hasNoRange(comparison);
    const direction = isBenefit(comparison) ? wording.LOWER : wording.HIGHER;
    size = fill(wording.SIZE, {
      points: points(Math.abs(gap)),
      direction: gap > 0 ? wording.MORE : wording.FEWER,
      excess: fixed(0)(excess(claim)),
      people: comparison.about.phrases.people || counted(comparison),
      cost: hasCost
        ? say(comparison, wording.COST, {
          amount: amount(Math.abs(gap) * (most - least)),
          direction,
        })
        : "",
    });
    surely = fill(wording.POINTS, { points: points(claim.sureGap) });
  }
  const certainty = fill(
    wording.CERTAINTY[claim.verdict === "outside" ? "outside" : "inconclusive"],
    {
      level: confidenceLevel(comparison),
      least: claim.sureGap >= VISIBLE_GAP ? fill(wording.AT_LEAST, { size: surely }) : wording.REAL,
    },
  );
  return {
    kind: claim.kind,
    verdict: claim.verdict,
    headline: capitalised(headline),
    detail: joined(size, certainty),
    claim,
  };
}

function unclaimed(comparison: Comparison, { judged, claims, unsettled }: Findings): Said[] {
  const { study, reference } = comparison;
  const labels = (groups: Group[]) =>
    firstFew(
      [...new Set(groups)].sort((a, b) => a.rank - b.rank).map(({ label }) => label),
      shared.MOST_NAMED,
    );
  const groupsWhere = (test: (each: Claim, group: Group) => boolean) =>
    judged.filter(([group, each]) => test(each, group)).map(([group]) => group);
  const within = [...new Set(judged.map(([, { metric }]) => metric))].flatMap((name): Said[] => {
    const groups = labels(
      groupsWhere(({ metric, verdict }) => metric === name && verdict === "within"),
    );
    const title = name === "calibration" || name === "delta"
      ? wording.TITLES[name]
      : study.metric(name).title;
    const own = judged.map(([, each]) => each).filter(({ metric }) => metric === name);
    const headline = joined(
      fill(wording.WITHIN, { title, base: reference.label, groups }),
      widerOpposites(comparison, own),
    );
    return groups ? [{ kind: "within", verdict: "within", headline }] : [];
  });
  const { denominator } = study.metric(harmMetric(comparison));
  const listed = new Set(claims.map(({ who }) => String(who)));
  const small = groupsWhere(({ verdict }, group) =>
    [group, reference].some((side) =>
      addCells(comparison.counts(side).people, denominator) < shared.SMALL_GROUP
    ) &&
    verdict !== "within" && !listed.has(String(conditionsOf(comparison, group)))
  );
  const rest = [
    ["open", wording.UNSETTLED, unsettled.filter((group) => !small.includes(group))],
    ["too_small", wording.TOO_SMALL, small],
  ] as const;
  return [
    ...within,
    ...rest.filter(([, , groups]) => groups.length).map(([kind, text, groups]): Said => (
      { kind, verdict: "inconclusive", headline: fill(text, { groups: labels(groups) }) }
    )),
  ];
}

/** 92% against 98% who repay is within tolerance, and is four times as many defaults. */
function widerOpposites(comparison: Comparison, judged: Claim[]): string {
  const wide = judged.filter(({ own, other, sureGap, verdict, metric }) => {
    const rarer = 1 - Math.max(own.value, other.value);
    const isBeyond = rarer < comparison.state.tolerance * (rarer + sureGap);
    return verdict === "within" && metric !== "delta" && isBeyond;
  });
  const [widest] = sortedBy(wide, ({ sureGap }) => [-sureGap]);
  if (!widest?.against) return "";
  return fill(wording.OPPOSITES, {
    value: roughPercent(1 - widest.own.value),
    base: roughPercent(1 - widest.other.value),
    who: named(comparison, widest.who),
    others: named(comparison, widest.against),
  });
}
