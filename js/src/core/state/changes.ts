/** A change to the state, with all that follows from it. */

import { PER_GROUPING } from "@python/core/state/fields.ts";
import type { Labels, Patch, State } from "@python/types.ts";
import { idOf, largestOf, type Study } from "../counts/study.ts";

/**
 * The state after a patch, with the other fields made to agree with it as Python's kinds would.
 * The page shows this at once, and Python's reply then has the last word.
 */
export function withPatch(study: Study, before: State, patch: Patch): State {
  const { defaults } = study.about;
  const isRegrouped = idOf(patch.group_by ?? before.group_by) !== idOf(before.group_by);
  // The fields that name groups start afresh under another grouping, unless the patch gives them.
  const reset = isRegrouped ? PER_GROUPING.map((name) => [name, defaults[name]]) : [];
  const state: State = { ...before, ...Object.fromEntries(reset), ...patch };

  const grouping = study.grouping(state.group_by);
  const compared = new Set(state.groups?.map(idOf) ?? grouping.keys());
  const isCompared = (labels: Labels) => compared.has(idOf(labels));

  const lostItsReference = isRegrouped || !isCompared(state.reference);
  if (lostItsReference && !patch.reference) {
    const groups = [...grouping.values()].filter(({ id }) => compared.has(id));
    state.reference = largestOf(groups).labels;
  }
  if (state.focus) {
    const isReference = idOf(state.focus) === idOf(state.reference);
    if (isReference || !isCompared(state.focus)) state.focus = null;
  }
  if (state.selection) {
    const [selectedGroup] = state.selection;
    if (!isCompared(selectedGroup)) state.selection = null;
  }
  if (!patch.cutoffs_chosen) { // To move a cutoff is to choose it.
    const earlier = new Map(before.cutoffs);
    state.cutoffs_chosen = state.cutoffs
      .filter(([model, cutoff]) =>
        cutoff !== earlier.get(model) || before.cutoffs_chosen.includes(model)
      )
      .map(([model]) => model);
  }
  // To give a metric is to choose it, unless the patch says otherwise.
  if (patch.metric !== undefined) state.metric_chosen = patch.metric_chosen ?? true;
  if (!state.metric_chosen) state.metric = defaults.metric;
  state.favorable ??= defaults.favorable;
  return state;
}
