/**
 * Jupyter can save every widget's state in the notebook, also that of widgets which no output shows.
 * So an audit that was run again with a minimum size would leave its earlier counts in the file.
 */

import type { AnyModel } from "@anywidget/types";
import type { About } from "@python/types.ts";
import { remember } from "../core/arrays.ts";
import { isColab } from "./colab.ts";

type Values = Record<string, unknown>;

/** Jupyter's own model, behind anywidget's proxy. `set_state` tells Python nothing. */
interface JupyterModel {
  comm_live?: boolean;
  get(name: string): unknown;
  set_state(values: Values): void;
}

interface Manager {
  get_model(id: string): Promise<JupyterModel>;
  get_state?(): Promise<{ state: Record<string, { state: Values }> }>;
}

const IS_SHOWN = "Another audit in this notebook withholds less than this one. Clear its output " +
  "before you save the notebook for others. If this message stays, restart the kernel too.";
const NEEDS_RESTART = "An earlier audit withheld less than this one, and its counts may be saved " +
  "with this notebook. Restart the kernel, and run the cells again, before you save it for others.";
const OF_AUDIT = ["about", "counts", "counts_layout", "current", "notes", "code", "answers"];

/** By link: what its models held, for when one of its views is displayed again. */
const putAside = new Map<string, Map<JupyterModel, Values>>();

const idOf = (key: string) => key.replace("anywidget:", "");
const managerOf = (link: AnyModel) => link.widget_manager as unknown as Manager | undefined;

/** False for a widget that was restored from a saved notebook, or embedded in a page. */
export async function hasKernel(link: AnyModel, key: string): Promise<boolean> {
  try {
    return (await managerOf(link)?.get_model(idOf(key)))?.comm_live !== false;
  } catch {
    return true; // A host with a manager of its own.
  }
}

/** Empty the audits with a lower minimum that no output shows. Returns the risk that is left. */
export async function putAway(
  link: AnyModel,
  least: number,
  isShown: (key: string) => boolean,
): Promise<string> {
  const manager = managerOf(link);
  if (!manager?.get_state || isColab()) return link.get("follows_laxer") ? NEEDS_RESTART : "";
  const models = Object.entries((await manager.get_state()).state);
  const laxer = models.filter(([, { state }]) =>
    state.counts_layout && ((state.about as Partial<About>).min_group_size ?? 0) < least
  ).map(([id]) => `anywidget:${id}`);
  for (const [id, { state }] of models) {
    const key = laxer.find((each) => idOf(each) === id || each === state._link);
    if (!key) continue;
    const model = await manager.get_model(id);
    if (isShown(key)) continue;
    // Only a form's link has code, and Jupyter cannot save a value that is put back as undefined.
    const ofAudit = OF_AUDIT.filter((name) => name in state);
    const names = state._link ? ["_choices", ...state._options as string[]] : ofAudit;
    const kept = remember(putAside, key, () => new Map());
    remember(kept, model, () => Object.fromEntries(names.map((name) => [name, model.get(name)])));
    model.set_state(Object.fromEntries(names.map((name) => [name, null])));
  }
  return laxer.some(isShown) ? IS_SHOWN : "";
}

/** What Python has sent since is newer, and stays. */
export function takeOut(key: string): void {
  for (const [model, values] of putAside.get(key) ?? []) {
    model.set_state(
      Object.fromEntries(Object.entries(values).filter(([name]) => model.get(name) === null)),
    );
  }
  putAside.delete(key);
}
