/** A student's work on an assignment, which the browser keeps as it changes. */

import { effect, type Signal, signal } from "@preact/signals";
import { ANSWERS, VERSION } from "@python/storage/json_formats.ts";
import type { Choices, State, Task } from "@python/types.ts";
import { VIEWS } from "@python/views.ts";
import type { Store } from "./store.ts";
import { openStore } from "./stored.ts";

export interface Assignment {
  id: string;
  title: string;
  tasks: Task[];
}

export interface Work {
  task: Task;
  options: Signal<Choices>;
  store?: Store;
}

interface Kept {
  name: string;
  tasks: { options: Choices; state?: State }[];
}

export class Homework {
  readonly name: Signal<string>;
  readonly works: Work[];
  readonly hasNoStorage = signal(false);
  readonly #key: string;

  constructor(readonly assignment: Assignment) {
    this.#key = `fairwidgets answers ${assignment.id}`;
    const kept = this.#stored((): Kept | null =>
      JSON.parse(localStorage.getItem(this.#key) ?? "null")
    );
    this.name = signal(kept?.name ?? "");
    this.works = assignment.tasks.map((task, place) => resumed(task, kept?.tasks[place]));
    effect(() => {
      const tasks = this.works.map(({ options, store }) => ({
        options: options.value,
        state: store?.chosen.value.state,
      }));
      const text = JSON.stringify({ name: this.name.value, tasks } satisfies Kept);
      this.#stored(() => localStorage.setItem(this.#key, text));
    });
  }

  /** The places, from 1, of the tasks that have no answer yet. */
  get unanswered(): number[] {
    return this.works.flatMap((work, place) => answerOf(work).trim() ? [] : [place + 1]);
  }

  get file(): string {
    const { id, title } = this.assignment;
    const name = this.name.value.trim();
    const time = new Date().toISOString();
    const tasks = this.works.map(handedIn);
    return JSON.stringify(
      { format: ANSWERS, version: VERSION, assignment: id, title, name, time, tasks },
      null,
      2,
    );
  }

  startAgain(): void {
    this.#stored(() => localStorage.removeItem(this.#key));
    location.reload();
  }

  /** Use the storage, which some browsers refuse by throwing. */
  #stored<T>(use: () => T): T | undefined {
    try {
      return use();
    } catch {
      this.hasNoStorage.value = true;
    }
  }
}

/** A task as the student left it, if the browser has kept that. */
function resumed(task: Task, kept?: Kept["tasks"][number]): Work {
  const options = { ...task.options, ...kept?.options };
  const { audit } = task;
  if (!audit) return { task, options: signal(options) };
  const state = kept?.state ?? audit.current.state;
  return {
    task,
    // The goal is this page's, and not the one kept: the teacher may have changed its hints since.
    options: signal({ ...options, ...task.options }),
    store: openStore({ ...audit, current: { ...audit.current, state } }),
  };
}

export const answerOf = ({ options }: Work): string => String(options.value.answer ?? "");

/** What the file of answers holds for one task. */
function handedIn(work: Work): Choices {
  const { task, options, store } = work;
  const answer = answerOf(work);
  if (task.kind === "Simulator") {
    const { prevalence, separation, cutoffs } = { ...VIEWS.Simulator.defaults, ...options.value };
    return { prevalence, separation, cutoffs, answer };
  }
  if (!store) return { answer };
  const now = store.settled.value;
  const cutoffs = [now.focus, now.reference].map((group) => now.cutoff(group));
  return { cutoffs, prediction: options.value.prediction ?? "", answer };
}
