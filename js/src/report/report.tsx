/** The report: a document at its author's state, around an Explorer that is the reader's own. */

import type { Choices, Note, ReportDocument, State } from "@python/types.ts";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { DataTable } from "../components/display/data_table.tsx";
import { StaticView } from "../components/frame/static_view.tsx";
import { useStore } from "../store/context.ts";
import { count } from "../text/numbers.ts";
import { countHeading, exclusions } from "../text/sentences.ts";
import { Explorer } from "../widgets/explorer.tsx";
import { ExploreLink } from "./explore_link.tsx";
import { NoteSection } from "./note_section.tsx";

/** Up to this many groups, the evidence leaves none out. */
const MOST_GROUPS = 24;
const EVERY_GROUP: Choices = { all_cards: true, all_groups: true, all_rows: true };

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
  const extent = comparison.groups.length <= MOST_GROUPS ? EVERY_GROUP : {};
  const sizes = comparison.groups.map((
    group,
  ) => [group.label, comparison.unlessWithheld(group, comparison.pool(group).people)]);
  return (
    <article class="fw-report">
      <header>
        <p class="byline">{[written.author, written.date].filter(Boolean).join(" · ")}</p>
        <p class="summary">{written.summary} {exclusions(comparison)}</p>
      </header>
      <Part heading="Findings">
        <StaticView view="Findings" state={state} choices={{}} />
      </Part>
      <section class="live" id="explore">
        <h2>Explore it yourself</h2>
        <p>Change anything here. The rest of this report stays as its author wrote it.</p>
        <Explorer />
      </section>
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
      {written.sections.length > 0 && (
        <Part heading="Evidence">
          {written.sections.map(({ view, heading, choices }, index) => (
            <section key={index} class="evidence">
              <h3>{index + 1}. {heading}</h3>
              <StaticView view={view} state={state} choices={{ ...choices, ...extent }} />
              <ExploreLink
                onClick={() =>
                  store.commit({ ...state, tab: view }, choices)}
              />
            </section>
          ))}
        </Part>
      )}
      <Part heading="Terms" kind="fw-terms">
        <Entries entries={written.terms} />
      </Part>
      <Part heading="Method" kind="fw-method">
        <Entries entries={written.method} />
        <DataTable
          label="Group sizes"
          table={{ columns: [["Group"], [countHeading(comparison), count]], rows: sizes }}
        />
      </Part>
      <Part heading="Limits" kind="fw-limits">
        <ul>{written.limits.map((limit) => <li key={limit}>{limit}</li>)}</ul>
      </Part>
    </article>
  );
}

const Part = (props: { heading: string; kind?: string; children: ComponentChildren }) => (
  <section class={props.kind}>
    <h2>{props.heading}</h2>
    {props.children}
  </section>
);

const Entries = ({ entries }: { entries: [string, string][] }) => (
  <dl>
    {entries.map(([term, text]) => (
      <div key={term}>
        <dt>{term}</dt>
        <dd>{text}</dd>
      </div>
    ))}
  </dl>
);
