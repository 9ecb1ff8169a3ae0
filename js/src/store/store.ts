/** One audit's state on this page, shared by all of its views. */

import { batch, computed, type Signal, signal } from "@preact/signals";
import type { Anchor, Current, Note, NoteChange, NoteFile, Patch, State } from "@python/types.ts";
import { Comparison } from "../core/comparison.ts";
import type { Study } from "../core/counts/study.ts";
import { changed } from "../core/state/changes.ts";
import { withChange } from "../notes/entries.ts";
import { type Answer, Answers, type Asked, type Question } from "./answers.ts";
import { History } from "./history.ts";
import { type Kernel, messageOf } from "./kernel.ts";

export class Store {
  readonly notes: Signal<NoteFile>;
  readonly answers: Answers;
  readonly error = signal("");
  /** The rate being pointed at, so that every table lights the same cells. */
  readonly pointed = signal<string | null>(null);
  /** What the next note will be pinned to. */
  readonly anchor = signal<Anchor | null>(null);
  /** A note being written outlives the view that it is typed in. */
  readonly draft = signal({ text: "", author: "" });
  readonly shownNote = signal<string | null>(null);
  /** How many views on the page can take a note. With none, nothing offers to pin one. */
  readonly noteViews = signal(0);
  /** Counts this page's own changes, so that views know when to announce. */
  readonly commits = signal(0);

  readonly history = new History();

  readonly #known: Signal<Current>;
  /** Changes that Python has not confirmed. They lie over its state, so a control never jumps. */
  readonly #sent = signal<Patch[]>([]);
  readonly #dragged = signal<Patch | null>(null);

  /** The state as of the last release. */
  readonly settled = computed(() => {
    const known = this.#known.value;
    try {
      const state = this.#sent.value.reduce<State>(
        (before, patch) => changed(this.study, before, patch),
        known.state,
      );
      return new Comparison(this.study, { ...known, state });
    } catch {
      // Python regrouped while a change was on its way; it will refuse that change.
      return new Comparison(this.study, known);
    }
  });

  readonly now = computed(() =>
    this.#dragged.value ? this.settled.value.at(this.#dragged.value) : this.settled.value
  );

  constructor(readonly study: Study, current: Current, notes: NoteFile, readonly kernel?: Kernel) {
    this.#known = signal(current);
    this.notes = signal(notes);
    this.answers = new Answers(kernel);
  }

  get isDragging(): boolean {
    return this.#dragged.value !== null;
  }

  receive(current: Current, notes: NoteFile): void {
    batch(() => {
      if (current.state.group_by.join() !== this.#known.peek().state.group_by.join()) {
        this.#dragged.value = null;
      }
      this.#known.value = current;
      this.notes.value = notes;
    });
  }

  /** Show a change everywhere on the page, without a word to Python. */
  drag(patch: Patch): void {
    this.#dragged.value = patch;
  }

  commit(patch: Patch): void {
    const before = this.settled.peek().state;
    batch(() => {
      this.#apply(patch);
      this.history.record(before, this.settled.peek().state);
    });
  }

  undo(): void {
    const step = this.history.last(this.settled.peek().state);
    if (!step) return;
    this.history.drop(step);
    if ("back" in step) this.#apply(step.back);
    else this.#applyToNotes(step.change).catch((error) => this.error.value = messageOf(error));
  }

  /** End a drag that turned out to be a scroll. */
  abandonDrag(): void {
    this.#dragged.value = null;
  }

  #apply(patch: Patch): void {
    batch(() => {
      this.#dragged.value = null;
      this.error.value = "";
      try {
        const before = this.settled.peek();
        const next = before.at(changed(this.study, before.state, patch));
        next.counts(next.reference);
        next.study.metric(next.state.metric);
        if (this.kernel) this.#send(this.kernel, patch);
        else this.#known.value = next.current;
        this.commits.value++;
        this.answers.forgetFailures();
      } catch (error) {
        this.error.value = messageOf(error);
      }
    });
  }

  move(patch: Patch, released: boolean): void {
    if (released) this.commit(patch);
    else this.drag(patch);
  }

  restore(note: Note): void {
    this.shownNote.value = note.id;
    // Only Python can tell whether a function of that name is still the same function.
    if (this.kernel && note.state.policy.kind === "function") {
      this.history.record(this.settled.peek().state, note.state);
      this.kernel.request("restore", { note: note.id })
        .catch((error) => this.error.value = messageOf(error));
    } else this.commit(note.state);
  }

  async changeNotes(change: NoteChange): Promise<void> {
    const before = this.notes.peek().entries;
    await this.#applyToNotes(change);
    this.history.recordNoteChange(before, change);
  }

  async #applyToNotes(change: NoteChange): Promise<void> {
    const notes = this.notes.peek();
    if (this.kernel) await this.kernel.request("note", { change });
    else this.notes.value = { ...notes, entries: withChange(notes.entries, change) };
  }

  /** Python's answer for the settled state, or undefined while it is on its way. */
  ask<Name extends Question>(question: Name, given: Asked<Name>): Answer<Name> | undefined {
    return this.answers.ask(this.settled.value, question, given);
  }

  #send(kernel: Kernel, patch: Patch): void {
    this.#sent.value = [...this.#sent.peek(), patch];
    kernel.request("set", { patch })
      .catch((error) => this.error.value = messageOf(error))
      .finally(() => this.#sent.value = this.#sent.peek().filter((each) => each !== patch));
  }
}
