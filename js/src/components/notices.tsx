import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";
import type { Answer } from "../core/wire.ts";
import { messageOf } from "../store/store.ts";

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
      <button type="button" onClick={retry}>Try again</button>
    </Notice>
  );
}

/** Says why an answer from Python has no rows yet, or what to know about them. */
export function AnswerStatus({ answer }: { answer: Answer | undefined }) {
  const text = answer ? answer.error ?? answer.warning : "Waiting for Python…";
  return text ? <Notice>{text}</Notice> : null;
}
