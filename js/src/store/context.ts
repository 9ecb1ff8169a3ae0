/** What a view can reach: its audit's store, its own options, and the theme. */

import type { Signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { type Auc, aucOf } from "../core/stats/auc.ts";
import type { Comparison } from "../core/comparison.ts";
import { found, type Group } from "../core/counts/study.ts";
import type { ChartKit, Json } from "../core/wire.ts";
import type { Store } from "./store.ts";

export interface Surroundings {
  kit: ChartKit;
  store?: Store;
  /** The view's own choices. Those that Python also has are saved to it on release. */
  options: Signal<Json>;
  saveOption(name: string, value: unknown): void;
  isDark: Signal<boolean>;
}

export const Context = createContext<Surroundings | undefined>(undefined);

export const useSurroundings = (): Surroundings => found(useContext(Context), "surroundings");
export const useStore = (): Store => found(useSurroundings().store, "counts");
export const useNow = (): Comparison => useStore().now.value;

export function useOption<T>(name: string, fallback: T) {
  const { options, saveOption } = useSurroundings();
  const set = (value: T, released = true) => {
    options.value = { ...options.peek(), [name]: value };
    if (released) saveOption(name, value);
  };
  return [(options.value[name] ?? fallback) as T, set] as const;
}

export interface Style {
  color: string;
  shape: string;
  dash: number[];
}

/** A group's colour, shape and dash. They cycle at different lengths, so repeats are far apart. */
export function useStyles(): (rank: number) => Style {
  const { kit: { look }, isDark } = useSurroundings();
  const colors = isDark.value ? look.dark : look.light;
  return (rank) => ({
    color: colors[rank % colors.length],
    shape: look.shapes[rank % look.shapes.length],
    dash: look.dashes[rank % look.dashes.length],
  });
}

/** Exact AUCs from Python where the stops cannot give them; until then, bounded estimates. */
export function useAuc(): (group: Group) => Auc {
  const store = useStore();
  const comparison = store.now.value;
  return (group) => {
    const row = comparison.scale.complete
      ? undefined
      : store.ask("auc")?.rows?.[comparison.groups.indexOf(group)];
    if (!row) return aucOf(comparison.pool(group));
    const [value, variance, error] = [row.value, row.variance, row.error].map((x) =>
      Number(x ?? NaN)
    );
    return { value, variance, error };
  };
}
