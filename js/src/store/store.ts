/** One audit's state on this page, shared by all of its views. */

import { batch, computed, type Signal, signal } from "@preact/signals";
import { POOL_LEFT_OUT } from "@python/notes/entries.ts";
import type {
  Anchor,
  Choices,
  Current,
  Note,
  NoteChange,
  NoteFile,
  Patch,
  State,
} from "@python/types.ts";
import { Comparison } from "../core/comparison.ts";
import type { Study } from "../core/counts/study.ts";
import { find, type Findings } from "../core/results/findings/ranking.ts";
import { asShown, leftOpen } from "../core/results/findings/shown.ts";
import { withPatch } from "../core/state/changes.ts";
import { withChange } from "../notes/entries.ts";
import {
  filtersOnAbsentPool,
  LACKS_POLICY,
  lacksPolicy,
  stateToRestore,
  suitedChoices,
} from "../notes/restoring.ts";
import { type Answer, Answers, type Asked, type Question } from "./answers.ts";
import { amend, type ChoiceHolder, Choosers } from "./choosers.ts";
import { exactFigures } from "./exact.ts";
import { fieldsThatDiffer, History, onlyLooks } from "./history.ts";
import { type Kernel, messageOf } from "./kernel.ts";
import { ReaderNotes } from "./reader_notes.ts";

export class Store {
  readonly notes: Signal<NoteFile>;
  readonly error = signal("");
  /** The rate being pointed at, so that every table lights the same cells. */
  readonly pointed = signal<string | null>(null);
  /** What the next note will be pinned to. */
  readonly anchor = signal<Anchor | null>(null);
  /** A note being written outlives the view that it is typed in. */
  readonly draft = signal({ text: "", author: "" });
  /** The note that was last restored, and what was on screen then. */
  readonly #restored = signal<{ id: string; state: State; choices: string } | null>(null);
  /** Something to know about the state in view, until it changes. */
  readonly caveat = signal("");
  /** Why a notebook that is saved now may hold what this audit withholds. */
  readonly exposure = signal("");
  /** How many views on the page can take a note. With none, nothing offers to pin one. */
  readonly noteViews = signal(0);
  /** Counts this page's own changes, so that views know when to announce. */
  readonly commits = signal(0);

  readonly history = new History();
  readonly choosers = new Choosers();
  readerNotes?: ReaderNotes;
  /** On the course's pages, whose readers have no Python. */
  isForClass = false;

  /** What Python last said. With no kernel, the page changes it itself. */
  readonly #known: Signal<Current>;
  /** Changes that Python has not confirmed. They lie over its state, so a control never jumps. */
  readonly #sent = signal<Patch[]>([]);
  /** The change under the pointer, until it is released. */
  readonly #dragged = signal<Patch | null>(null);

  /** The claims of the last search that had all of Python's. */
  #lastClaims?: Findings["claims"];

  /** A report's sections have one state, and so share a store and its search for findings. */
  readonly #fixed = new WeakMap<State, Store>();

