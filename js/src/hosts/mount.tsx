/** Draw a view into an element, whichever host it is in. */

import report from "../styles/report.css" with { type: "text" };
import { makesChoices, viewAt } from "../wire/catalogue.ts";
import { type ComponentChildren, render } from "preact";
import { Boundary, Notice } from "../components/frame/notices.tsx";
import { Context, type Surroundings, useSurroundings } from "../store/context.ts";
import base from "../styles/base.css" with { type: "text" };
import controls from "../styles/controls.css" with { type: "text" };
import firstScreen from "../styles/first_screen.css" with { type: "text" };
import findings from "../styles/findings.css" with { type: "text" };
import form from "../styles/form.css" with { type: "text" };
import funnel from "../styles/funnel.css" with { type: "text" };
import overview from "../styles/overview.css" with { type: "text" };
import print from "../styles/print.css" with { type: "text" };
import slider from "../styles/slider.css" with { type: "text" };
import tables from "../styles/tables.css" with { type: "text" };
import views from "../styles/views.css" with { type: "text" };
import { componentOf } from "./components.ts";
import { keepFocus } from "./focus.ts";
import { whileOnPage } from "./presence.ts";
import { Standalone } from "./standalone.tsx";
import { watchTheme } from "./theme.ts";
import { unclipOutput } from "./unclip.ts";

// A rule and not an inline style, which ipywidgets clears when it applies a widget's layout.
const HOLDER = "[data-fw-holder] { flex-grow: 1; min-width: 0; outline: 0; }";
const STYLES = [
  HOLDER,
  base,
  tables,
  controls,
  slider,
  firstScreen,
  overview,
  findings,
  funnel,
  views,
  form,
  report,
  print,
].join("");

function Root({ children }: { children: ComponentChildren }) {
  const { theme, store } = useSurroundings();
  return (
    <>
      {/* A CSS container has no width of its own, so a box around it would shrink to nothing. */}
      <div style="display: grid; grid-template-columns: minmax(0, 560px)" />
      <div class="fw tex2jax_ignore mathjax_ignore" data-theme={theme.value}>
        <style>{STYLES}</style>
        {store?.error.value && <Notice kind="error">{store.error.value}</Notice>}
        {store?.exposure.value && <Notice>{store.exposure.value}</Notice>}
        <Boundary>
          {children}
        </Boundary>
      </div>
    </>
  );
}

export function mount(
  el: HTMLElement,
  view: string,
  given: Omit<Surroundings, "theme" | "isExplorer" | "lasting" | "componentOf">,
  content: ComponentChildren = <Standalone view={view} />,
) {
  const isExplorer = view === "Explorer" || view === "Report";
  const closed = new AbortController();
  const root = el.appendChild(document.createElement("div"));
  el.dataset.fwHolder = "";
  // JupyterLab cancels this event for Enter, and then a typed number would never be handed over.
  root.addEventListener("beforeinput", (event) => event.stopPropagation(), { capture: true });
  const { store } = given;
  if (store && (isExplorer || makesChoices(view))) {
    const shown = () => isExplorer ? viewAt(store.study, store.chosen.value.state.tab) : view;
    const chooser = { ...given, isExplorer, view: shown };
    const use = () => store.choosers.use(chooser);
    use();
    for (const event of ["pointerdown", "focusin"]) root.addEventListener(event, use);
    closed.signal.addEventListener("abort", () => store.choosers.remove(chooser));
  }
  // Its choices and its store stay while it is away, so it comes back as it was.
  const lasting = new Map();
  whileOnPage(el, closed.signal, (left) => {
    if (view === "Explorer") unclipOutput(root, left);
    keepFocus(root, left);
    const theme = watchTheme(root, left);
    render(
      <Context.Provider value={{ ...given, isExplorer, lasting, theme, componentOf }}>
        <Root>{content}</Root>
      </Context.Provider>,
      root,
    );
    left.addEventListener("abort", () => render(null, root));
  });
  return () => {
    closed.abort();
    root.remove();
  };
}
