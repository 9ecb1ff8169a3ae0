/** A report: the same views, fed from the page itself. */

import { signal } from "@preact/signals";
import { Study } from "../core/counts/study.ts";
import type { About, Answer, ChartKit, Json, Layout, Moment, NoteFile } from "../core/wire.ts";
import { Store } from "../store/store.ts";
import { mount } from "./mount.tsx";

interface StoredAudit {
  about: About;
  layout: Layout;
  counts: string;
  moment: Moment;
  notes: NoteFile;
  answers: { question: string; args: Json; answer: Answer }[];
}

function openStore({ about, layout, counts, moment, notes, answers }: StoredAudit): Store {
  const bytes = Uint8Array.from(atob(counts), (character) => character.charCodeAt(0));
  const store = new Store(new Study(about, layout, bytes.buffer), moment, notes);
  for (const { question, args, answer } of answers) store.keep(question, args, answer);
  return store;
}

export function startPage(): void {
  const root = document.getElementById("fairwidgets-root");
  const data = document.getElementById("fairwidgets-page");
  if (!root || !data) return;
  const page: { view: string; options: Json; kit: ChartKit; audit?: StoredAudit } = JSON.parse(
    data.textContent,
  );
  const store = page.audit && openStore(page.audit);
  root.replaceChildren();
  mount(root, page.view, { kit: page.kit, store, options: signal(page.options), saveOption() {} });
}
