/**
 * A control that goes, or is disabled, drops the focus to the page. The keyboard then loses its
 * place, and a notebook takes the next keys for commands.
 */

import { focusFirstOf, withAncestors } from "../components/controls/focus.ts";

export function keepFocus(root: HTMLElement, closed: AbortSignal): void {
  // The focused element, and then all that it was in: once removed, it no longer knows.
  let path: HTMLElement[] = [];
  const remember = ({ target }: FocusEvent) => path = withAncestors(target as HTMLElement);
  // Some browsers report a removal as if the user had left, so wait until changes have been seen.
  const forgetSoon = () =>
    setTimeout(() => {
      if (!root.matches(":focus-within")) path = [];
    });
  root.addEventListener("focusin", remember, { signal: closed });
  root.addEventListener("focusout", forgetSoon, { signal: closed });

  const changes = new MutationObserver((records) => {
    const [focused] = path;
    if (!focused) return;
    const removed = records.flatMap(({ removedNodes }) => [...removedNodes]);
    const wasDropped = removed.some((node) => node.contains(focused)) &&
      document.activeElement === document.body;
    // One that was only moved, as in a list that is put in a new order, gets the focus back.
    if (wasDropped || focused.matches(":disabled")) focusFirstOf(path);
  });
  changes.observe(root, { subtree: true, childList: true, attributeFilter: ["disabled"] });
  closed.addEventListener("abort", () => changes.disconnect());
}
