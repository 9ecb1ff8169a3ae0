/** The gaps that stand out from chance, allowing for everything that was looked at. */

import {
  MOST_CLAIMS,
  MOST_PER_OTHER_METRIC,
  TIERS,
} from "@python/core/results/findings/ranking.ts";
import { USUAL_DEPTH, USUAL_MIN_SIZE } from "@python/core/results/findings/subgroups.ts";
import { remember, sortedBy, sum } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import type { Group } from "../../counts/study.ts";
import { ratioOf, sharedConfidence, verdict } from "../../stats/intervals.ts";
import { harmMetric, isBenefit } from "../gaps/direction.ts";
import type { Exact } from "../exact.ts";
import { isTwoValued } from "../gaps/impact.ts";
import {
  conditionsOf,
  inDepth,
  isClaim,
  isUnknown,
  judgeGroups,
  type Judgement,
  loneColumns,
  rateKinds,
} from "./claims.ts";
import { type Conditions, explanations, liveDepth, partsOf, search } from "./subgroups.ts";

export interface Findings {
  claims: Judgement[];
  /** Claims that there was no room for. */
  more: number;
  /** Each group compared against the reference, whatever came of it. */
  judged: [Group, Judgement][];
  /** Those of them with no gap claimed, and not within tolerance on everything. */
  unsettled: Group[];
  comparisons: number;
  /** Whether some gap is real, and is not claimed because it is within tolerance. */
  hasTolerated: boolean;
}

export function find(given: Comparison, exact: Exact): Findings {
  const comparison = given.at({ favorable: isBenefit(given) });
  const [confidence, together] = groupLevel(comparison);
  const [judged, others] = judgeGroups(comparison.at({ confidence }), exact);
  const [ofScan, searched] = subgroupClaims(comparison);
  const every = [...judged.map(([, each]) => each), ...others, ...ofScan];
  const claims = every.filter(isClaim);
  const distinctClaims = distinct(comparison, claims);
  const shown = withRoom(comparison, distinctClaims);
  const named = new Set(claims.map(({ who }) => String(who)));
  const groupsWhere = (test: (each: Judgement) => boolean) =>
    new Set(judged.filter(([, each]) => test(each)).map(([group]) => group));
  const claimed = groupsWhere(isClaim);
  const unsettled = [...groupsWhere((each) => each.verdict !== "within")].filter((group) =>
    !claimed.has(group) &&
    !partsOf(conditionsOf(comparison, group)).some((part) => named.has(String(part)))
  );
  return {
    claims: shown,
    more: distinctClaims.length - shown.length,
    judged,
    unsettled,
    comparisons: together + searched,
    hasTolerated: every.some((each) => each.sureGap > 0 && !isClaim(each)),
  };
}

/** The confidence that each comparison of groups needs, and their number. */
function groupLevel(comparison: Comparison): [number, number] {
  const { study, about, groups, state } = comparison;
  const sizes = [
    groups.length,
    ...loneColumns(comparison).map((column) => study.factors[column].labels.length),
  ];
  let together = sum(
    sizes.map((size) => size * (size - 1) / 2 + (size - 1) * (rateKinds(comparison).size - 1)),
  );
  if (about.outcome !== null) {
    together += inDepth(comparison).length * (+!about.decided + +!isTwoValued(comparison));
  }
  return [
    sharedConfidence(state.confidence, (study.factors.length > 1 ? 2 : 1) * together),
    together,
  ];
}

/** Those that no broader one explains, and that owe something to a group column. */
function subgroupClaims(comparison: Comparison): [Judgement[], number] {
  const { study, state } = comparison;
  if (study.factors.length < 2) return [[], 0];
  const [metric, depth] = [harmMetric(comparison), liveDepth(study, USUAL_DEPTH)];
  const found = search(
    comparison,
    study.metric(metric),
    depth,
    USUAL_MIN_SIZE,
    sharedConfidence(state.confidence, 2),
  );
  const claims = [...explanations(found, comparison.z)].flatMap(
    ([subgroup, cause]): Judgement[] => {
      const { conditions: who, own, rest, sureGap, excess } = subgroup;
      const stratum = who.filter(([column]) => column >= study.layout.groups.length);
      if (cause || who.length < 2 || stratum.length === who.length) return [];
      if (stratum.length && !found.standsOut(who, stratum, found.z)) return [];
      const figures = { value: own.value, base: rest.value, sureGap, excess, sizeAgainst: 0 };
      return [{
        kind: "subgroup",
        metric,
        verdict: verdict(ratioOf(own, rest), state.tolerance),
        who,
        ...figures,
      }];
    },
  );
  return [claims, found.subgroups.length];
}

/** In order, without those that say again what another does. */
function distinct(comparison: Comparison, claims: Judgement[]): Judgement[] {
  const keyOf = (...parts: (string | Conditions | undefined)[]) => parts.join("/");
  const harm = harmMetric(comparison);
  const harmed = new Set(
    claims.filter(({ metric }) => metric === harm).map(({ who, against }) => keyOf(who, against)),
  );
  const best = new Map<string, Judgement>();
  for (
    const claim of sortedBy(
      claims,
      (each) => [each.verdict !== "outside", !!each.against, -each.sizeAgainst],
    )
  ) {
    const isTradeOff = claim.metric === "ppv" && harmed.has(keyOf(claim.against, claim.who));
    if (!isTradeOff && !isUnknown(comparison, claim.against ?? [])) {
      remember(best, keyOf(claim.metric, claim.who), () => claim);
    }
  }
  const rank = (
    { verdict, who, kind, sureGap }: Judgement,
  ) => [verdict !== "outside", isUnknown(comparison, who), TIERS[kind], -sureGap];
  const kept = new Map<string, Judgement>();
  for (const claim of sortedBy([...best.values()], rank)) {
    const hasBroader = partsOf(claim.who).some((part) => kept.has(keyOf(claim.metric, part)));
    if (claim.kind === "subgroup" || !hasBroader) kept.set(keyOf(claim.metric, claim.who), claim);
  }
  return [...kept.values()];
}

function withRoom(comparison: Comparison, claims: Judgement[]): Judgement[] {
  const shown: Judgement[] = [];
  for (const claim of claims) {
    const echoes = shown.filter(({ metric }) => metric === claim.metric).length;
    if (claim.metric === harmMetric(comparison) || echoes < MOST_PER_OTHER_METRIC) {
      shown.push(claim);
    }
  }
  return shown.slice(0, MOST_CLAIMS);
}
