/** The report: a document at its author's state, around an Explorer that is the reader's own. */

import type { Note, ReportDocument, State } from "@python/types.ts";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { useStore } from "../store/context.ts";
import { Explorer } from "../widgets/explorer.tsx";
import { Appendix } from "./appendix.tsx";
import { Brief } from "./brief.tsx";
import { Entries } from "./entries.tsx";
import { Evidence } from "./evidence.tsx";
import { NoteSection } from "./note_section.tsx";

interface Props {
  document: ReportDocument;
  state: State;
  /** The author's. */
  notes: Note[];
}

export function Report({ document: written, state, notes }: Props) {
  const store = useStore();
  const comparison = useMemo(() => store.fixedAt(state).settled.value, []);
  const added = store.notes.value.entries.filter(({ id }) => !notes.some((note) => note.id === id));
  return (
    <article class="fw-report">
      <p class="byline">{[written.author, written.date].filter(Boolean).join(" · ")}</p>
      <Brief comparison={comparison} brief={written.brief} />
      <section class="live" id="explore">
        <h2>Explore it yourself</h2>
        <p>Change anything here. The rest of this report stays as its author wrote it.</p>
        <Explorer />
      </section>
      <Part heading="Evidence" kind="fw-grounds">
        <Evidence comparison={comparison} evidence={written.evidence} />
      </Part>
      {notes.length + added.length > 0 && (
        <Part heading="Notes">
          {[...notes, ...added].map((note, index) => (
            <NoteSection
              key={note.id}
              note={note}
              number={index + 1}
              isReaders={index >= notes.length}
            />
          ))}
        </Part>
      )}
      <Part heading="Method" kind="fw-method">
        <Entries entries={written.method} />
        {written.terms.length > 0 && <h3>Terms</h3>}
        <Entries entries={written.terms} />
      </Part>
      {written.appendix.sections.length > 0 && (
        <Appendix appendix={written.appendix} state={state} />
      )}
    </article>
  );
}

const Part = (props: { heading: string; kind?: string; children: ComponentChildren }) => (
  <section class={props.kind}>
    <h2>{props.heading}</h2>
    {props.children}
  </section>
);
