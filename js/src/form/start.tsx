/** With no data yet: a file to drop, or a built-in data set. */

import type { FormState } from "@python/types.ts";
import { ENDINGS } from "@python/widgets/form/dropped_file.ts";
import { useState } from "preact/hooks";
import type { Conversation } from "./conversation.ts";

interface Props {
  examples: FormState["examples"];
  conversation: Conversation;
  onChosen(): void;
}

export function Start({ examples, conversation, onChosen }: Props) {
  const [isOver, setOver] = useState(false);
  const whenDone = () => conversation.error.value || onChosen();
  const take = (files?: FileList | null) =>
    files?.[0] && conversation.drop(files[0]).then(whenDone);
  // Left alone, the host would take the file, or the browser would leave the page to show it.
  const claim = (event: DragEvent, isStillOver: boolean) => {
    event.preventDefault();
    event.stopPropagation();
    setOver(isStillOver);
  };
  return (
    <>
      <p class="fw-lead">What would you like to audit?</p>
      <label
        class={`fw-drop ${isOver ? "over" : ""}`}
        onDragOver={(event) => claim(event, true)}
        onDragLeave={(event) => claim(event, false)}
        onDrop={(event) => (claim(event, false), take(event.dataTransfer?.files))}
      >
        <input
          type="file"
          class="fw-unseen"
          accept={ENDINGS.join(",")}
          onChange={({ currentTarget: input }) => (take(input.files), input.value = "")}
        />
        <b>
          Drop a file here, or <u>choose one</u>
        </b>
        <small>
          CSV, Excel, Parquet, Stata, SPSS or SAS. It is copied to Python's working folder.
        </small>
      </label>
      <p class="fw-subheading">Or try an example</p>
      <div class="fw-examples">
        {examples.map(({ title, summary }) => (
          <button
            type="button"
            key={title}
            onClick={() => conversation.ask("use_example", { title }).then(whenDone)}
          >
            <b>{title}</b> <small>{summary}</small>
          </button>
        ))}
      </div>
    </>
  );
}
