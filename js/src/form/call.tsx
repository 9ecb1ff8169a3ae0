/** Under the Explorer: the call that builds its audit, and the way back to the form. */

import { useEffect, useState } from "preact/hooks";
import { Notice } from "../components/frame/notices.tsx";
import type { Conversation } from "./conversation.ts";

/** With no kernel there is no conversation, and so no way back. */
export function Call({ code, conversation }: { code: string; conversation?: Conversation }) {
  const [status, setStatus] = useState("");
  useEffect(() => setStatus(""), [code]);
  const copy = () =>
    Promise.resolve().then(() => navigator.clipboard.writeText(code)).then(
      () => setStatus("Copied."),
      () => setStatus("This host blocks the clipboard: select the code and copy it."),
    );
  return (
    <div class="fw-call" data-view="Call">
      <div class="fw-row">
        <p class="fw-subheading">To keep this audit, paste its code into a cell</p>
        <small role="status">{status}</small>
        <button type="button" onClick={copy}>Copy the code</button>
        {conversation && (
          <button type="button" onClick={() => conversation.ask("show_form", {})}>
            Back to the form
          </button>
        )}
      </div>
      <pre>{code}</pre>
      {conversation?.error.value && <Notice kind="error">{conversation.error.value}</Notice>}
    </div>
  );
}
