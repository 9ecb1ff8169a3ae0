/** The way back from each change made on this page. */

import { signal } from "@preact/signals";
import { PER_GROUPING } from "@python/core/state/fields.ts";
import type { Note, NoteChange, Patch, State } from "@python/types.ts";

const MOST_STEPS = 100;

type Field = keyof State;

/** Looking elsewhere discards nothing, so it is no step. */
export const onlyLooks = (field: Field): boolean => field === "tab" || field === "selection";

export const fieldsThatDiffer = (a: State, b: State): Field[] =>
  (Object.keys(a) as Field[]).filter((field) =>
    JSON.stringify(a[field]) !== JSON.stringify(b[field])
  );

type Step =
  /** Only the fields that changed, so that going back leaves whatever Python has set since. */
  | { back: Patch; grouping: string; undoChoices?(): void }
  | { change: NoteChange };

export class History {
  readonly #steps = signal<Step[]>([]);

  record(before: State, after: State, undoChoices?: () => void): void {
    const changes = fieldsThatDiffer(before, after);
    if (!undoChoices && changes.every(onlyLooks)) return;
    // Regrouping resets the fields that name groups, so the way back must set them all again.
    if (changes.includes("group_by")) changes.push(...PER_GROUPING);
    const back = Object.fromEntries(changes.map((field) => [field, before[field]]));
    this.#add({ back, grouping: String(after.group_by), undoChoices });
  }

  /** Adding a note discards nothing, and taking it back would. */
  recordNoteChange(before: Note[], change: NoteChange): void {
    if (change.op === "add") return;
    const index = before.findIndex(({ id }) => id === change.id);
    if (index < 0) return;
    const { id, text } = before[index];
    const opposites: Record<typeof change.op, NoteChange> = {
      delete: { op: "add", note: before[index], index },
      edit: { op: "edit", id, text },
      move: { op: "move", id, index },
    };
    this.#add({ change: opposites[change.op] });
  }

  /** What an undo would do. A step's labels mean nothing once Python has regrouped. */
  last(now: State): Step | undefined {
    return this.#steps.value.findLast((step) =>
      "change" in step || step.grouping === String(now.group_by)
    );
  }

  drop(step: Step): void {
    this.#steps.value = this.#steps.peek().filter((each) => each !== step);
  }

  #add(step: Step): void {
    this.#steps.value = [...this.#steps.peek(), step].slice(-MOST_STEPS);
  }
}
