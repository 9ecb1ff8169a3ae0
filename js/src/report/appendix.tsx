/** The other views. They are drawn only once it is opened, and printed only if that is asked. */

import type { Choices, ReportAppendix, State } from "@python/types.ts";
import { useState } from "preact/hooks";
import { StaticView } from "../components/frame/static_view.tsx";
import { useStore } from "../store/context.ts";
import { Entries } from "./entries.tsx";
import { ExploreLink } from "./explore_link.tsx";

/** Up to this many groups, a view's tables leave none out. */
const MOST_GROUPS = 24;
const EVERY_GROUP: Choices = { all_cards: true, all_groups: true, all_rows: true };

export function Appendix({ appendix, state }: { appendix: ReportAppendix; state: State }) {
  const [isOpen, setOpen] = useState(appendix.is_printed);
  const [isPrinted, setPrinted] = useState(appendix.is_printed);
  const { length } = appendix.sections;
  // A chart takes its size from the screen, so what is to be printed has to be open.
  const print = (isAsked: boolean) => {
    setPrinted(isAsked);
    if (isAsked) setOpen(true);
  };
  const fold = () => {
    setOpen(!isOpen);
    setPrinted(false);
  };
  return (
    <section class={isPrinted ? "fw-appendix" : "fw-appendix unprinted"}>
      <h2>Appendix</h2>
      <div class="fw-row switches">
        <button type="button" aria-expanded={isOpen} onClick={fold}>
          {isOpen ? "Hide" : "Show"} {length > 1 ? `the ${length} other views` : "the other view"}
        </button>
        <label>
          <input
            type="checkbox"
            checked={isPrinted}
            onChange={({ currentTarget }) => print(currentTarget.checked)}
          />{" "}
          Print the appendix too
        </label>
      </div>
      {isOpen && <Sections appendix={appendix} state={state} />}
    </section>
  );
}

function Sections({ appendix, state }: { appendix: ReportAppendix; state: State }) {
  const store = useStore();
  const { groups } = store.fixedAt(state).settled.peek();
  const extent = groups.length <= MOST_GROUPS ? EVERY_GROUP : {};
  return (
    <>
      {appendix.sections.map(({ view, heading, preface, choices }, index) => (
        <section key={index} class="evidence">
          <h3>{index + 1}. {heading}</h3>
          {preface && <p class="preface">{preface}</p>}
          <StaticView view={view} state={state} choices={{ ...choices, ...extent }} />
          <ExploreLink
            onClick={() =>
              store.commit({ ...state, tab: view }, choices)}
          />
        </section>
      ))}
      <h3>More terms</h3>
      <Entries entries={appendix.terms} />
    </>
  );
}
