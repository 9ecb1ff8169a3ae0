/** One audit's state on this page, shared by all of its views. */

import { batch, computed, type Signal, signal } from "@preact/signals";
import { Comparison } from "../core/comparison.ts";
import { changed } from "../notes/entries.ts";
import { remember } from "../core/arrays.ts";
import type { Study } from "../core/counts/study.ts";
import type {
  Anchor,
  Answer,
  Json,
  Moment,
  Note,
  NoteChange,
  NoteFile,
  Patch,
  State,
} from "../core/wire.ts";

/** Python, where there is one. A request rejects with the reason if Python refuses it. */
export interface Kernel {
  request(message: Json): Promise<Json>;
}

export class Store {
  readonly notes: Signal<NoteFile>;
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

  readonly #known: Signal<Moment>;
  /** Changes that Python has not confirmed. They lie over its state, so a control never jumps. */
  readonly #sent = signal<Patch[]>([]);
  readonly #dragged = signal<Patch | null>(null);
  readonly #answers = new Map<string, Signal<Answer | undefined>>();

  /** The state as of the last release. */
  readonly settled = computed(() => {
    const known = this.#known.value;
    const state: State = Object.assign({}, known.state, ...this.#sent.value);
    try {
      return new Comparison(this.study, { ...known, state });
    } catch {
      // Python regrouped while a change was on its way; it will refuse that change.
      return new Comparison(this.study, known);
    }
  });

  readonly now = computed(() =>
    this.#dragged.value ? this.settled.value.at(this.#dragged.value) : this.settled.value
  );

  constructor(readonly study: Study, moment: Moment, notes: NoteFile, readonly kernel?: Kernel) {
    this.#known = signal(moment);
    this.notes = signal(notes);
  }

  get isDragging(): boolean {
    return this.#dragged.value !== null;
  }

  receive(moment: Moment, notes: NoteFile): void {
    batch(() => {
      if (moment.state.group_by.join() !== this.#known.peek().state.group_by.join()) {
        this.#dragged.value = null;
      }
      this.#known.value = moment;
      this.notes.value = notes;
    });
  }

  /** Show a change everywhere on the page, without a word to Python. */
  drag(patch: Patch): void {
    this.#dragged.value = patch;
  }

  commit(patch: Patch): void {
    batch(() => {
      this.#dragged.value = null;
      this.error.value = "";
      try {
        const next = this.settled.peek().at(patch);
        next.counts(next.reference);
        next.study.metric(next.state.metric);
        if (this.kernel) this.#send(this.kernel, patch);
        else this.#known.value = next.moment;
        this.commits.value++;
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
      this.kernel.request({ type: "restore", note: note.id })
        .catch((error) => this.error.value = messageOf(error));
    } else this.commit(note.state);
  }

  async changeNotes(change: NoteChange): Promise<void> {
    const notes = this.notes.peek();
    if (this.kernel) await this.kernel.request({ type: "note", change });
    else this.notes.value = { ...notes, entries: changed(notes.entries, change) };
  }

  /** Python's answer for the settled state, or undefined while it is on its way. */
  ask(question: string, args: Json = {}): Answer | undefined {
    const { state } = this.settled.value;
    return this.#answer(question, args, (answer) => {
      const missing = "This needs Python. A page keeps it only for the state it was saved in.";
      if (!this.kernel) return answer.value = { error: missing };
      this.kernel.request({ type: "ask", question, args, state }).then(
        (reply) => answer.value = reply,
        (error) => answer.value = { error: messageOf(error) },
      );
    }).value;
  }

  /** Keep an answer that came with the page. */
  keep(question: string, args: Json, given: Answer): void {
    this.#answer(question, args, (answer) => answer.value = given);
  }

  #answer(question: string, args: Json, fetch: (answer: Signal<Answer | undefined>) => unknown) {
    const { scope, shared, overrides } = this.settled.peek();
    const cutoffs = question === "adjusted" ? [shared, ...overrides] : [];
    return remember(this.#answers, JSON.stringify([question, args, scope, cutoffs]), () => {
      const answer = signal<Answer | undefined>(undefined);
      fetch(answer);
      return answer;
    }, this.kernel ? 200 : Infinity);
  }

  #send(kernel: Kernel, patch: Patch): void {
    this.#sent.value = [...this.#sent.peek(), patch];
    kernel.request({ type: "set", patch })
      .catch((error) => this.error.value = messageOf(error))
      .finally(() => this.#sent.value = this.#sent.peek().filter((each) => each !== patch));
  }
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);
