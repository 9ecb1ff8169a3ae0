/** Python's answers to the questions that the page's counts cannot settle. */

import { type Signal, signal } from "@preact/signals";
import type { StoredAudit } from "@python/types.ts";
import { IGNORED_FIELDS } from "@python/wire/questions.ts";
import { remember } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import { type Arguments, type Kernel, messageOf, type Reply } from "./kernel.ts";

export type Question = StoredAudit["answers"][0]["question"];
export type Asked<Name extends Question> = Omit<Arguments<Name>, "state">;
export type Answer<Name extends Question = Question> = Partial<Reply<Name> & { error: string }>;

const MOST_KEPT = 200;
const NO_KERNEL = { error: "This result needs a running notebook, which this page does not have." };
const NOT_SAVED = {
  error: "This page holds this result only for the settings that its author saved.",
};

export class Answers {
  readonly #kept = new Map<string, Signal<Answer | undefined>>();
  /** A failure is shown, but it is no answer: `forgetFailures` has its question asked again. */
  readonly #failed = new Set<string>();
  /** With no kernel, what is said of a question whose answer did not come with the page. */
  #unanswered = NO_KERNEL;

  constructor(readonly kernel?: Kernel) {}

  /** Undefined while the answer is on its way. */
  ask<Name extends Question>(
    comparison: Comparison,
    question: Name,
    given: Asked<Name>,
  ): Answer<Name> | undefined {
    const key = keyOf(comparison, question, given);
    const { kernel } = this;
    if (!kernel) return (this.#kept.get(key)?.value ?? this.#unanswered) as Answer<Name>;
    const askPython = () => {
      const answer = signal<Answer | undefined>(undefined);
      kernel.request(question, { ...given, state: comparison.state } as Arguments<Name>).then(
        (reply) => answer.value = reply,
        (error) => {
          this.#failed.add(key);
          answer.value = { error: messageOf(error) };
        },
      );
      return answer;
    };
    // Reading the signal's value has the view drawn again when the answer arrives.
    return remember(this.#kept, key, askPython, MOST_KEPT).value as Answer<Name> | undefined;
  }

  /** Keep the answers that came with a page. */
  keep(comparison: Comparison, stored: StoredAudit["answers"]): void {
    this.#unanswered = NOT_SAVED;
    this.take(comparison, stored);
  }

  /** Take answers that came unasked. */
  take(comparison: Comparison, stored: StoredAudit["answers"]): void {
    for (const { state, question, arguments: given, answer } of stored) {
      this.#kept.set(keyOf(comparison.at(state), question, given), signal(answer as Answer));
    }
  }

  forgetFailures(): void {
    const failures = [...this.#failed].map((key) => this.#kept.get(key));
    for (const key of this.#failed) this.#kept.delete(key);
    this.#failed.clear();
    // Whoever shows one is drawn again, and so asks again.
    for (const failure of failures) if (failure) failure.value = undefined;
  }
}

/** All that an answer can depend on, since Python answers with the ignored fields reset. */
function keyOf(comparison: Comparison, question: Question, given: unknown): string {
  // A saved notebook has every object's keys in alphabetical order.
  const inOrder = Object.entries(given as object).sort(([a], [b]) => a < b ? -1 : 1);
  return JSON.stringify([question, inOrder]) + comparison.keyIgnoring(IGNORED_FIELDS[question]);
}
