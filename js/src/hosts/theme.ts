/** Light or dark, as the host has it. */

import { plainColor } from "../pictures/elements.ts";
import { type Signal, signal } from "@preact/signals";
import type { Theme } from "../charts/palette.ts";

const parentOf = (element: Element): Element | undefined =>
  element.parentElement ?? (element.getRootNode() as ShadowRoot).host;

/** Judged by what is really behind the view: VS Code's dark theme has white outputs. */
function isOnDark(element: Element): boolean {
  for (let at = parentOf(element); at; at = parentOf(at)) {
    const parts = plainColor(getComputedStyle(at).backgroundColor).match(/[\da-f]{2}/g);
    const [red, green, blue] = parts?.map((part) => parseInt(part, 16)) ?? [];
    if (parts) return 0.3 * red + 0.59 * green + 0.11 * blue < 128;
  }
  const { dataset, classList } = document.body;
  return dataset.jpThemeLight === "false" || classList.contains("dark") ||
    classList.contains("vscode-dark");
}

export function watchTheme(element: Element, closed: AbortSignal): Signal<Theme> {
  const judged = (): Theme => isOnDark(element) ? "dark" : "light";
  const theme = signal(judged());
  const check = () => theme.value = judged();
  // A host may swap its style sheet a moment after it announces the theme.
  const checkTwice = () => {
    check();
    setTimeout(check, 400);
  };
  const changes = new MutationObserver(checkTwice);
  const attributeFilter = ["class", "data-theme", "data-jp-theme-light", "data-jp-theme-name"];
  for (const node of [document.documentElement, document.body]) {
    changes.observe(node, { attributeFilter });
  }
  // A view is often drawn before it is put on the page.
  const arrivals = new IntersectionObserver(check);
  arrivals.observe(element);
  for (const query of ["(prefers-color-scheme: dark)", "print"]) {
    matchMedia(query).addEventListener("change", check, { signal: closed });
  }
  addEventListener("beforeprint", () => theme.value = "light", { signal: closed });
  addEventListener("afterprint", checkTwice, { signal: closed });
  closed.addEventListener("abort", () => [changes, arrivals].forEach((each) => each.disconnect()));
  return theme;
}
