/** The only code that touches an anywidget model. */

import type { AnyModel, RenderProps } from "@anywidget/types";
import { signal } from "@preact/signals";
import { remember } from "../core/arrays.ts";
import { Study } from "../core/counts/study.ts";
import { Messenger, type Response } from "../store/kernel.ts";
import { Store } from "../store/store.ts";
import { mount } from "./mount.tsx";

/** One audit's line to Python. It stays open for as long as any of its views does. */
class Connection {
  readonly store: Store;
  /** anywidget gives each view its own proxy of the link, and unhooks it with the view. */
  readonly links = new Set<AnyModel>();
  readonly #messenger = new Messenger((message) => [...this.links][0].send(message));

  constructor(link: AnyModel) {
    const counts = link.get("counts");
    // Hosts hand over a view into a larger message, or a buffer; typed arrays need an aligned copy.
    const bytes = ArrayBuffer.isView(counts)
      ? new Uint8Array(counts.buffer, counts.byteOffset, counts.byteLength)
      : new Uint8Array(counts);
    const study = new Study(link.get("about"), link.get("counts_layout"), bytes.slice().buffer);
    this.store = new Store(study, link.get("current"), link.get("notes"), this.#messenger);
  }

  attach(link: AnyModel): void {
    this.links.add(link);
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

export function mountWidget({ model, el, signal: closed }: RenderProps, link: AnyModel): void {
  const key: string = model.get("_link");
  const connection = link.get("about")
    ? remember(connections, key, () => new Connection(link))
    : undefined;
  connection?.attach(link);

  const names: string[] = model.get("_options");
  const options = signal<Record<string, unknown>>(
    {
      ...model.get("_choices"),
      ...Object.fromEntries(names.map((name) => [name, model.get(name)])),
    },
  );
  for (const name of names) {
    model.on(
      `change:${name}`,
      () => options.value = { ...options.peek(), [name]: model.get(name) },
    );
  }
  const unmount = mount(el, model.get("_component"), {
    store: connection?.store,
    options,
    saveOption(name, value) {
      if (names.includes(name)) model.set(name, value);
      else model.set("_choices", { ...model.get("_choices"), [name]: value });
      model.save_changes();
    },
  });
  closed.addEventListener("abort", () => {
    unmount();
    connection?.links.delete(link);
    if (!connection?.links.size) connections.delete(key);
  });
}
