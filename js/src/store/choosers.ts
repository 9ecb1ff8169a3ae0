/** The views on this page that make choices of their own, which a note keeps beside the state. */

import { type Signal, signal } from "@preact/signals";
import { TRANSIENT_PREFIX } from "@python/notes/choices.ts";
import type { Choices } from "@python/types.ts";
import { VIEWS } from "@python/views.ts";

export interface Chooser {
  /** The view that it shows now. */
  view(): string;
  /** An Explorer holds the options of all its views. */
  isExplorer: boolean;
  options: Signal<Choices>;
  saveOptions(changes: Choices): void;
}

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

  get made(): Choices {
    const each = this.#open.value.map(({ view, options }) => ({
      ...defaultsOf(view()),
      ...options.value,
    }));
    return only(Object.assign({}, ...each), (name) => !name.startsWith(TRANSIENT_PREFIX));
  }

  get views(): string[] {
    return this.#open.value.map(({ view }) => view());
  }

  /** Hand a note's choices to every view. Returns the way back, if anything changed. */
  choose(choices: Choices): (() => void) | undefined {
    const before = this.#open.peek().map((chooser) => [chooser, chooser.options.peek()] as const);
    for (const [chooser, options] of before) {
      const own = defaultsOf(chooser.view());
      const stays = (name: string) =>
        name.startsWith(TRANSIENT_PREFIX) || (!chooser.isExplorer && name in own);
      const isTaken = (name: string) => chooser.isExplorer || name in own || !DECLARED.has(name);
      replace(chooser, { ...only(options, stays), ...only(choices, isTaken) });
    }
    const isSame = before.every(([{ options }, old]) => sameChoices(options.peek(), old));
    return isSame ? undefined : () => before.forEach(([chooser, old]) => replace(chooser, old));
  }
}

const sameChoices = (a: Choices, b: Choices): boolean =>
  Object.keys({ ...a, ...b }).every((name) => JSON.stringify(a[name]) === JSON.stringify(b[name]));

function replace({ options, saveOptions }: Chooser, choices: Choices): void {
  const gone = Object.keys(options.peek()).map((name) => [name, undefined]);
  options.value = choices;
  saveOptions({ ...Object.fromEntries(gone), ...choices });
}
