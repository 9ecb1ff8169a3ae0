/** A view as a file: its table, or a picture that is drawn afresh, on white and at one width. */

import { signal } from "@preact/signals";
import { render } from "preact";
import { useRef, useState } from "preact/hooks";
import { svgText, toPng, traced } from "../../pictures/picture.ts";
import { Context, type Surroundings, useSurroundings } from "../../store/context.ts";
import { type Offer, SaveMenu } from "./save_menu.tsx";
import { StaticView } from "./static_view.tsx";

const PATIENCE_MS = 10_000;

export function Downloads({ view, asCsv }: { view: string; asCsv?(): string }) {
  const surroundings = useSurroundings();
  const place = useRef<HTMLDivElement>(null);
  const file = view.replace(/\B[A-Z]/g, "-$&").toLowerCase();
  const picture = () => drawn(view, surroundings, place.current as HTMLElement);
  const offers: Offer[] = [
    ...asCsv ? [{ label: "Table as CSV", file: `${file}.csv`, make: asCsv }] : [],
    { label: "Chart as SVG", file: `${file}.svg`, make: async () => svgText(await picture()) },
    { label: "Chart as PNG", file: `${file}.png`, make: async () => toPng(await picture()) },
  ];
  return (
    <>
      <SaveMenu offers={offers} />
      <div ref={place} class="fw-offstage" aria-hidden="true" />
    </>
  );
}

/** For a view that has no panel, and so no tools of its own. */
export function DownloadLink({ view }: { view: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="fw-link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        Download
      </button>
      {isOpen && <Downloads view={view} />}
    </>
  );
}

async function drawn(view: string, live: Surroundings, place: HTMLElement) {
  const sheet = place.appendChild(document.createElement("div"));
  sheet.className = "fw fw-sheet";
  const state = live.store?.chosen.peek().state;
  render(
    <Context.Provider value={{ ...live, theme: signal("light") }}>
      <StaticView view={view} state={state} choices={live.options.peek()} use="picture" />
    </Context.Provider>,
    sheet,
  );
  try {
    const isDrawn = (chart: Element) => chart.querySelector(".role-axis");
    const deadline = Date.now() + PATIENCE_MS;
    do {
      await new Promise((resolve) => setTimeout(resolve, 50));
      if (Date.now() > deadline) throw new Error("the chart could not be drawn.");
    } while (![...sheet.querySelectorAll(".fw-chart")].every(isDrawn));
    return traced(sheet);
  } finally {
    render(null, sheet);
    sheet.remove();
  }
}
