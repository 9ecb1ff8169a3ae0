/** The views on this page that make choices of their own, which a note keeps beside the state. */

import { type Signal, signal } from "@preact/signals";
import { TRANSIENT_PREFIX } from "@python/notes/choices.ts";
import type { Choices } from "@python/types.ts";
import { VIEWS } from "@python/views.ts";

/** Where one view, or one Explorer, keeps its choices. */
export interface ChoiceHolder {
  options: Signal<Choices>;
  saveOptions(changes: Choices): void;
}

export interface Chooser extends ChoiceHolder {
  /** The view that it shows now. */
  view(): string;
  /** An Explorer holds the options of all its views. */
  isExplorer: boolean;
}

/** The choices that are an option of some view's class. Others, such as folds, are the page's. */
const DECLARED = new Set(Object.values(VIEWS).flatMap(({ defaults }) => Object.keys(defaults)));

const defaultsOf = (view: string): Choices => VIEWS[view as keyof typeof VIEWS]?.defaults ?? {};
const only = (choices: Choices, keeps: (name: string) => boolean): Choices =>
  Object.fromEntries(Object.entries(choices).filter(([name]) => keeps(name)));

export class Choosers {
  /** The one that was last used comes last, and prevails. */
  readonly #open = signal<Chooser[]>([]);

  use(chooser: Chooser): void {
    if (this.#open.peek().at(-1) === chooser) return;
    this.#open.value = [...this.#open.peek().filter((each) => each !== chooser), chooser];
  }

  remove(chooser: Chooser): void {
    this.#open.value = this.#open.peek().filter((each) => each !== chooser);
  }

  /** What the open views have chosen, as a note keeps it. */
  get made(): Choices {
    const made: Choices = {};
    for (const { view, options } of this.#open.value) {
      Object.assign(made, defaultsOf(view()), options.value);
    }
    return only(made, (name) => !name.startsWith(TRANSIENT_PREFIX));
  }

  get views(): string[] {
    return this.#open.value.map(({ view }) => view());
  }

  /** The view of results that was used last, if it stands alone and not in an Explorer. */
  get loneView(): string | undefined {
    const showsResults = ({ view }: Chooser) =>
      VIEWS[view() as keyof typeof VIEWS].kind === "result";
    const last = this.#open.value.findLast(showsResults);
    return last?.isExplorer ? undefined : last?.view();
  }

  /** Hand a note's choices to every view. Returns the way back, if anything changed. */
  choose(choices: Choices): (() => void) | undefined {
    const before = this.#open.peek().map((chooser) => ({ chooser, old: chooser.options.peek() }));
    for (const { chooser } of before) replace(chooser, afterTaking(chooser, choices));
    if (before.every(({ chooser, old }) => sameChoices(chooser.options.peek(), old))) return;
    return () => {
      for (const { chooser, old } of before) replace(chooser, old);
    };
  }
}

/** Change some of one holder's choices, and leave its others. Returns the way back. */
export function amend(holder: ChoiceHolder, changes: Choices): () => void {
  const before = holder.options.peek();
  const back = Object.fromEntries(Object.keys(changes).map((name) => [name, before[name]]));
  const set = (some: Choices) => {
    const all = { ...holder.options.peek(), ...some };
    replace(holder, only(all, (name) => all[name] !== undefined));
  };
  set(changes);
  return () => set(back);
}

/** A view's choices once it has taken a note's. */
function afterTaking({ view, isExplorer, options }: Chooser, ofNote: Choices): Choices {
  const held = options.peek();
  const isNeverInNotes = (name: string) => name.startsWith(TRANSIENT_PREFIX);
  if (isExplorer) return { ...only(held, isNeverInNotes), ...ofNote };
  // A lone view keeps each option that the note does not name, and takes none of another view's.
  const defaults = defaultsOf(view());
  const isOwn = (name: string) => name in defaults;
  const taken = only(ofNote, (name) => isOwn(name) || !DECLARED.has(name));
  return { ...only(held, (name) => isNeverInNotes(name) || isOwn(name)), ...taken };
}

const sameChoices = (a: Choices, b: Choices): boolean =>
  Object.keys({ ...a, ...b }).every((name) => JSON.stringify(a[name]) === JSON.stringify(b[name]));

function replace({ options, saveOptions }: ChoiceHolder, choices: Choices): void {
  // Saving an undefined value takes that choice away in Python too.
  const gone = Object.keys(options.peek()).map((name) => [name, undefined]);
  options.value = choices;
  saveOptions({ ...Object.fromEntries(gone), ...choices });
}
