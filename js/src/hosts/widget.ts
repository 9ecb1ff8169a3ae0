/** A view in a notebook: its anywidget model, and the link that it shares with its audit's others. */

import type { AnyModel, RenderProps } from "@anywidget/types";
import { signal } from "@preact/signals";
import { remember } from "../core/arrays.ts";
import { unpacked } from "../wire/counts.ts";
import { hasKernel, putAway, takeOut } from "./saved_state.ts";
import type { Choices } from "@python/types.ts";
import { Messenger, type Response } from "../store/kernel.ts";
import { Store } from "../store/store.ts";
import { mount } from "./mount.tsx";

/** One audit's line to Python. It stays open for as long as any of its views does. */
class Connection {
  readonly store: Store;
  /** anywidget gives each view its own proxy of the link, and unhooks it with the view. */
  readonly links = new Set<AnyModel>();
  readonly #messenger = new Messenger((message) => [...this.links][0].send(message));

  constructor(link: AnyModel, hasKernel: boolean) {
    const study = unpacked(link.get("about"), link.get("counts_layout"), link.get("counts"));
    const kernel = hasKernel ? this.#messenger : undefined;
    this.store = new Store(study, link.get("current"), link.get("notes"), kernel);
    if (!hasKernel) this.store.keepNotesInBrowser();
  }

  attach(link: AnyModel): void {
    this.links.add(link);
    if (!this.store.kernel) return;
    const refresh = () => this.store.receive(link.get("current"), link.get("notes"));
    link.on("change:current", refresh);
    link.on("change:notes", refresh);
    link.on("msg:custom", (response: Response) => {
      // Some hosts deliver a response before the trait change that it follows.
      const isOurs = this.#messenger.receive(response);
      if (isOurs && response.current) this.store.receive(response.current, link.get("notes"));
    });
    // Jupyter's signs that the kernel has restarted, or has closed this link.
    for (const event of ["comm_live_update", "comm:close"]) {
      link.on(event, () => this.#messenger.abandon());
    }
    refresh();
  }
}

const connections = new Map<string, Connection>();

const LEFT_OUT = "This view was not saved with the notebook, since a later audit withholds more. " +
  "Run its cell again.";

export async function mountWidget(props: RenderProps, link: AnyModel): Promise<void> {
  const { model, el, signal: closed } = props;
  const key: string = model.get("_link");
  const isLive = await hasKernel(link, key);
  if (closed.aborted) return;
  takeOut(key);
  if (link.get("about") === null) return void el.append(LEFT_OUT);
  const connection = link.get("about") &&
    remember(connections, key, () => new Connection(link, isLive));
  connection?.attach(link);
  const unmount = mount(el, model.get("_component"), {
    store: connection?.store,
    ...optionsOf(model),
  });
  guardSavedState();
  closed.addEventListener("abort", () => {
    unmount();
    connection?.links.delete(link);
    if (!connection?.links.size) connections.delete(key);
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
  for (const { store, links: [link] } of connections.values()) {
    const least = store.study.about.min_group_size;
    if (!least || !store.kernel) continue;
    putAway(link, least, (key) => connections.has(key)).then((risk) => store.exposure.value = risk);
  }
}
