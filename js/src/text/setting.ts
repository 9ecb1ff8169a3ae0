/** What a figure must not be read without: its rule, filter and policy, and who is left out. */

import { FEWEST_CLUSTERS } from "@python/core/counts/totals.ts";
import { ENDS_AN_ALTERNATIVE } from "@python/core/counts/names.ts";
import { quoted } from "../core/counts/names.ts";
import * as common from "@python/text/sentences.ts";
import type { About, Note, Policy, State } from "@python/types.ts";
import { type Comparison, isEstimated } from "../core/comparison.ts";
import type { Study } from "../core/counts/study.ts";
import { totalsOf } from "../core/counts/cells.ts";
import { effectiveClusters } from "../core/stats/effective_size.ts";
import { sum } from "../core/arrays.ts";
import { knowsErrors } from "../core/metrics.ts";
import { isProbability } from "../core/results/calibration/by_band.ts";
import type { Median } from "../core/results/selection/local_law_144.ts";
import { count, roundedTo } from "./numbers.ts";
import { capitalised, fill, firstFew, joined, listed, say } from "./sentences.ts";
import * as wording from "@python/text/setting.ts";

export const setting = (
  comparison: Comparison,
  { rule = statedRule(comparison), showsDelta = false }: { rule?: string; showsDelta?: boolean } =
    {},
): string => stated(comparison.study, rule, comparison.state, showsDelta);

export const settingOfNote = (study: Study, note: Note, { showsDelta = false } = {}): string =>
  stated(study, note.figures.rule, note.state, showsDelta);

/** The same as named parts, for the columns of a table. */
export function settingParts(comparison: Comparison, ownRule = statedRule(comparison)): string[][] {
  const { about, state, reference } = comparison;
  const parts = [["Rule", ownRule], ["Filter", filters(comparison)], [
    "Reference group",
    reference.label,
  ]];
  if (comparison.isEstimated) return [...parts, ["Groups", expectedCounts(about, state)]];
  return !knowsErrors(about) ? parts : [...parts, ["Policy", policyInWords(state.policy)]];
}

function stated(study: Study, ownRule: string, state: State, showsDelta: boolean): string {
  const policy = policyInWords(state.policy);
  // That there is no policy matters only to someone who reads a Δ.
  const hasDelta = knowsErrors(study.about) && !isEstimated(study.about, state);
  const isTold = hasDelta && (showsDelta || policy !== wording.POLICY_NONE);
  return joined(
    `${ownRule}.`,
    filters({ study, state }),
    fill(wording.REFERENCE, { group: study.groupNamed(state.group_by, state.reference) }),
    isTold && fill(wording.POLICY, { policy }),
    expectedCounts(study.about, state),
  );
}

function policyInWords(policy: Policy): string {
  if (policy.kind === "function") return fill(wording.POLICY_FUNCTION, { name: policy.name });
  const { kind, by, unit, ranges, scale } = policy;
  if (kind === "minmax" && by === null && !unit && String(ranges) === ",0,1") {
    return wording.POLICY_NONE;
  }
  const spans = ranges.map(([level, low, high]) =>
    fill(wording.POLICY_RANGE, { low, high, unit }).trim() +
    (by === null ? "" : fill(wording.POLICY_WHERE, { by, level }))
  );
  const over = scale ? fill(wording.POLICY_SCALE, { low: scale[0], high: scale[1] }) : "";
  return `${wording.POLICY_KINDS[kind]}, ${spans.join("; ")}${over}`;
}

export const sign = ({ about }: Comparison): string => about.inclusive ? "≥" : ">";

export function rule(comparison: Comparison): string {
  const { state: { model }, overrides } = comparison;
  if (!comparison.about.has_decision) {
    return fill(wording.RULE_OF_AMOUNTS, { amounts: listed(comparison.about.amounts ?? []) });
  }
  if (comparison.about.decided) {
    return capitalised(say(comparison, wording.RULE_DECIDED, { model }));
  }
  const all = [...comparison.grouping.values()];
  const sharing = all.find((group) => !overrides.has(group.id) && comparison.pool(group).people);
  const shared = sharing ? comparison.cutoff(sharing) : comparison.shared;
  const own = all.filter((group) => overrides.has(group.id) && comparison.cutoff(group) !== shared)
    .map((group) =>
      fill(wording.RULE_OF_GROUP, {
        ...signAndCutoff(comparison, comparison.cutoff(group)),
        group: quoted(group.label),
      })
    );
  const isUnused = own.length === all.length;
  const more = own.length - common.MOST_NAMED;
  if (more > 0) own.splice(common.MOST_NAMED, more, fill(wording.RULE_OF_MORE, { more }));
  if (isUnused) {
    return capitalised(say(comparison, wording.RULE_EACH_OWN, { model, cutoffs: own.join(", ") }));
  }
  const stage = comparison.cutoffText(shared);
  if (!own.length && comparison.about.stages.includes(stage)) {
    return capitalised(say(comparison, wording.RULE_OF_STAGE, { stage }));
  }
  const forAll = say(comparison, wording.RULE, { model, ...signAndCutoff(comparison, shared) });
  return capitalised(forAll) + (own.length ? ` (${own.join(", ")})` : "");
}

