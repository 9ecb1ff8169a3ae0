/** A report: the same views, fed from the page itself. */

import { Report } from "../report/report.tsx";
import { signal } from "@preact/signals";
import type { Choices, ReportDocument, StoredAudit } from "@python/types.ts";
import { unpacked } from "../wire/counts.ts";
import { Store } from "../store/store.ts";
import { mount } from "./mount.tsx";

interface Page {
  view: string;
  options: Choices;
  audit?: StoredAudit;
  document?: ReportDocument;
}

function openStore({ about, layout, counts, current, notes, answers }: StoredAudit): Store {
  const store = new Store(unpacked(about, layout, counts), current, notes);
  store.answers.keep(store.settled.peek(), answers);
  return store;
}

export function startPage(): void {
  const root = document.getElementById("fairwidgets-root");
  const data = document.getElementById("fairwidgets-page");
  if (!root || !data) return;
  const page: Page = JSON.parse(data.textContent);
  const store = page.audit && openStore(page.audit);
  store?.keepNotesInBrowser();
  root.replaceChildren();
  const { view, audit, document: written } = page;
  const content = written && audit && (
    <Report document={written} state={audit.current.state} notes={audit.notes.entries} />
  );
  mount(root, view, { store, options: signal(page.options), saveOptions() {} }, content);
}
