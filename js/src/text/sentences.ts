/** Sentences that several views share. All wording comes from Python. */

import { FEWEST_CLUSTERS } from "@python/core/counts/totals.ts";
import { ENDS_AN_ALTERNATIVE } from "@python/core/counts/names.ts";
import { membersName, quoted } from "../core/counts/names.ts";
import { EVERYONE } from "@python/core/counts/cells.ts";
import * as wording from "@python/text/sentences.ts";
import type { About, CountName, Metric, Phrases, State } from "@python/types.ts";
import { type Comparison, isEstimated } from "../core/comparison.ts";
import { type Group, type Study } from "../core/counts/study.ts";
import { addCells, totalsOf } from "../core/counts/cells.ts";
import { effectiveClusters } from "../core/stats/effective_size.ts";
import { sum } from "../core/arrays.ts";
import { value } from "../core/metrics.ts";
import { isProbability, misstatedProbability } from "../core/results/calibration/by_band.ts";
import { type AucOf, metricValue, whyUndefined } from "../core/results/gaps/disparities.ts";
import type { Median } from "../core/results/selection/local_law_144.ts";
import { pooledNow } from "../core/results/alternatives/sweep.ts";
import {
  count,
  expectedCount,
  type Format,
  rateDigits,
  roundedTo,
  share as loneShare,
} from "./numbers.ts";
import { metricDigits } from "./rounding.ts";

type BlankNames<Wording> = Wording extends `${string}{${infer Name}}${infer Rest}`
  ? Name | BlankNames<Rest>
  : never;
type Blanks<Names extends string> = Record<Names, string | number>;

/** Fill in wording. Leaving a blank out is a type error. */
export function fill<Wording extends string>(
  text: Wording,
  blanks: Blanks<BlankNames<Wording>>,
): string {
  return text.replace(/\{(\w+)\}/g, (_, name: BlankNames<Wording>) => String(blanks[name]));
}

/** As `fill`, for wording that may also use the audit's phrases, `{focus}`, `{reference}`, `{stake}`. */
export function say<Wording extends string>(
  comparison: Comparison,
  text: Wording,
  blanks: Blanks<Exclude<BlankNames<Wording>, keyof Phrases | "focus" | "reference" | "stake">>,
): string {
  const [focus, reference] = [comparison.focus, comparison.reference]
    .map((group) => members(comparison, group));
  const stake = comparison.state.favorable ? wording.BENEFIT : wording.PENALTY;
  return fill<string>(text, { ...comparison.about.phrases, focus, reference, stake, ...blanks });
}

export const members = ({ about }: Comparison, { levels }: Group): string =>
  membersName(levels, about.phrases.people);

export const outcomeName = ({ about }: Comparison, outcome: number): string =>
  about.phrases[wording.OUTCOME_NAMES[outcome]];

export const thoseWith = ({ about }: Comparison, outcome: number): string =>
  about.phrases[`those_${wording.OUTCOME_NAMES[outcome]}`];

export const sign = ({ about }: Comparison): string => about.inclusive ? "≥" : ">";

export const confidenceLevel = ({ state }: Comparison): string =>
  `${+(100 * state.confidence).toFixed(2)}%`;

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
  const more = own.length - wording.MOST_NAMED;
  if (more > 0) own.splice(wording.MOST_NAMED, more, fill(wording.RULE_OF_MORE, { more }));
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

/** By the label of each small group, what a chart or a table calls it. */
export function smallNames(comparison: Comparison): Map<string, string> {
  const small = comparison.groups.filter((group) => {
    const { people } = comparison.pool(group);
    return people > 0 && people < wording.SMALL_GROUP;
  });
  return new Map(small.map(({ label }) => [label, fill(wording.SMALL_NAME, { group: label })]));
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
  const why = fill(wording.UNKNOWABLE, { what: wording.ERROR_RATES, reason });
  return joined(why, unknown > 0 && fill(wording.LACK_OUTCOME, blanks));
}

/** The lead of any view of a metric that cannot be known. */
export const unknowable = ({ title, why_unknowable }: Metric): string =>
  fill(wording.UNKNOWABLE, { what: title, reason: why_unknowable ?? "" });

/** A warning for proposed cutoffs that equalize by flagging nobody, or everybody. */
export function decidesNothing(before: Comparison, after: Comparison): string {
  const [now, proposed] = [before, after]
    .map((side) => value(side.study.metric("selection_rate"), pooledNow(side)));
  const few = 1 / wording.FAR_FEWER;
  if (!(proposed <= now * few || 1 - proposed <= (1 - now) * few)) return "";
  const share = ["nobody", "everybody"][proposed] ??
    fill(wording.OF_PEOPLE, { share: loneShare(proposed) });
  return fill(wording.DECIDES_NOTHING, { share });
}

/** The rates of estimated groups are weighted ones, which must not be read as known. */
function byOneEstimate(comparison: Comparison, sentence: string): string {
  if (!comparison.isEstimated) return sentence;
  const isAcronym = /^\p{Lu}{2}/u.test(sentence);
  const start = isAcronym ? sentence.charAt(0) : sentence.charAt(0).toLowerCase();
  return fill(wording.BY_ONE_ESTIMATE, { sentence: start + sentence.slice(1) });
}

