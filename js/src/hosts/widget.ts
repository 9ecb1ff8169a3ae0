/** A view in a notebook: its anywidget model, and the link that it shares with its audit's others. */

import type { AnyModel, RenderProps } from "@anywidget/types";
import { signal } from "@preact/signals";
import { remember } from "../core/arrays.ts";
import { Connection } from "./connection.ts";
import { hasKernel, putAway, takeOut } from "./saved_state.ts";
import type { Choices } from "@python/types.ts";
import { mount } from "./mount.tsx";

/** By audit. */
const connections = new Map<string, Connection>();

const LEFT_OUT = "This view was not saved with the notebook, since a later audit withholds more. " +
  "Run its cell again.";

export async function mountView(props: RenderProps, link: AnyModel): Promise<void> {
  const { model, el, signal: closed } = props;
  const key: string = model.get("_link");
  const isLive = await hasKernel(link, key);
  if (closed.aborted) return;
  takeOut(key);
  if (link.get("about") === null) return void el.append(LEFT_OUT);
  const audit: string = link.get("audit_id");
  const connection: Connection | undefined = link.get("about") &&
    remember(connections, audit, () => new Connection(link, isLive));
  connection?.attach(link, key, closed);
  const unmount = mount(el, model.get("_component"), {
    store: connection?.store,
    ...optionsOf(model),
  });
  guardSavedState();
  closed.addEventListener("abort", () => {
    unmount();
    if (!connection?.links.size) connections.delete(audit);
    guardSavedState();
  });
}

function optionsOf(model: AnyModel) {
  const names: string[] = model.get("_options");
  const read = (): Choices => ({
    ...model.get("_choices"),
    ...Object.fromEntries(names.map((name) => [name, model.get(name)])),
  });
  const options = signal(read());
  let isSaving = false;
  for (const name of [...names, "_choices"]) {
    model.on(`change:${name}`, () => isSaving || (options.value = read()));
  }
  const saveOptions = (changes: Choices) => {
    const all = Object.entries({ ...read(), ...changes }).filter(([, value]) =>
      value !== undefined
    );
    isSaving = true;
    for (const name of names) if (changes[name] !== undefined) model.set(name, changes[name]);
    model.set("_choices", Object.fromEntries(all.filter(([name]) => !names.includes(name))));
    isSaving = false;
    model.save_changes();
  };
  return { options, saveOptions };
}

/** For each audit on the page that has a minimum size, keep laxer ones out of the saved notebook. */
function guardSavedState(): void {
  const shown = (key: string) =>
    [...connections.values()].some(({ links }) => [...links.values()].includes(key));
  for (const { store, links } of connections.values()) {
    const least = store.study.about.min_group_size;
    const [link] = links.keys();
    if (!least || !link || !store.kernel) continue;
    putAway(link, least, shown).then((risk) => store.exposure.value = risk);
  }
}
