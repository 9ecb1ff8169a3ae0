import { setting, settingOfNote } from "../../text/setting.ts";
import type { Anchor, CellName, Note, NoteChange } from "@python/types.ts";
import { useEffect, useRef, useState } from "preact/hooks";
import { quoted } from "../../core/counts/names.ts";
import { idOf, type Study } from "../../core/counts/study.ts";
import { value } from "../../core/metrics.ts";
import { cellsKept, figuresOf, timeOf, whatChanged } from "../../notes/entries.ts";
import { useComparison, useLastingState, useStore } from "../../store/context.ts";
import { finest, fixed, significant } from "../../text/numbers.ts";
import { CELL_NAMES } from "../../text/cell_names.ts";
import { onControlEnter, Row } from "../controls/basic.tsx";
import { DataTable } from "../display/data_table.tsx";
import { metricDigits, noteDigits } from "../../text/rounding.ts";

export function anchorText(study: Study, anchor: Anchor | null, groupBy: string[]): string {
  const { about } = study;
  if (!anchor) return "the whole state";
  const { view, group, item } = anchor;
  const what = item &&
    (CELL_NAMES[item as CellName] ?? about.metrics.find(({ name }) => name === item)?.short_title ??
      item);
  const where = view.replace(/\B[A-Z]/g, " $&").toLowerCase();
  return [group && quoted(study.groupNamed(groupBy, group)), what, !group && where].filter(Boolean)
    .join(", ");
}

interface Props {
  note: Note;
  index: number;
  apply(make: () => NoteChange): Promise<boolean>;
}

export function NoteCard({ note, index, apply }: Props) {
  const store = useStore();
  const { id } = note;
  const change = whatChanged(store.study, note);
  const [draft, setDraft] = useLastingState<string | null>(`rewording of ${id}`, null);
  const [compares, setCompares] = useState(false);
  const action = (text: string, run: () => unknown, disabled = false) => (
    <button type="button" class="fw-link" disabled={disabled} onClick={run}>{text}</button>
  );
  const move = (to: number) => apply(() => ({ op: "move", id, index: to }));
  const save = async (text: string) =>
    await apply(() => ({ op: "edit", id, text })) && setDraft(null);
  const card = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (card.current?.matches(":focus-within")) card.current.querySelector("textarea")?.focus();
  }, [draft === null]);
  const time = timeOf(note).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return (
    <li
      ref={card}
      class="fw-card"
      aria-current={store.tour.value?.id === id && store.tour.value.isShown}
    >
      {draft === null
        ? (
          <button
            type="button"
            class="text"
            title="Bring back this state"
            onClick={() => store.restore(note)}
          >
            <span class="fw-marker">{index + 1}</span>
            <span>{note.text}</span>
          </button>
        )
        : (
          <textarea
            aria-label="Note text"
            value={draft}
            onInput={(event) => setDraft(event.currentTarget.value)}
            onKeyDown={onControlEnter(() => draft.trim() && save(draft))}
          />
        )}
      <small>{settingOfNote(store.study, note)}</small>
      <small>
        {[
          note.anchor && `Pinned to ${anchorText(store.study, note.anchor, note.state.group_by)}`,
          note.author,
          time,
        ]
          .filter(Boolean).join(" · ")}
      </small>
      {change && <small class="changed">{change}</small>}
      <Row>
        {draft === null ? action("Edit", () => setDraft(note.text)) : (
          <>
            {action("Save", () => save(draft), !draft.trim())}
            {action("Cancel", () => setDraft(null))}
          </>
        )}
        {action(compares ? "Hide comparison" : "Compare with now", () => setCompares(!compares))}
        {action("Move up", () => move(index - 1), index === 0)}
        {action("Move down", () => move(index + 1), index === store.notes.value.entries.length - 1)}
        {action("Delete", () => apply(() => ({ op: "delete", id })))}
      </Row>
      {compares && <ThenAndNow note={note} />}
    </li>
  );
}

/** A group's present mean of an amount, which only Python has. */
function useMeansNow({ figures }: Note) {
  const store = useStore();
  const { groups } = store.chosen.value;
  const row = figures.amounts && store.ask("means", {})?.rows?.[0];
  return (labels: string[], name: string): number => {
    const position = groups.findIndex(({ id }) => id === idOf(labels));
    return row?.means[position]?.[row.amounts.indexOf(name)] ?? NaN;
  };
}

function ThenAndNow({ note }: { note: Note }) {
  const comparison = useComparison();
  const now = figuresOf(comparison);
  const present = new Map(now.groups.map((entry) => [idOf(entry.group), entry]));
  const hasOutcome = comparison.about.outcome !== null;
  const rates = hasOutcome ? ["selection_rate", "fpr", "fnr", "ppv"] : ["selection_rate"];
  const names = comparison.about.has_decision ? rates : [];
  const meansNow = useMeansNow(note);
  type Entry = Note["figures"]["groups"][0] | undefined;
  const columns = names.map((name): [string, (entry: Entry) => string] => {
    const metric = comparison.study.metric(name);
    const format = finest([noteDigits(note, metric), metricDigits(comparison, name)]).value;
    return [
      metric.short_title,
      (entry) => format(entry ? value(metric, cellsKept(entry)) : NaN),
    ];
  });
  if (hasOutcome && !comparison.isEstimated) {
    columns.push([
      `Δ, ${comparison.about.phrases.negative}`,
      (entry) => significant(entry?.delta[0] ?? NaN),
    ]);
  }
  const { amounts = [] } = note.figures;
  const ofAmounts = (then: NonNullable<Entry>) =>
    amounts.map(({ name, decimals }, at) =>
      [then.means?.[at] ?? NaN, meansNow(then.group, name)].map(fixed(decimals)).join(" → ")
    );
  return (
    <>
      <DataTable
        label="Then and now"
        most={8}
        table={{
          columns: [
            ["Then → now"],
            ...columns.map(([title]): [string, typeof String] => [title, String]),
            ...amounts.map(({ name }): [string, typeof String] => [`Mean ${name}`, String]),
          ],
          rows: note.figures.groups.map((then) => [
            comparison.study.groupNamed(note.state.group_by, then.group),
            ...columns.map(([, show]) => `${show(then)} → ${show(present.get(idOf(then.group)))}`),
            ...ofAmounts(then),
          ]),
        }}
      />
      <small>Now: {setting(comparison, { showsDelta: true })}</small>
    </>
  );
}
