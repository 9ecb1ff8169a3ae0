/** Bringing back what a note was written on, as far as this audit can show it. */

import { WITHHELD } from "@python/core/counts/factor.ts";
import { ABSOLUTE_ROUNDING, RELATIVE_ROUNDING } from "@python/notes/entries.ts";
import { SHOWN_KINDS } from "@python/wire/amounts.ts";
import type { Choices, Note, State } from "@python/types.ts";
import type { Comparison } from "../core/comparison.ts";
import { idOf, type Study } from "../core/counts/study.ts";
import { figuresOf, whatChanged } from "./entries.ts";

export const LACKS_POLICY =
  "This note's policy was a formula that this page does not hold, so Δ is shown without it.";

/** The note's state, open at the view that it is pinned to. */
export function stateToRestore(study: Study, { state, anchor }: Note): State {
  const where: State["where"] = [];
  for (const [name, labels] of state.where) {
    const left = labels.filter((label) => !isAbsentPool(study, name, label));
    if (left.length) where.push([name, left]);
  }
  return { ...state, where, tab: anchor?.view ?? state.tab };
}

/** Whether it was written on a shared copy, under a filter that kept the pooled strata. */
export const filtersOnAbsentPool = (study: Study, { state }: Note): boolean =>
  state.where.some(([name, labels]) => labels.some((label) => isAbsentPool(study, name, label)));

const isAbsentPool = ({ layout }: Study, covariate: string, label: string): boolean =>
  label === WITHHELD &&
  !layout.covariates.some(({ name, labels }) => name === covariate && labels.includes(label));

/**
 * Whether the note's policy was a function whose results this page does not hold.
 *
 * A function is known by its name alone, and every lambda has the same one. So results held under
 * that name count only if they give the Δ that the note recorded.
 */
export function lacksPolicy(now: Comparison, note: Note): boolean {
  const { policy, model } = note.state;
  if (policy.kind !== "function") return false;
  const isHeld = now.current.penalties.some((each) =>
    each.name === policy.name && each.model === model
  );
  if (!isHeld) return true;
  // On other data Δ would differ under the very same function, so the name has to be trusted.
  if (whatChanged(now.study, note)) return false;
  return !sameDeltas(note.figures, figuresOf(now.at(note.state)));
}

/** Whether two sets of figures, taken at one state, agree on every Δ that both have. */
function sameDeltas(written: Note["figures"], now: Note["figures"]): boolean {
  const deltasNow = new Map(now.groups.map(({ group, delta }) => [idOf(group), delta]));
  return !written.groups.some(({ group, delta }) =>
    delta.some((old, outcome) => disagree(old, deltasNow.get(idOf(group))?.[outcome] ?? null))
  );
}

function disagree(old: number | null, now: number | null): boolean {
  if (old === null || now === null) return false;
  return Math.abs(old - now) > ABSOLUTE_ROUNDING + RELATIVE_ROUNDING * Math.abs(old);
}

/** Without the choices that name a covariate, a metric or an amount which this audit lacks. */
export function suitedChoices({ layout, about }: Study, choices: Choices): Choices {
  const covariates = layout.covariates.map(({ name }) => name);
  const metrics = about.metrics.map(({ name }) => name);
  const namesByChoice = new Map<string, unknown[]>([
    ["by", covariates],
    ["adjust_for", covariates],
    ["metric", metrics],
    ["metrics", metrics],
    ["amount", about.amounts ?? []],
    ["kind", about.decided || !about.has_rows ? ["mean"] : [...SHOWN_KINDS]],
  ]);
  const isSuited = ([choice, value]: [string, unknown]) => {
    const known = namesByChoice.get(choice);
    if (!known) return true;
    const names: unknown[] = Array.isArray(value) ? value : [value];
    return names.every((name) => name === null || known.includes(name));
  };
  return Object.fromEntries(Object.entries(choices).filter(isSuited));
}
