/** A report: the same views, fed from the page itself. */

import { signal } from "@preact/signals";
import type { StoredAudit } from "@python/types.ts";
import { Study } from "../core/counts/study.ts";
import { Store } from "../store/store.ts";
import { mount } from "./mount.tsx";

function openStore({ about, layout, counts, current, notes, answers }: StoredAudit): Store {
  const bytes = Uint8Array.from(atob(counts), (character) => character.charCodeAt(0));
  const store = new Store(new Study(about, layout, bytes.buffer), current, notes);
  store.answers.keep(store.settled.peek(), answers);
  return store;
}

export function startPage(): void {
  const root = document.getElementById("fairwidgets-root");
  const data = document.getElementById("fairwidgets-page");
  if (!root || !data) return;
  const page: { view: string; options: Record<string, unknown>; audit?: StoredAudit } = JSON.parse(
    data.textContent,
  );
  const store = page.audit && openStore(page.audit);
  root.replaceChildren();
  mount(root, page.view, { store, options: signal(page.options), saveOption() {} });
}