/** An outer stop that no score could be is put another way: "≥ 0", and not "> -0.2". */
export function signAndCutoff(comparison: Comparison, cutoff: number) {
  const { stops, low } = comparison.scale;
  if (cutoff === stops[0] && cutoff < 0 && low >= 0) return { sign: "≥", cutoff: "0" };
  if (cutoff === stops.at(-1) && cutoff > 1 && isProbability(comparison)) {
    return { sign: ">", cutoff: "1" };
  }
  if (comparison.about.stages.length && cutoff > comparison.scale.high) {
    return { sign: ">", cutoff: comparison.cutoffText(comparison.scale.high) };
  }
  return { sign: sign(comparison), cutoff: comparison.cutoffText(cutoff) };
}

/** A cutoff of our own choosing. The slider's outer stop may be one such as -0.2 on 0 to 10. */
export function stopText(comparison: Comparison, stop: number): string {
  const { stops, low, high } = comparison.scale;
  // Where the outermost score is a long decimal, the stop is a round number that reads better.
  const isShort = (score: number) => +score.toPrecision(6) === score;
  if (stop === stops[0] && stop < low && isShort(low)) {
    return fill(wording.BELOW_ALL, { score: comparison.cutoffText(low) });
  }
  if (stop === stops.at(-1) && stop > high && isShort(high)) {
    return fill(wording.ABOVE_ALL, { score: comparison.cutoffText(high) });
  }
  return comparison.cutoffText(stop);
}

/** Whether anyone is judged by a cutoff that nobody gave. */
export const isCutoffOurs = ({ about, state, groups, overrides }: Comparison): boolean =>
  !about.decided && !state.cutoffs_chosen.includes(state.model) &&
  groups.some(({ id }) => !overrides.has(id));

/** The rule for a reader, who must not take our default cutoff for the author's. */
export const statedRule = (comparison: Comparison): string =>
  isCutoffOurs(comparison)
    ? fill(wording.RULE_BY_DEFAULT, { rule: rule(comparison) })
    : rule(comparison);

/** Local Law 144's rule, which takes the place of the cutoff. */
export function medianRule(comparison: Comparison, median?: Median): string {
  if (!median) return statedRule(comparison);
  return fill(wording.RULE_OF_MEDIAN, {
    model: comparison.state.model,
    side: wording.MEDIAN_SIDES[Number(comparison.state.favorable === false)],
    whose: median.whose && fill(wording.MEDIAN_WHOSE, { whose: median.whose }),
    median: (median.is_exact ? "" : wording.MEDIAN_ROUGHLY) + roundedTo(6, median.value),
  });
}

export function filters({ study, state }: Pick<Comparison, "study" | "state">): string {
  const conditions = state.where.map(([covariate, labels]) => condition(study, covariate, labels))
    .join(" and ");
  return conditions && fill(wording.FILTER, { conditions });
}

/** The direction of a comparison as it is shown, if nobody stated it. */
export function assumption(comparison: Comparison): string {
  if (!comparison.filledIn.includes("favorable") || !comparison.about.has_decision) return "";
  const side = wording.SIDES[Number(comparison.state.favorable)];
  return say(comparison, wording.ASSUMED, { side });
}

/** That a covariate has one of these levels. */
export function condition(study: Study, covariate: string, labels: string[]): string {
  const levels = labels
    .map((label) => quoted(study.stratumNamed(covariate, label), ENDS_AN_ALTERNATIVE));
  return fill(wording.FILTER_CONDITION, { covariate, levels: levels.join(" or ") });
}

export function exclusions(comparison: Comparison): string {
  const { about } = comparison;
  const reasons = about.excluded.map(([reason, rows]) => `${count(rows)} (${reason})`).join(", ");
  return joined(
    comparison.overlaps && wording.OVERLAP,
    reasons && fill(wording.LEFT_OUT, { reasons }),
    about.blank_stages,
    unknownOutcomes(comparison),
    about.withheld,
  );
}

/** How many of those in view have no known outcome, and what follows from that. */
function unknownOutcomes({ about, onceEach: groups, pool }: Comparison): string {
  if (!about.outcomes_unknown) return "";
  const known = sum(groups.map((group) => pool(group).known.people));
  const unknown = sum(groups.map((group) => pool(group).people)) - known;
  const blanks = { known: count(known), count: count(unknown) };
  const reason = about.why_errors_unknowable;
  if (!reason) return unknown ? fill(wording.REST_ON_KNOWN, blanks) : "";
  const why = fill(common.UNKNOWABLE, { what: wording.ERROR_RATES, reason });
  return joined(why, unknown > 0 && fill(wording.LACK_OUTCOME, blanks));
}

export const expectedCounts = (about: About, state: State): string =>
  isEstimated(about, state) ? wording.EXPECTED_COUNTS : "";

export function clustering(comparison: Comparison): string {
  const { cluster } = comparison.about;
  if (cluster === null) return "";
  const few = comparison.ranked.filter((group) => {
    const clusters = effectiveClusters(totalsOf(comparison.counts(group)));
    return clusters > 0 && Number(clusters.toFixed(6)) < FEWEST_CLUSTERS;
  }).map(({ label }) => label);
  return joined(
    fill(wording.CLUSTERED, { cluster }),
    few.length > 0 && fill(wording.FEW_CLUSTERS, { groups: firstFew(few, common.MOST_NAMED) }),
  );
}

export const howCounted = (comparison: Comparison): string =>
  joined(comparison.about.weighted && "Counts are weighted.", clustering(comparison));
