/** A note in the report, with its own view and figures. */

import { FLAGGED } from "@python/core/counts/cells.ts";
import { NOT_SHOWN } from "@python/core/counts/factor.ts";
import type { Note } from "@python/types.ts";
import { useMemo } from "preact/hooks";
import { DataTable } from "../components/display/data_table.tsx";
import { StaticView } from "../components/frame/static_view.tsx";
import { largest } from "../core/arrays.ts";
import { type Comparison, isEstimated } from "../core/comparison.ts";
import type { Study } from "../core/counts/study.ts";
import { addCells } from "../core/counts/cells.ts";
import { value } from "../core/metrics.ts";
import { cellsKept, timeOf, whatChanged } from "../notes/entries.ts";
import { lacksPolicy, stateToRestore, suitedChoices } from "../notes/restoring.ts";
import { useStore } from "../store/context.ts";
import { count, fixed, onScale, signed } from "../text/numbers.ts";
import { noteDigits } from "../text/rounding.ts";
import { capitalised, countHeading } from "../text/sentences.ts";
import { settingOfNote } from "../text/setting.ts";
import type { Table } from "../text/table.ts";
import { viewAt, whyNot } from "../wire/catalogue.ts";
import { ExploreLink } from "./explore_link.tsx";

const dates = new Intl.DateTimeFormat("en-GB", { dateStyle: "long" });

export function NoteSection(
  { note, number, isReaders }: { note: Note; number: number; isReaders: boolean },
) {
  const store = useStore();
  const { study } = store;
  const view = useMemo(() => viewOf(store.settled.peek(), note), [note.id]);
  const byline = [isReaders && "Added by a reader", note.author, dates.format(timeOf(note))];
  return (
    <section class="note">
      <div class="words">
        <h3>Note {number}</h3>
        <p class="text">{note.text}</p>
        <small>
          {byline.filter(Boolean).join(" · ")}. {settingOfNote(study, note, { showsDelta: true })}
        </small>
        {whatChanged(study, note) && <p class="fw-caveats">{whatChanged(study, note)}</p>}
      </div>
      {view && (
        <StaticView
          view={view}
          state={note.state}
          choices={suitedChoices(study, note.choices ?? {})}
        />
      )}
      {note.figures.groups.length > 0 && (
        <DataTable label={`The figures of note ${number}`} table={figures(study, note)} />
      )}
      {view && <ExploreLink onClick={() => store.restore(note)} />}
    </section>
  );
}

/** None where drawing it now would show other figures than its author saw. */
function viewOf(now: Comparison, note: Note): string | undefined {
  const { study } = now;
  if (whatChanged(study, note) || !note.figures.groups.length || lacksPolicy(now, note)) return;
  const { tab } = stateToRestore(study, note);
  return tab === "ImpactReadout" && !whyNot(study, tab) ? tab : viewAt(study, tab);
}

function figures(study: Study, note: Note): Table {
  const { figures: { groups, amounts = [] }, state } = note;
  const { outcome, phrases, weighted, has_decision: hasDecision } = study.about;
  const selection = study.metric("selection_rate");
  const ofDecision: Table["columns"] = [
    [capitalised(phrases.flagged), count],
    ["Rate", noteDigits(note, selection).value],
  ];
  const rates = (outcome === null ? [] : ["fpr", "fnr", "ppv"]).map((name) => study.metric(name));
  const deltas = groups.flatMap(({ delta }) => delta.map((each) => Math.abs(each ?? 0)));
  const hasEstimates = isEstimated(study.about, state);
  const outcomes = outcome === null || hasEstimates ? [] : [phrases.negative, phrases.positive];
  return {
    columns: [
      [hasEstimates ? "By weighting, as the note saw it" : "As the note saw it"],
      [countHeading(study) + (weighted ? ", weighted" : ""), count],
      ...hasDecision ? ofDecision : [],
      ...rates.map((rate): Table["columns"][0] => [rate.short_title, noteDigits(note, rate).value]),
      ...outcomes.map((
        name,
      ): Table["columns"][0] => [`Δ, ${name}`, signed(onScale(2 * largest(deltas, 0.5)).value)]),
      ...amounts.map((
        { name, decimals },
      ): Table["columns"][0] => [`Mean ${name}`, fixed(decimals)]),
    ],
    rows: groups.map((entry) => {
      const cells = cellsKept(entry);
      const flagged = entry.withheld ? NaN : addCells(cells, FLAGGED);
      return [
        study.groupNamed(state.group_by, entry.group),
        entry.withheld ? NOT_SHOWN : addCells(cells),
        ...hasDecision ? [flagged, value(selection, cells)] : [],
        ...rates.map((rate) => value(rate, cells)),
        ...outcomes.map((_, y) => entry.delta[y] ?? NaN),
        ...amounts.map((_, at) => entry.means?.[at] ?? NaN),
      ];
    }),
  };
}
