/** An assignment's page: each task on its own, and then the way to hand them in. */

import { signal } from "@preact/signals";
import type { ViewOptions } from "@python/types.ts";
import { VIEWS } from "@python/views.ts";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Row } from "../components/controls/basic.tsx";
import { Notice } from "../components/frame/notices.tsx";
import { download } from "../components/frame/save_menu.tsx";
import { answerOf, type Assignment, Homework, type Work } from "../store/homework.ts";
import { howItIsRead } from "../teaching/typed_numbers.ts";
import { listed } from "../text/sentences.ts";
import { meetsGoal } from "../widgets/exercise.tsx";
import { judged, Simulator } from "../widgets/simulator.tsx";
import { mount } from "./mount.tsx";
import { Standalone } from "./standalone.tsx";

export type { Assignment };

export function startAssignment(root: HTMLElement, assignment: Assignment): void {
  const homework = new Homework(assignment);
  const add = (heading: string, content: ComponentChildren, work?: Work) =>
    mount(
      root.appendChild(document.createElement("section")),
      "Assignment",
      { store: work?.store, options: work?.options ?? signal({}), saveOptions() {} },
      <div class="fw-task">
        <h2>{heading}</h2>
        {content}
      </div>,
    );
  root.replaceChildren();
  homework.works.forEach((work, place) => add(`Task ${place + 1}`, <TaskView work={work} />, work));
  add("Hand in", <HandIn homework={homework} />);
  addEventListener(
    "beforeunload",
    (event) => homework.hasNoStorage.peek() && event.preventDefault(),
  );
}

function TaskView({ work }: { work: Work }) {
  const { task: { kind, prompt, choices }, options } = work;
  if (kind === "Exercise") return <Standalone view={kind} />;
  const choose = (answer: string) => options.value = { ...options.peek(), answer };
  const box = {
    "aria-label": "Your answer",
    value: answerOf(work),
    onInput: (event: Event) => choose((event.currentTarget as HTMLInputElement).value),
  };
  return (
    <>
      <p class="fw-lead">{prompt}</p>
      {kind === "Simulator" && <Simulator isTask />}
      {kind === "number" && (
        <>
          <input type="text" placeholder="Such as 12, 0.3, 30% or 3/10" {...box} />
          <p class="fw-small" role="status">{howItIsRead(box.value)}</p>
        </>
      )}
      {(kind === "text" || kind === "Simulator") && (
        <textarea rows={4} placeholder="Your answer" {...box} />
      )}
      {kind === "choice" && (
        <form aria-label={prompt}>
          {choices.map((choice) => (
            <label key={choice}>
              <input
                type="radio"
                name="choice"
                checked={choice === box.value}
                onChange={() => choose(choice)}
              />
              {choice}
            </label>
          ))}
        </form>
      )}
    </>
  );
}

/** Undefined for a task that has no goal. */
function isMet({ task, options, store }: Work): boolean | undefined {
  if (task.kind === "Simulator") {
    const settings = { ...VIEWS.Simulator.defaults, ...options.value };
    return judged(settings as ViewOptions["Simulator"]).isMet;
  }
  const goal = options.value._goal as ViewOptions["Exercise"]["_goal"];
  return store && goal ? meetsGoal(store.settled.value, goal) : undefined;
}

/** What would be handed in now, so that a slip of the finger is seen before it costs a mark. */
function Standing({ works }: { works: Work[] }) {
  const lines = works.flatMap((work, place) => {
    const met = isMet(work);
    const reading = work.task.kind === "number" && howItIsRead(answerOf(work));
    const said = met === undefined ? reading : met ? "Goal met" : "Goal not met";
    return said ? [`Task ${place + 1}: ${said}`] : [];
  });
  return lines.length ? <div>{lines.map((line) => <div key={line}>{line}</div>)}</div> : null;
}

function HandIn({ homework }: { homework: Homework }) {
  const [status, setStatus] = useState("");
  const { name, unanswered, assignment: { title } } = homework;
  const save = () => {
    if (!name.value.trim()) return setStatus("Enter your name first.");
    const file =
      `${title} - ${name.value.trim()}`.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-/, "").slice(
        -80,
      ) + ".json";
    download(file, new Blob([homework.file], { type: "application/json" }));
    setStatus(`Send ${file} to your teacher. If you change anything, download it again.`);
  };
  return (
    <>
      <Standing works={homework.works} />
      {unanswered.length > 0 && (
        <Notice>
          No answer yet to task{unanswered.length > 1 && "s"} {listed(unanswered.map(String))}.
        </Notice>
      )}
      <Row>
        <label class="fw-field">
          <span>Your name</span>
          <input
            type="text"
            autocomplete="name"
            value={name.value}
            onInput={(event) => name.value = event.currentTarget.value}
          />
        </label>
        <button type="button" class="primary" onClick={save}>Download my answers</button>
      </Row>
      <p role="status">{status}</p>
      <p class="fw-small">
        {homework.hasNoStorage.value
          ? "This browser keeps nothing, so download your answers before you leave the page."
          : "Your work is kept in this browser, and is sent nowhere. On a shared computer, erase it when you have downloaded it."}
        {" "}
        <button
          type="button"
          class="fw-link"
          onClick={() => confirm("Erase all your work on this page?") && homework.startAgain()}
        >
          Erase my work
        </button>
      </p>
    </>
  );
}
