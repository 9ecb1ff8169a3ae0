/** Python's answers to the questions that the page's counts cannot settle. */

import { type Signal, signal } from "@preact/signals";
import type { StoredAudit } from "@python/types.ts";
import { FOLLOW_CUTOFFS } from "@python/wire/questions.ts";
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
  #unanswered = NO_KERNEL;

  constructor(readonly kernel?: Kernel) {}

  /** Undefined while the answer is on its way. */
  ask<Name extends Question>(
    comparison: Comparison,
    question: Name,
    given: Asked<Name>,
  ): Answer<Name> | undefined {
    const [key, { kernel }] = [keyOf(comparison, question, given), this];
    if (!kernel) return (this.#kept.get(key)?.value ?? this.#unanswered) as Answer<Name>;
    const fetch = () => {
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
    return remember(this.#kept, key, fetch, MOST_KEPT).value as Answer<Name> | undefined;
  }

  /** Keep the answers that came with a page. */
  keep(comparison: Comparison, stored: StoredAudit["answers"]): void {
    this.#unanswered = NOT_SAVED;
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

function keyOf({ scope, shared, overrides }: Comparison, question: Question, given: unknown) {
  const cutoffs = FOLLOW_CUTOFFS.some((name) => name === question) ? [shared, ...overrides] : [];
  return JSON.stringify([question, given, scope, cutoffs]);
}
