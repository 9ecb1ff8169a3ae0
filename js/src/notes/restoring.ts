/** Bringing back what a note was written on, as far as this audit can show it. */

import type { Choices, Note, State } from "@python/types.ts";
import type { Comparison } from "../core/comparison.ts";
import { idOf, type Study } from "../core/counts/study.ts";
import { figuresOf, whatChanged } from "./entries.ts";

export const LACKS_POLICY =
  "This note's policy was a formula that this page does not hold, so Δ is shown without it.";

/** The note's state, open at the view that it is pinned to. */
export const stateToRestore = ({ state, anchor }: Note): State => ({
  ...state,
  tab: anchor?.view ?? state.tab,
});

/** With no Python to ask. A function is known by its name alone, and every lambda has the same. */
export function lacksPolicy(now: Comparison, note: Note): boolean {
  const { policy, model } = note.state;
  if (policy.kind !== "function") return false;
  const isHeld = now.current.penalties.some((each) =>
    each.name === policy.name && each.model === model
  );
  if (!isHeld || whatChanged(now.study, note)) return !isHeld;
  const deltas = new Map(
    figuresOf(now.at(note.state)).groups.map((each) => [idOf(each.group), each.delta]),
  );
  return note.figures.groups.some(({ group, delta }) =>
    delta.some((then, outcome) => {
      const found = deltas.get(idOf(group))?.[outcome] ?? null;
      return then !== null && found !== null &&
        Math.abs(then - found) > 1e-9 + 1e-6 * Math.abs(then);
    })
  );
}

/** Without the choices that name a covariate or a metric which this audit lacks. */
export function suitedChoices({ layout, about }: Study, choices: Choices): Choices {
  const [covariates, metrics] = [layout.covariates, about.metrics]
    .map((each): unknown[] => [null, ...each.map(({ name }) => name)]);
  const known = new Map([["by", covariates], ["adjust_for", covariates], ["metric", metrics], [
    "metrics",
    metrics,
  ]]);
  return Object.fromEntries(
    Object.entries(choices).filter(([name, value]) =>
      [value].flat().every((each) => known.get(name)?.includes(each) ?? true)
    ),
  );
}
