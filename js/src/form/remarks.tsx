/** Errors and warnings, with the buttons that settle them, and what has been settled. */

import type { FormRemarks } from "@python/types.ts";
import type { Conversation } from "./conversation.ts";

export function Remarks(props: { remarks: FormRemarks; conversation: Conversation }) {
  const { remarks, conversation } = props;
  return (
    <>
      {remarks.complaints.map(({ message, is_error, remedies }) => (
        <div key={message} class={`fw-complaint ${is_error ? "error" : "warning"}`}>
          <p role={is_error ? "alert" : "status"}>{message}</p>
          <div class="fw-row">
            {remedies.map((label) => (
              <button
                type="button"
                key={label}
                onClick={() => conversation.ask("take_remedy", { message, label })}
              >
                {label}
              </button>
            ))}
          </div>
        </div>
      ))}
      {remarks.settled.map((label) => (
        <p key={label} class="fw-settled">
          {label}{" "}
          <button
            type="button"
            class="fw-link"
            aria-label={`Undo: ${label}`}
            onClick={() => conversation.ask("undo_remedy", { label })}
          >
            Undo
          </button>
        </p>
      ))}
    </>
  );
}
