/** The only code that touches an anywidget model. */

import type { AnyModel, RenderProps } from "@anywidget/types";
import { signal } from "@preact/signals";
import { randomId } from "../notes/entries.ts";
import { remember } from "../core/arrays.ts";
import { Study } from "../core/counts/study.ts";
import type { Json } from "../core/wire.ts";
import { type Kernel, Store } from "../store/store.ts";
import { mount } from "./mount.tsx";

/** One audit's line to Python. It stays open for as long as any of its views does. */
class Connection implements Kernel {
  readonly store: Store;
  /** anywidget gives each view its own proxy of the link, and unhooks it with the view. */
  readonly links = new Set<AnyModel>();
  readonly #waiting = new Map<string, { resolve(reply: Json): void; reject(error: Error): void }>();

  constructor(link: AnyModel) {
    const counts = link.get("counts");
    // Hosts hand over a view into a larger message, or a buffer; typed arrays need an aligned copy.
    const bytes = ArrayBuffer.isView(counts)
      ? new Uint8Array(counts.buffer, counts.byteOffset, counts.byteLength)
      : new Uint8Array(counts);
    const study = new Study(link.get("about"), link.get("counts_layout"), bytes.slice().buffer);
    this.store = new Store(study, link.get("moment"), link.get("notes"), this);
  }

  attach(link: AnyModel): void {
    this.links.add(link);
    const refresh = () => this.store.receive(link.get("moment"), link.get("notes"));
    link.on("change:moment", refresh);
    link.on("change:notes", refresh);
    link.on("msg:custom", ({ id, error, reply, moment }) => {
      const waiting = this.#waiting.get(id);
      if (!waiting) return;
      this.#waiting.delete(id);
      // Some hosts deliver a reply before the trait change that it follows.
      if (moment) this.store.receive(moment, link.get("notes"));
      if (error) waiting.reject(new Error(error));
      else waiting.resolve(reply);
    });
    refresh();
  }

  request(message: Json): Promise<Json> {
    const [id, [link]] = [randomId(), this.links];
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, { resolve, reject });
      try {
        link.send({ ...message, id });
      } catch (cause) {
        this.#waiting.delete(id);
        reject(new Error("This view has lost its kernel. Run its cell again.", { cause }));
      }
    });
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
  const options = signal<Json>(Object.fromEntries(names.map((name) => [name, model.get(name)])));
  for (const name of names) {
    model.on(
      `change:${name}`,
      () => options.value = { ...options.peek(), [name]: model.get(name) },
    );
  }
  const unmount = mount(el, model.get("_component"), {
    kit: link.get("kit"),
    store: connection?.store,
    options,
    saveOption(name, value) {
      if (!names.includes(name)) return;
      model.set(name, value);
      model.save_changes();
    },
  });
  closed.addEventListener("abort", () => {
    unmount();
    connection?.links.delete(link);
    if (!connection?.links.size) connections.delete(key);
  });
}
