/** The form of `fw.explore`. Python words every question, and this only lays them out. */

import type { FormQuestion, Interview } from "@python/types.ts";
import { useMemo, useRef, useState } from "preact/hooks";
import { Notice } from "../components/frame/notices.tsx";
import { randomId } from "../notes/entries.ts";
import { Control } from "./controls.tsx";
import type { Conversation } from "./conversation.ts";
import { Remarks } from "./remarks.tsx";
import { Start } from "./start.tsx";

export function Form({ conversation }: { conversation: Conversation }) {
  const { form: { value: form }, error, waiting } = conversation;
  const [wantsOtherData, setWantsOtherData] = useState(false);
  const interview = wantsOtherData ? null : form?.interview;
  return (
    <div class="fw-form" data-view="Form">
      {form && !interview && (
        <Start
          examples={form.examples}
          conversation={conversation}
          onChosen={() => setWantsOtherData(false)}
        />
      )}
      {interview && <Questions interview={interview} conversation={conversation} />}
      {form?.interview && form.examples.length > 0 && (
        <button
          type="button"
          class="fw-link other-data"
          onClick={() => setWantsOtherData(!wantsOtherData)}
        >
          {wantsOtherData ? `Back to ${form.interview.title}` : "Use other data"}
        </button>
      )}
      {error.value && <Notice kind="error">{error.value}</Notice>}
      <small class="waiting" role="status">{waiting.value > 0 && <i>Waiting for Python…</i>}</small>
    </div>
  );
}

function Questions(props: { interview: Interview; conversation: Conversation }) {
  const { interview, conversation } = props;
  const { usual, rare } = interview;
  const all = useRef<HTMLDivElement>(null);
  const [isUnfolded, setUnfolded] = useState(false);
  const hasRareComplaint = rare.some(({ remarks }) => remarks.complaints.length);
  const rowOf = (question: FormQuestion) => (
    <Row key={question.name} question={question} conversation={conversation} />
  );
  const goOn = async () => {
    await conversation.ask("show_explorer", {});
    // Once the reply is drawn, lead to the first question that stands in the way.
    setTimeout(() => {
      const row = all.current?.querySelector(".fw-complaint.error")?.closest(".fw-ask");
      row?.querySelector<HTMLElement>("select, input, button")?.focus();
    });
  };
  return (
    <div ref={all}>
      <p class="fw-kicker">{[interview.title, interview.size].filter(Boolean).join(" · ")}</p>
      <p class="fw-lead">
        {usual.length ? "Which column is which?" : "How should this file be read?"}
      </p>
      <Remarks remarks={interview.on_data} conversation={conversation} />
      {usual.map(rowOf)}
      {rare.length > 0 && (
        <details
          class="fw-fold"
          open={isUnfolded || hasRareComplaint}
          onToggle={(event) => setUnfolded(event.currentTarget.open)}
        >
          <summary>More questions</summary>
          {rare.map(rowOf)}
        </details>
      )}
      <Remarks remarks={interview.at_foot} conversation={conversation} />
      {usual.length > 0 && (
        <button type="button" class="primary" onClick={goOn}>Show the audit</button>
      )}
    </div>
  );
}

function Row({ question, conversation }: { question: FormQuestion; conversation: Conversation }) {
  const id = useMemo(randomId, []);
  return (
    <div class="fw-ask" data-question={question.name}>
      <p class="question">{question.text}</p>
      <div class="reply">
        <Control
          question={question}
          describedBy={`hint-${id} remarks-${id}`}
          onReply={(reply) => conversation.answer(question, reply)}
        />
      </div>
      <small id={`hint-${id}`}>{question.hint}</small>
      <div class="remarks" id={`remarks-${id}`}>
        <Remarks remarks={question.remarks} conversation={conversation} />
      </div>
    </div>
  );
}