  /** What the user has chosen, as of the last release. Changes and Undo start from this. */
  readonly chosen = computed(() => {
    const known = this.#known.value;
    try {
      const state = this.#sent.value.reduce<State>(
        (before, patch) => withPatch(this.study, before, patch),
        known.state,
      );
      return new Comparison(this.study, { ...known, state });
    } catch {
      // Python regrouped while a change was on its way; it will refuse that change.
      return new Comparison(this.study, known);
    }
  });

  /** As of the last release: a search is too much for each frame of a drag. */
  readonly findings = computed(() => this.#findingsOf(this.chosen.value));

  /** The state as it is shown, as of the last release. */
  readonly settled = computed(() => asShown(this.chosen.value, () => this.#findingsToFollow()));

  /** The same as of this moment of a drag, which so keeps its pair and its metric. */
  readonly now = computed(() =>
    this.#dragged.value ? this.settled.value.at(this.#dragged.value) : this.settled.value
  );

  /** Where the tour is, and whether the views are still as that note left them. */
  readonly tour = computed(() => {
    const restored = this.#restored.value;
    if (!restored) return undefined;
    const now = { ...this.chosen.value.state, ...this.#dragged.value };
    const changes = fieldsThatDiffer(now, restored.state);
    const hasSameChoices = restored.choices === JSON.stringify(this.choosers.made);
    const isShown = hasSameChoices && changes.every(onlyLooks);
    return { id: restored.id, isShown };
  });

  constructor(
    readonly study: Study,
    current: Current,
    notes: NoteFile,
    readonly kernel?: Kernel,
    readonly answers = new Answers(kernel),
  ) {
    this.#known = signal(current);
    this.notes = signal(notes);
  }

  /** A store that stays at one state, for a picture or a section of a report. */
  fixedAt(state: State): Store {
    const current = { ...this.#known.peek(), state };
    const noNotes = { file: null, entries: [], error: "" };
    // It has no kernel, so it can change nothing. It shares the answers, so it can still ask.
    const store = this.#fixed.get(state) ??
      new Store(this.study, current, noNotes, undefined, this.answers);
    this.#fixed.set(state, store);
    return store;
  }

  /** With no kernel, the browser keeps a reader's notes, or else asks before they are lost. */
  keepNotesInBrowser(name = this.study.about.fingerprint): void {
    const kept = new ReaderNotes(name, this.notes.peek().entries);
    this.readerNotes = kept;
    const catchUp = () =>
      this.notes.value = { ...this.notes.peek(), file: null, entries: kept.replayed() };
    catchUp();
    kept.watch(catchUp);
    addEventListener("beforeunload", (event) => {
      if (kept.hasUnsaved || this.draft.peek().text.trim()) event.preventDefault();
    });
  }

  get isDragging(): boolean {
    return this.#dragged.value !== null;
  }

  /** Take what Python now holds. */
  receive(current: Current, notes: NoteFile): void {
    const isRegrouped = current.state.group_by.join() !== this.#known.peek().state.group_by.join();
    batch(() => {
      // A drag may name a group that is no longer there.
      if (isRegrouped) this.#dragged.value = null;
      this.#known.value = current;
      this.notes.value = notes;
    });
  }

  /** Show a change everywhere on the page, without a word to Python. */
  drag(patch: Patch): void {
    this.#dragged.value = patch;
  }

  undo(): void {
    const step = this.history.last(this.chosen.peek().state);
    if (!step) return;
    this.history.drop(step);
    if ("change" in step) {
      this.#applyToNotes(step.change).catch((error) => this.error.value = messageOf(error));
    } else {
      batch(() => {
        this.#apply(step.back);
        step.undoChoices?.();
      });
    }
  }

  /** End a drag that turned out to be a scroll. */
  abandonDrag(): void {
    this.#dragged.value = null;
  }

  /** Make a change, or show why it cannot be made. It is not recorded for undoing. */
  #apply(patch: Patch): void {
    batch(() => {
      this.#dragged.value = null;
      this.error.value = "";
      this.caveat.value = "";
      try {
        const before = this.chosen.peek();
        const next = before.at(withPatch(this.study, before.state, patch));
        // These throw if the page could not draw the new state, before anything has changed.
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

  /** For a control that reports each step of a drag, and then its release. */
  move(patch: Patch, released: boolean): void {
    if (released) this.commit(patch);
    else this.drag(patch);
  }

  /** Set the state, and with it any choices of the views, as one step to undo. */
  commit(patch: Patch, choices?: Choices): void {
    this.#step(patch, () => choices && this.choosers.choose(suitedChoices(this.study, choices)));
  }

  /** As `commit`, for a few choices of one view. All other choices stay as they are. */
  commitFrom(holder: ChoiceHolder, patch: Patch, changes: Choices): void {
    this.#step(patch, () => amend(holder, changes));
  }

  /** `choose` makes the step's choices, and returns the way back from them. */
  #step(patch: Patch, choose: () => (() => void) | undefined): void {
    const before = this.chosen.peek().state;
    batch(() => {
      this.#apply(patch);
      if (this.error.peek()) return;
      const undoChoices = choose();
      this.history.record(before, this.chosen.peek().state, undoChoices);
    });
  }

  /** Go to the state that a note was written at. */
  async restore(note: Note): Promise<void> {
    const before = this.chosen.peek();
    let state = stateToRestore(this.study, note);
    try {
      // Only Python can tell whether a function of that name is still the same function.
      if (this.kernel && state.policy.kind === "function") {
        await this.kernel.request("restore", { note: note.id });
        state = this.#followingAgain(state, note);
        this.history.record(before.state, state);
      } else {
        const isLacking = lacksPolicy(before, note);
        if (isLacking) state.policy = this.study.about.defaults.policy;
        state = this.#followingAgain(state, note);
        this.commit(state, note.choices);
        if (isLacking) this.caveat.value = LACKS_POLICY;
      }
      if (filtersOnAbsentPool(this.study, note)) this.caveat.value = POOL_LEFT_OUT;
    } catch (error) {
      this.error.value = messageOf(error);
    }
    this.#restored.value = { id: note.id, state, choices: JSON.stringify(this.choosers.made) };
  }

  /**
   * A note's state, with what its author had not chosen left open again.
   *
   * If the findings now lead elsewhere it stays chosen, so that the note shows what its author saw.
   */
  #followingAgain(written: State, { unchosen = [] }: Note): State {
    const asWritten = this.chosen.peek().at(written);
    const open = asWritten.at(leftOpen(asWritten, unchosen));
    const shown = asShown(open, () => this.#findingsOf(open));
    const isSame = shown.focus === asWritten.focus && shown.state.metric === written.metric;
    return isSame ? open.state : written;
  }

  /** While Python's claims are on their way, the pair stays, and does not jump there and back. */
  #findingsToFollow(): Findings {
    const found = this.findings.value;
    if (!found.isAwaited) this.#lastClaims = found.claims;
    return { ...found, claims: this.#lastClaims ?? found.claims };
  }

  #findingsOf(comparison: Comparison): Findings {
    return find(comparison, exactFigures(comparison, this.answers));
  }

  async changeNotes(change: NoteChange): Promise<void> {
    const before = this.notes.peek().entries;
    await this.#applyToNotes(change);
    this.history.recordNoteChange(before, change);
  }

  async #applyToNotes(change: NoteChange): Promise<void> {
    if (this.kernel) return void await this.kernel.request("note", { change });
    const notes = this.notes.peek();
    const entries = withChange(notes.entries, change);
    this.notes.value = { ...notes, entries: this.readerNotes?.attributed(entries) ?? entries };
    this.readerNotes?.keep(change);
  }

  /** Python's answer for the settled state, or undefined while it is on its way. */
  ask<Name extends Question>(question: Name, given: Asked<Name>): Answer<Name> | undefined {
    return this.answers.ask(this.chosen.value, question, given);
  }

  /** The patch is shown until Python replies. A refusal so undoes it. */
  #send(kernel: Kernel, patch: Patch): void {
    this.#sent.value = [...this.#sent.peek(), patch];
    kernel.request("set", { patch })
      .catch((error) => this.error.value = messageOf(error))
      .finally(() => this.#sent.value = this.#sent.peek().filter((each) => each !== patch));
  }
}
