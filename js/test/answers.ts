/** What a page's store of answers gives, after each of a run of changes. */

import type { Current, StoredAudit } from "@python/types.ts";
import type { Asked, Question } from "../src/store/answers.ts";
import { Messenger } from "../src/store/kernel.ts";
import { Store } from "../src/store/store.ts";
import { openStore } from "../src/store/stored.ts";

interface Step {
  current: Current;
  asked: [Question, Asked<Question>][];
}

/**
 * For each question of each step: in a report, the answer shown; in a notebook, the request whose
 * reply is shown, which is an earlier step's if the page has kept that.
 */
export async function answersAlong(audit: StoredAudit, steps: Step[]) {
  const report = openStore(audit);
  const echo: Messenger = new Messenger((request) =>
    echo.receive({ id: (request as { id: string }).id, reply: request })
  );
  const notebook = new Store(report.study, audit.current, audit.notes, echo);
  const shown = [];
  for (const { current, asked } of steps) {
    report.receive(current, audit.notes);
    notebook.receive(current, audit.notes);
    for (const [question, given] of asked) notebook.ask(question, given);
    await Promise.resolve(); // The replies arrive.
    shown.push(asked.map(([question, given]) => ({
      in_report: report.ask(question, given),
      request_in_notebook: notebook.ask(question, given),
    })));
  }
  return shown;
}
