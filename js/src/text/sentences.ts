/** Sentences that several views share. All wording comes from Python. */

import { membersName, quoted } from "../core/counts/names.ts";
import { EVERYONE } from "@python/core/counts/cells.ts";
import * as wording from "@python/text/sentences.ts";
import type { CountName, Metric, Phrases } from "@python/types.ts";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import { addCells } from "../core/counts/cells.ts";
import { value } from "../core/metrics.ts";
import { misstatedProbability } from "../core/results/calibration/by_band.ts";
import { type AucOf, metricValue, whyUndefined } from "../core/results/gaps/disparities.ts";
import { pooledNow } from "../core/results/alternatives/sweep.ts";
import { count, expectedCount, type Format, rateDigits, share as loneShare } from "./numbers.ts";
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

export const confidenceLevel = ({ state }: Comparison): string =>
  `${+(100 * state.confidence).toFixed(2)}%`;

/** By the label of each small group, what a chart or a table calls it. */
export function smallNames(comparison: Comparison): Map<string, string> {
  const small = comparison.groups.filter((group) => {
    const { people } = comparison.pool(group);
    return people > 0 && people < wording.SMALL_GROUP;
  });
  return new Map(small.map(({ label }) => [label, fill(wording.SMALL_NAME, { group: label })]));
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

/** For whatever searches the cutoffs. */
export const fewerStops = ({ scale }: Comparison): string =>
  scale.has_every_stop ? "" : wording.FEWER_STOPS;
