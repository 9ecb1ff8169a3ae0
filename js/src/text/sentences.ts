/** The state and its main finding in plain words, as in core/sentences.py. */

import type { Comparison } from "../core/comparison.ts";
import { type Gap, gaps } from "../core/results/disparities.ts";
import { capitalised, count, decimal, roughPercent } from "./numbers.ts";
import type { Group } from "../core/counts/study.ts";

const MOST_NAMED = 6;
export const SMALL_GROUP = 50;

export const members = (comparison: Comparison, group: Group): string =>
  comparison.about.phrases.people
    ? `${group.label} ${comparison.about.phrases.people}`
    : `the ${group.label} group`;

export const sign = (comparison: Comparison): string => comparison.about.inclusive ? "≥" : ">";

export const outcomeKey = (outcome: number): string => outcome ? "positive" : "negative";

export const level = (comparison: Comparison): string =>
  `${+(100 * comparison.state.confidence).toFixed(2)}%`;

export function rule(comparison: Comparison): string {
  const acted = capitalised(comparison.about.phrases.acted);
  if (comparison.about.decided) {
    return `${acted}, according to the column ${comparison.state.model}`;
  }
  const all = [...comparison.grouping.values()];
  const sharing = all.find((group) =>
    !comparison.overrides.has(group.id) && comparison.pool(group).people
  );
  const shared = sharing ? comparison.cutoff(sharing) : comparison.shared;
  const own = all.filter((group) =>
    comparison.overrides.has(group.id) && comparison.cutoff(group) !== shared
  )
    .map((group) => `${sign(comparison)} ${comparison.cutoff(group)} for ${group.label}`);
  if (own.length > MOST_NAMED) {
    own.splice(MOST_NAMED, Infinity, `${own.length - MOST_NAMED} more groups have their own`);
  }
  const exceptions = own.length ? ` (${own.join(", ")})` : "";
  return `${acted} when ${comparison.state.model} ${sign(comparison)} ${shared}${exceptions}`;
}

export function filters({ state }: Comparison): string {
  const parts = state.where.map(([name, labels]) => `${name} is ${labels.join(" or ")}`);
  return parts.length ? `Only where ${parts.join(" and ")}.` : "";
}

export function exclusions({ about }: Comparison): string {
  const parts = about.excluded.map(([reason, rows]) => `${count(rows)} (${reason})`);
  return `${parts.length ? `Rows left out: ${parts.join(", ")}.` : ""} ${about.withheld}`.trim();
}

export function metricLead(
  comparison: Comparison,
  name: string,
  pair: Gap[] = gaps(comparison, name, comparison.pair),
) {
  const { title, given, event } = comparison.study.metric(name);
  const missing = pair.find((gap) => Number.isNaN(gap.value.value));
  if (missing) {
    return `${title} is undefined for ${members(comparison, missing.group)}: ${missing.reason}.`;
  }
  const [own, base] = pair.map(({ group, value: { value } }) =>
    event
      ? `${roughPercent(value)} of ${members(comparison, group)}`
      : `${decimal(value)} for ${members(comparison, group)}`
  );
  const against = base ? `, against ${base}` : "";
  if (!event) return `${title} is ${own}${against}.`;
  const among = given ? `Of ${comparison.about.phrases[`those_${given}`]}, ` : "";
  return `${among}${own} ${comparison.about.phrases[`were_${event}`]}${against}.`;
}
