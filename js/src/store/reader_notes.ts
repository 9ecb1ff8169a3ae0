/** With no kernel, a reader's changes to the notes are kept in the browser's storage. */

import { signal } from "@preact/signals";
import type { Note, NoteChange } from "@python/types.ts";
import { withChange } from "../notes/entries.ts";

export class ReaderNotes {
  /** Whether the browser keeps nothing, as in some private windows and sandboxes. */
  readonly hasNoStorage = signal(false);
  /** Whether leaving the page would lose a change. */
  hasUnsaved = false;
  readonly #key: string;

  constructor(name: string) {
    this.#key = `fairwidgets notes ${name} ${location.pathname}`;
  }

  /** The author's notes, as this reader left them. */
  replayed(notes: Note[]): Note[] {
    try {
      return this.#changes().reduce(withChange, notes);
    } catch {
      this.hasNoStorage.value = true;
      return notes;
    }
  }

  /** Changes, and not whole lists, so that two tabs lose nothing of each other's. */
  keep(change: NoteChange): void {
    try {
      localStorage.setItem(this.#key, JSON.stringify([...this.#changes(), change]));
    } catch {
      this.hasNoStorage.value = true;
      this.hasUnsaved = true;
    }
  }

  #changes(): NoteChange[] {
    return JSON.parse(localStorage.getItem(this.#key) ?? "[]");
  }
}