export const expectedCounts = (about: About, state: State): string =>
  isEstimated(about, state) ? wording.EXPECTED_COUNTS : "";

export const countFormat = (comparison: Comparison): Format =>
  comparison.isEstimated ? expectedCount : count;

/** A lead about the focus and the reference, with a caution where they are few. */
export function ofPair(
  comparison: Comparison,
  lead: string,
  restsOn: readonly (readonly CountName[])[] = [EVERYONE],
): string {
  const empty = comparison.pair.find((group) => !comparison.pool(group).people);
  if (empty) {
    return fill(comparison.isWithheld(empty) ? wording.IS_WITHHELD : wording.NOBODY_LEFT, {
      group: empty.label,
    });
  }
  const few = comparison.pair.flatMap((group) => {
    const count = Math.min(
      ...restsOn.map((cells) => Math.round(addCells(comparison.counts(group).people, cells))),
    );
    return count < wording.SMALL_GROUP
      ? [fill(wording.FEW_IN, { count, group: quoted(group.label) })]
      : [];
  });
  return joined(
    byOneEstimate(comparison, lead),
    few.length > 0 &&
      fill(wording.RESTS_ON_FEW, { counted: counted(comparison), counts: listed(few) }),
  );
}

/** Groups can agree with each other on a probability that is wrong for all of them. */
export function scoreIsOff(comparison: Comparison): string {
  const found = misstatedProbability(comparison);
  if (!found) return "";
  const [mean, rate] = found.map(rateDigits([{ own: found[0], base: found[1] }]).value);
  return say(comparison, wording.SCORE_IS_OFF, { mean, rate });
}

export function metricLead(comparison: Comparison, name: string, auc?: AucOf): string {
  const metric = comparison.study.metric(name);
  if (metric.why_unknowable) return unknowable(metric);
  const { title, given, event, rests_on } = metric;
  const values = comparison.pair.map((group) => metricValue(comparison, name, group, auc));
  const missing = comparison.pair[values.findIndex(Number.isNaN)];
  if (missing) {
    const reason = whyUndefined(comparison, name, missing);
    return fill(wording.METRIC_UNDEFINED, { title, members: members(comparison, missing), reason });
  }
  const [own, base] = values.map(metricDigits(comparison, name).value);
  const compared = event ? wording.METRIC_SHARE_AGAINST : wording.METRIC_VALUE_AGAINST;
  const against = base ? say(comparison, compared, { base }) : "";
  if (!event) {
    return ofPair(
      comparison,
      say(comparison, wording.METRIC_VALUE, { title, own, against }),
      rests_on,
    );
  }
  const { phrases } = comparison.about;
  const among = given && fill(wording.METRIC_SHARE_AMONG, { those: phrases[`those_${given}`] });
  const happened = phrases[`were_${event}`];
  const share = say(comparison, wording.METRIC_SHARE, { among, own, event: happened, against });
  return ofPair(comparison, share, rests_on);
}

export const unitSuffix = ({ state: { policy } }: Comparison): string =>
  policy.kind !== "function" && policy.unit ? ` ${policy.unit}` : "";

export const joined = (...sentences: (string | false)[]): string =>
  sentences.filter(Boolean).join(" ");

export const listed = (items: readonly string[]): string =>
  items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;

/** A list of names. Use `listed` for phrases, which are never quoted. */
export function firstFew(names: readonly string[], most: number = wording.MOST_NAMED): string {
  return firstFewPhrases(names.map((name) => quoted(name)), most);
}

export function firstFewPhrases(phrases: string[], most: number = wording.MOST_NAMED): string {
  const more = phrases.length - most;
  const rest = more > 0 ? [fill(wording.AND_MORE, { count: more })] : [];
  return listed([...phrases.slice(0, most), ...rest]);
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const gapUnit = ({ is_bounded }: Metric): string => is_bounded ? " points" : "";

/** What a count is of. With clusters, a row may be one of a person's several visits. */
export const counted = ({ about: { cluster, phrases } }: Pick<Comparison, "about">): string =>
  cluster === null ? "people" : phrases.people || "rows";

export const countHeading = (comparison: Pick<Comparison, "about">): string =>
  capitalised(counted(comparison));

export function clustering(comparison: Comparison): string {
  const { cluster } = comparison.about;
  if (cluster === null) return "";
  const few = comparison.ranked.filter((group) => {
    const clusters = effectiveClusters(totalsOf(comparison.counts(group)));
    return clusters > 0 && Number(clusters.toFixed(6)) < FEWEST_CLUSTERS;
  }).map(({ label }) => label);
  return joined(
    fill(wording.CLUSTERED, { cluster }),
    few.length > 0 && fill(wording.FEW_CLUSTERS, { groups: firstFew(few, wording.MOST_NAMED) }),
  );
}

/** For whatever searches the cutoffs. */
export const fewerStops = ({ scale }: Comparison): string =>
  scale.has_every_stop ? "" : wording.FEWER_STOPS;

export const howCounted = (comparison: Comparison): string =>
  joined(comparison.about.weighted && "Counts are weighted.", clustering(comparison));
