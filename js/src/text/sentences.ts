/** The state and its main finding in plain words, as in core/sentences.py. */

import type { Comparison } from "../core/comparison.ts";
import { type Gap, gaps } from "../core/results/disparities.ts";
import { capitalised, count, decimal, roughPercent } from "./numbers.ts";
import type { Group } from "../core/counts/study.ts";

const MOST_NAMED = 6;
export const SMALL_GROUP = 50;

export const members = (c: Comparison, group: Group): string =>
  c.about.phrases.people ? `${group.label} ${c.about.phrases.people}` : `the ${group.label} group`;

export const sign = (c: Comparison): string => c.about.inclusive ? "≥" : ">";

export const outcomeKey = (outcome: number): string => outcome ? "positive" : "negative";

export const level = (c: Comparison): string => `${+(100 * c.state.confidence).toFixed(2)}%`;

export function rule(c: Comparison): string {
  const acted = capitalised(c.about.phrases.acted);
  if (c.about.decided) return `${acted}, according to the column ${c.state.model}`;
  const all = [...c.grouping.values()];
  const sharing = all.find((group) => !c.overrides.has(group.id) && c.pool(group).people);
  const shared = sharing ? c.cutoff(sharing) : c.shared;
  const own = all.filter((group) => c.overrides.has(group.id) && c.cutoff(group) !== shared)
    .map((group) => `${sign(c)} ${c.cutoff(group)} for ${group.label}`);
  if (own.length > MOST_NAMED) {
    own.splice(MOST_NAMED, Infinity, `${own.length - MOST_NAMED} more groups have their own`);
  }
  const exceptions = own.length ? ` (${own.join(", ")})` : "";
  return `${acted} when ${c.state.model} ${sign(c)} ${shared}${exceptions}`;
}

export function filters({ state }: Comparison): string {
  const parts = state.where.map(([name, labels]) => `${name} is ${labels.join(" or ")}`);
  return parts.length ? `Only where ${parts.join(" and ")}.` : "";
}

export function exclusions({ about }: Comparison): string {
  const parts = about.excluded.map(([reason, rows]) => `${count(rows)} (${reason})`);
  return `${parts.length ? `Rows left out: ${parts.join(", ")}.` : ""} ${about.withheld}`.trim();
}

export function metricLead(c: Comparison, name: string, pair: Gap[] = gaps(c, name, c.pair)) {
  const { title, given, event } = c.study.metric(name);
  const missing = pair.find((gap) => Number.isNaN(gap.value.value));
  if (missing) return `${title} is undefined for ${members(c, missing.group)}: ${missing.reason}.`;
  const [own, base] = pair.map(({ group, value: { value } }) =>
    event
      ? `${roughPercent(value)} of ${members(c, group)}`
      : `${decimal(value)} for ${members(c, group)}`
  );
  const against = base ? `, against ${base}` : "";
  if (!event) return `${title} is ${own}${against}.`;
  const among = given ? `Of ${c.about.phrases[`those_${given}`]}, ` : "";
  return `${among}${own} ${c.about.phrases[`were_${event}`]}${against}.`;
}
