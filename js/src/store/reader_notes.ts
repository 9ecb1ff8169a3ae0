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

  constructor(name: string, readonly ofAuthor: Note[]) {
    this.#key = `fairwidgets notes ${name} ${location.pathname}`;
  }

  /** The author's notes, as this reader left them. */
  replayed(): Note[] {
    try {
      return this.attributed(this.#changes().reduce(withChange, this.ofAuthor));
    } catch {
      this.hasNoStorage.value = true;
      return this.ofAuthor;
    }
  }

  /** The notes, with no reader's words under the author's name. */
  attributed(notes: Note[]): Note[] {
    return notes.map((note) => {
      const original = this.ofAuthor.find(({ id }) => id === note.id);
      if (!original) return note;
      const reworder = `A reader, rewording ${original.author ?? "the author"}`;
      return { ...note, author: note.text === original.text ? original.author : reworder };
    });
  }

  /** Call back whenever another tab may have changed the notes. */
  watch(changed: () => void): void {
    // Changes that could not be kept are on this page alone, and a replay would lose them.
    const tell = () => this.hasNoStorage.peek() || changed();
    addEventListener("storage", ({ key }) => key === this.#key && tell());
    // A tab that the browser had put to sleep has heard nothing.
    document.addEventListener("visibilitychange", tell);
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
