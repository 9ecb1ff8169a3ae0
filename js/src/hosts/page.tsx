/** A report: the same views, fed from the page itself. */

import { Report } from "../report/report.tsx";
import { signal } from "@preact/signals";
import type { Choices, ReportDocument, StoredAudit } from "@python/types.ts";
import { openStore } from "../store/stored.ts";
import { resumeExercise } from "../teaching/kept_answer.ts";
import { type Assignment, startAssignment } from "./assignment.tsx";
import { type Lesson, startLesson } from "./lesson.tsx";
import { mount } from "./mount.tsx";

interface Page {
  view: string;
  options: Choices;
  audit?: StoredAudit;
  document?: ReportDocument;
  assignment?: Assignment;
  lesson?: Lesson;
  is_for_class: boolean;
}

export function startPage(): void {
  const root = document.getElementById("fairwidgets-root");
  const data = document.getElementById("fairwidgets-page");
  if (!root || !data) return;
  const page: Page = JSON.parse(data.textContent);
  if (page.assignment) return startAssignment(root, page.assignment);
  if (page.lesson) return startLesson(root, page.lesson);
  const store = page.audit && openStore(page.audit);
  store?.keepNotesInBrowser();
  if (store) store.isForClass = page.is_for_class;
  root.replaceChildren();
  const { view, audit, document: written } = page;
  const content = written && audit && (
    <Report document={written} state={audit.current.state} notes={audit.notes.entries} />
  );
  const options = signal(resumeExercise(store, page.options));
  mount(root, view, { store, options, saveOptions() {} }, content);
}
