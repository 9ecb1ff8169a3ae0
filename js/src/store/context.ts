/** What a view can reach: its audit's store, its own options, and the theme. */

import { type Signal, signal } from "@preact/signals";
import type { Choices, ViewOptions } from "@python/types.ts";
import { VIEWS } from "@python/views.ts";
import { type ComponentType, createContext } from "preact";
import { useContext } from "preact/hooks";
import { styleOf, type Theme } from "../charts/palette.ts";
import { remember } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import { found } from "../core/counts/study.ts";
import type { Exact } from "../core/results/exact.ts";
import { exactFigures } from "./exact.ts";
import type { Store } from "./store.ts";

export interface Surroundings {
  store?: Store;
  /** The view's own choices. Those that Python also has are saved to it on release. */
  options: Signal<Choices>;
  /** An undefined value takes a choice away. */
  saveOptions(changes: Choices): void;
  /** What `useLastingState` holds, by name. */
  lasting: Map<string, Signal<unknown>>;
  theme: Signal<Theme>;
  /** For a view that shows another. To import them all instead would make a circle of imports. */
  componentOf(view: string): ComponentType;
  /** Whether a change of tab shows another view here. */
  isExplorer: boolean;
  /** Set in a static view, which has no controls: a section of a report, or a picture. */
  staticUse?: "section" | "picture";
}

export const Context = createContext<Surroundings | undefined>(undefined);

export const useSurroundings = (): Surroundings => found(useContext(Context), "surroundings");
export const useStore = (): Store => found(useSurroundings().store, "counts");
/** The comparison as of this moment of a drag. */
export const useComparison = (): Comparison => useStore().now.value;

/** A view's options as its Python class declares them, and the way to set one. */
export function useOptions<View extends keyof ViewOptions>(view: View) {
  const { options } = useSurroundings();
  const set = useOptionSetter();
  const setOption = <Name extends keyof ViewOptions[View] & string>(
    name: Name,
    value: ViewOptions[View][Name],
    released = true,
  ) => set(name, value, released);
  return [{ ...VIEWS[view].defaults, ...options.value } as ViewOptions[View], setOption] as const;
}

/** A choice that only the page has. Notes keep it, unless its name starts with "_". */
export function usePageOption<T>(name: string, fallback: T) {
  const { options } = useSurroundings();
  const set = useOptionSetter();
  const choose = (value: T, released = true) => set(name, value, released);
  return [(options.value[name] ?? fallback) as T, choose] as const;
}

/** As `useState`, but it outlasts a time off the page. Neither Python nor a note is told of it. */
export function useLastingState<T>(name: string, initial: T) {
  const { lasting } = useSurroundings();
  const held = remember(lasting, name, () => signal(initial)) as Signal<T>;
  const set = (value: T): void => {
    held.value = value;
  };
  return [held.value, set] as const;
}

function useOptionSetter() {
  const { options, saveOptions } = useSurroundings();
  return (name: string, value: unknown, released: boolean) => {
    options.value = { ...options.peek(), [name]: value };
    if (released) saveOptions({ [name]: value });
  };
}

/** A group's colour, shape and dash in the present theme, by its rank. */
export function useStyles() {
  const theme = useSurroundings().theme.value;
  return (rank: number) => styleOf(rank, theme);
}

/** As of the last release, so that no drag asks anything of Python. */
export function useExact(): Exact {
  const store = useStore();
  return exactFigures(store.settled.value, store.answers);
}
