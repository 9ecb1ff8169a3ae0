/** One audit's line to Python. It stays open for as long as any of its views does. */

import type { AnyModel } from "@anywidget/types";
import { Messenger, type Response } from "../store/kernel.ts";
import { Store } from "../store/store.ts";
import { unpacked } from "../wire/counts.ts";
import { isColab } from "./colab.ts";

export function onKernelLost(link: AnyModel, closed: AbortSignal, lose: () => void): void {
  // Jupyter's signs that the kernel has restarted, or has closed this link.
  for (const event of ["comm_live_update", "comm:close"]) link.on(event, lose);
  // Colab keeps the promise of a failed send to itself, but the frame holds only this output.
  if (isColab()) addEventListener("unhandledrejection", lose, { signal: closed });
}

export class Connection {
  readonly store: Store;
  /**
   * Each view's proxy of its link, which anywidget unhooks with the view, and that link's key.
   * In Jupyter all are one link. In marimo and Shiny each view has its own. The first one sends.
   */
  readonly links = new Map<AnyModel, string>();
  readonly #messenger = new Messenger((message) => [...this.links.keys()][0].send(message));

  constructor(link: AnyModel, hasKernel: boolean) {
    const study = unpacked(link.get("about"), link.get("counts_layout"), link.get("counts"));
    const kernel = hasKernel ? this.#messenger : undefined;
    this.store = new Store(study, link.get("current"), link.get("notes"), kernel);
    if (!hasKernel) this.store.keepNotesInBrowser();
  }

  /** Until `closed`, follow Python through this link too. */
  attach(link: AnyModel, key: string, closed: AbortSignal): void {
    this.links.set(link, key);
    closed.addEventListener("abort", () => this.#detach(link));
    // A notebook that an earlier release saved has none.
    this.store.answers.take(this.store.chosen.peek(), link.get("answers") ?? []);
    if (!this.store.kernel) return;
    const refresh = () => {
      // A form's link goes on to carry another audit.
      if (!closed.aborted) this.store.receive(link.get("current"), link.get("notes"));
    };
    link.on("change:current", refresh);
    link.on("change:notes", refresh);
    link.on("msg:custom", (response: Response) => {
      // Some hosts deliver a response before the trait change that it follows.
      const isOurs = this.#messenger.receive(response);
      if (isOurs && response.current) this.store.receive(response.current, link.get("notes"));
    });
    onKernelLost(link, closed, () => {
      if (new Set(this.links.values()).size > 1) this.#detach(link);
      else this.#messenger.abandon();
    });
    refresh();
  }

  /** A change can close the very link that carried it: in Shiny, if that output follows the cutoff. */
  #detach(link: AnyModel): void {
    const [sender] = this.links.values();
    this.links.delete(link);
    const [next] = this.links.values();
    if (next && next !== sender) this.#messenger.askAgain();
  }
}
