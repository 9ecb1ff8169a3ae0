/** The notes file that a reader downloads. Its heading follows the same rule as Python's. */

import { NEWER_FIELDS } from "@python/storage/abilities.ts";
import { LAST_VERSIONS, NOTES, VERSION } from "@python/storage/json_formats.ts";
import type { Note, State } from "@python/types.ts";

/**
 * `defaults` is a new audit's state, and `newerFields` are those that release 0.2.0 does not know.
 * The file requires each of them that some note has moved from its default.
 */
export function notesFile(
  notes: Note[],
  defaults: State,
  newerFields: readonly (keyof State)[] = NEWER_FIELDS,
): string {
  const isUsed = (field: keyof State) =>
    notes.some(({ state }) =>
      field in state && JSON.stringify(state[field]) !== JSON.stringify(defaults[field])
    );
  const requires = newerFields.filter(isUsed).sort();
  const version = requires.length ? LAST_VERSIONS[NOTES] : VERSION;
  return JSON.stringify({ format: NOTES, version, requires, notes }, null, 1);
}
