import { Live } from "../controls/basic.tsx";
import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";
import type { Answer } from "../../store/answers.ts";
import { useStore } from "../../store/context.ts";
import { messageOf } from "../../store/kernel.ts";

export function Notice(
  { kind = "info", children }: { kind?: "info" | "error"; children: ComponentChildren },
) {
  return <p class={`fw-notice ${kind}`} role={kind === "error" ? "alert" : undefined}>{children}
  </p>;
}

/** A fault in a view shows in its place, never as a blank. */
export function Boundary({ children }: { children: ComponentChildren }) {
  const [error, retry] = useErrorBoundary();
  if (!error) return <>{children}</>;
  return (
    <Notice kind="error">
      This view could not be drawn: {messageOf(error)}{" "}
      <Live>
        <button type="button" onClick={retry}>Try again</button>
      </Live>
    </Notice>
  );
}

/** Says why an answer from Python has no rows yet, or what to know about them. */
export function AnswerStatus({ answer }: { answer: Answer | undefined }) {
  const { kernel, answers } = useStore();
  const text = answer ? answer.error ?? answer.warning : "Waiting for Python…";
  if (!text) return null;
  return (
    <Notice>
      {text} {kernel && answer?.error && (
        <button
          type="button"
          class="fw-link"
          onClick={() => answers.forgetFailures()}
        >
          Ask again
        </button>
      )}
    </Notice>
  );
}
