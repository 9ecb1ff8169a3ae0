/** An assignment's page: each task on its own, and then the way to hand them in. */

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Row } from "../components/controls/basic.tsx";
import { Notice } from "../components/frame/notices.tsx";
import { download } from "../components/frame/save_menu.tsx";
import { answerOf, type Assignment, Homework, type Work } from "../store/homework.ts";
import { listed } from "../text/sentences.ts";
import { Simulator } from "../widgets/simulator.tsx";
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
        <input type="text" placeholder="Such as 12, 0.3, 30% or 3/10" {...box} />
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
