/** VS Code takes a cleared output off the page and never says so, just as one that scrolls away. */

const TAG = "fairwidgets-presence";

/** Only a custom element is told of both moves, also while it is hidden. */
function sensor(): HTMLElement {
  if (!customElements.get(TAG)) {
    customElements.define(
      TAG,
      class extends HTMLElement {
        connectedCallback() {
          this.dispatchEvent(new Event("arrived"));
        }
        disconnectedCallback() {
          this.dispatchEvent(new Event("left"));
        }
      },
    );
  }
  return Object.assign(document.createElement(TAG), { hidden: true });
}

/** Calls `start` whenever the element comes onto the page. Its signal ends when the element leaves. */
export function whileOnPage(
  element: HTMLElement,
  closed: AbortSignal,
  start: (left: AbortSignal) => void,
): void {
  let visit: AbortController | undefined;
  const check = () => {
    if (element.isConnected && !closed.aborted) {
      if (!visit) start((visit = new AbortController()).signal);
    } else {
      visit?.abort();
      visit = undefined;
    }
  };
  const marker = sensor();
  marker.addEventListener("arrived", check);
  // A host that only moves an output has put it back by then.
  marker.addEventListener("left", () => setTimeout(check));
  element.append(marker);
  closed.addEventListener("abort", () => {
    check();
    marker.remove();
  });
}
