/** A change to the state, with all that follows from it. */

import { PER_GROUPING } from "@python/core/state/fields.ts";
import type { Labels, Patch, State } from "@python/types.ts";
import { idOf, largestOf, type Study } from "../counts/study.ts";

export function withPatch(study: Study, before: State, patch: Patch): State {
  const isRegrouped = idOf(patch.group_by ?? before.group_by) !== idOf(before.group_by);
  const reset = isRegrouped ? PER_GROUPING.map((name) => [name, study.about.defaults[name]]) : [];
  const state: State = { ...before, ...Object.fromEntries(reset), ...patch };

  const grouping = study.grouping(state.group_by);
  const compared = new Set(state.groups?.map(idOf) ?? grouping.keys());
  const isCompared = (labels: Labels) => compared.has(idOf(labels));
  if (!patch.reference && (isRegrouped || !isCompared(state.reference))) {
    const groups = [...grouping.values()].filter(({ id }) => compared.has(id));
    state.reference = largestOf(groups).labels;
  }
  state.favorable ??= study.about.defaults.favorable;
  const { focus, reference, selection } = state;
  if (focus && (!isCompared(focus) || idOf(focus) === idOf(reference))) state.focus = null;
  if (selection && !isCompared(selection[0])) state.selection = null;
  return state;
}
