/** A student's work on an assignment, which the browser keeps as it changes. */

import { batch, effect, type Signal, signal } from "@preact/signals";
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
  readonly name = signal("");
  readonly works: Work[];
  readonly hasNoStorage = signal(false);
  readonly #key: string;
  /** This tab's work as of its last change, against which the next one is found. */
  #before: Kept;

  constructor(readonly assignment: Assignment) {
    this.#key = `fairwidgets answers ${assignment.id}`;
    this.works = assignment.tasks.map((task) => ({
      task,
      options: signal(task.options),
      store: task.audit ? openStore(task.audit) : undefined,
    }));
    this.#before = this.#now();
    this.#catchUp();
    effect(() => this.#keep(this.#now()));
    addEventListener("storage", ({ key, newValue }) => {
      if (key !== this.#key) return;
      // Work that was erased in another tab must not stay on show in this one.
      if (newValue === null) location.reload();
      else this.#catchUp();
    });
    // A tab that the browser had put to sleep has heard nothing.
    document.addEventListener("visibilitychange", () => this.#catchUp());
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

  #now(): Kept {
    const tasks = this.works.map(({ options, store }) => ({
      options: options.value,
      state: store?.chosen.value.state,
    }));
    return { name: this.name.value, tasks };
  }

  #read(): Kept | undefined {
    return this.#stored(() => JSON.parse(localStorage.getItem(this.#key) ?? "null")) ?? undefined;
  }

  /** Write only what this tab has changed, so that another tab's work stays. */
  #keep(now: Kept): void {
    const before = this.#before;
    if (JSON.stringify(now) === JSON.stringify(before)) return;
    this.#before = now;
    const kept = this.#read() ?? before;
    const tasks = now.tasks.map(({ options, state }, place) => ({
      options: withChanges(kept.tasks[place].options, before.tasks[place].options, options),
      state: state && withChanges(kept.tasks[place].state, before.tasks[place].state, state),
    }));
    const name = now.name === before.name ? kept.name : now.name;
    const text = JSON.stringify({ name, tasks } satisfies Kept);
    this.#stored(() => localStorage.setItem(this.#key, text));
  }

  /** Show what the browser has kept, from an earlier visit or from another tab. */
  #catchUp(): void {
    const kept = this.#read();
    // Once a write has failed, what is kept is older than what is on the page.
    if (!kept || this.hasNoStorage.peek()) return;
    batch(() => {
      this.name.value = kept.name;
      this.works.forEach((work, place) => resume(work, kept.tasks[place]));
      this.#before = this.#now();
    });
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

/** What was `kept`, with each field that differs between `before` and `now`. */
function withChanges<T extends object>(kept: T | undefined, before: T | undefined, now: T): T {
  const changes = Object.entries(now).filter(([name, value]) =>
    JSON.stringify(value) !== JSON.stringify(before?.[name as keyof T])
  );
  return { ...now, ...kept, ...Object.fromEntries(changes) };
}

/** Bring a task to where the student left it. */
function resume({ task, options, store }: Work, kept: Kept["tasks"][number]): void {
  // The goal is this page's, and not the one kept: the teacher may have changed its hints since.
  const fixed = store ? task.options : {};
  options.value = { ...task.options, ...kept.options, ...fixed };
  if (!store || !kept.state) return;
  const { current } = store.chosen.peek();
  store.receive({ ...current, state: { ...current.state, ...kept.state } }, store.notes.peek());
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
