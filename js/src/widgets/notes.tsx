import type { Anchor, NoteChange } from "@python/types.ts";
import { useEffect, useRef, useState } from "preact/hooks";
import { Fold, onControlEnter, Row, Select } from "../components/controls/basic.tsx";
import { anchorText, NoteCard } from "../components/frame/note_card.tsx";
import { Notice } from "../components/frame/notices.tsx";
import { SaveMenu } from "../components/frame/save_menu.tsx";
import { Undo } from "../components/controls/undo.tsx";
import type { Comparison } from "../core/comparison.ts";
import { newNote } from "../notes/entries.ts";
import { notesFile } from "../notes/file.ts";
import { toMarkdown } from "../notes/markdown.ts";
import { toPython } from "../notes/python_code.ts";
import { useComparison, useLastingState, useStore, useSurroundings } from "../store/context.ts";
import { messageOf } from "../store/kernel.ts";

/** Lets other views offer to pin a note for as long as this one is on the page. */
export function useTakesNotes(): void {
  const { noteViews } = useStore();
  useEffect(() => {
    noteViews.value++;
    return () => void noteViews.value--;
  }, []);
}

const placeOf = ({ study, state }: Comparison, anchor: Anchor | null): string =>
  anchorText(study, anchor, state.group_by);

function anchors(comparison: Comparison, asked: Anchor | null): (Anchor | null)[] {
  const { selection, metric, tab } = comparison.state;
  const offered: (Anchor | null)[] = [null, asked];
  if (selection) offered.push({ view: "ConfusionTables", group: selection[0], item: selection[1] });
  if (comparison.about.outcome !== null && comparison.study.metric(metric).is_rate) {
    offered.push({ view: "ConfusionTables", group: comparison.focus.labels, item: metric });
  }
  if (tab) offered.push({ view: tab, group: null, item: null });
  return [
    ...new Map(offered.map((anchor) => [placeOf(comparison, anchor), anchor])).values(),
  ];
}

export function Notes() {
  const store = useStore();
  const { entries, error: fileError } = store.notes.value;
  const [error, setError] = useState("");
  const { isExplorer } = useSurroundings();
  const { readerNotes } = store;
  const name = readerNotes ? "reader-notes" : "notes";
  useTakesNotes();

  /** True if the change was kept. */
  const apply = async (make: () => NoteChange) => {
    try {
      await store.changeNotes(make());
      setError("");
      return true;
    } catch (fault) {
      setError(`Not saved: ${messageOf(fault)}`);
      return false;
    }
  };

  return (
    <div class="fw-notes" data-view="Notes">
      {(error || fileError) && <Notice kind="error">{error || fileError}</Notice>}
      <Tour />
      <ol>
        {entries.map((note, index) => (
          <NoteCard
            key={note.id}
            note={note}
            index={index}
            apply={apply}
          />
        ))}
      </ol>
      {!isExplorer && store.kernel && (
        <div class="fw-tools">
          <Undo />
        </div>
      )}
      <Composer apply={apply} />
      <WhereKept onFault={setError} />
      {entries.length > 0 && (
        <SaveMenu
          offers={[
            {
              label: "Download notes",
              file: `${name}.json`,
              make: () => notesFile(entries, store.study.about.defaults),
              onSaved: () => readerNotes && (readerNotes.hasUnsaved = false),
            },
            {
              label: "As Markdown",
              file: `${name}.md`,
              make: () => toMarkdown(store.study, entries),
            },
          ]}
        />
      )}
      {!store.isForClass && <Fold title="Copy as Python" name="_open_code">{() => <Code />}</Fold>}
    </div>
  );
}

function WhereKept({ onFault }: { onFault(message: string): void }) {
  const { kernel, notes, readerNotes } = useStore();
  const { file } = notes.value;
  const [offered, setOffered] = useLastingState("file offered for the notes", "");
  if (file) {
    return (
      <p class="fw-small" role="status">
        Notes are kept in {file}. {file === offered && (
          <>
            To have them back next time, add <code>notes="{file}"</code>{" "}
            to the call that builds the audit.
          </>
        )}
      </p>
    );
  }
  if (!kernel) {
    return (
      <p class="fw-small">
        {readerNotes?.hasNoStorage.value
          ? "This browser keeps nothing, so your notes end with this page. Download them, and send the file to the author."
          : "Your notes are kept in this browser. To share them, download them and send the file to the author."}
      </p>
    );
  }
  const keep = async () => {
    try {
      setOffered((await kernel.request("keep_notes", {})).file);
      onFault("");
    } catch (fault) {
      onFault(`Not saved: ${messageOf(fault)}`);
    }
  };
  return (
    <p class="fw-small" role="status">
      Notes are lost when the audit's cell runs again.{" "}
      <button type="button" class="fw-link" onClick={keep}>Keep them in a file</button>
    </p>
  );
}

export function Tour() {
  const store = useStore();
  const { entries } = store.notes.value;
  const at = entries.findIndex(({ id }) => id === store.tour.value?.id);
  const hasLeft = at >= 0 && !store.tour.value?.isShown;
  if (!entries.length) return null;
  const step = (to: number, text: string) => (
    <button
      type="button"
      disabled={!entries[to]}
      onClick={() => store.restore(entries[to])}
    >
      {text}
    </button>
  );
  return (
    <div class="fw-tour">
      <p role="status">
        {at < 0
          ? `A tour of ${entries.length} ${
            entries.length > 1 ? "notes" : "note"
          }: each step sets the views as they were.`
          : hasLeft
          ? `The views have changed since note ${at + 1}.`
          : (
            <>
              <b>{at + 1} of {entries.length}.</b> {entries[at].text}
            </>
          )}
      </p>
      <Row>
        {at >= 0 && (hasLeft ? step(at, `Back to note ${at + 1}`) : step(at - 1, "Previous"))}
        {step(at + 1, at < 0 ? "Start the tour" : "Next")}
      </Row>
    </div>
  );
}

function Composer({ apply }: { apply(make: () => NoteChange): Promise<boolean> }) {
  const store = useStore();
  const comparison = store.settled.value;
  const anchor = store.anchor.value;
  const { text, author } = store.draft.value;
  const [isSaving, setSaving] = useState(false);
  const box = useRef<HTMLTextAreaElement>(null);
  const write = (patch: Partial<typeof store.draft.value>) =>
    store.draft.value = { ...store.draft.peek(), ...patch };
  useEffect(() => anchor ? box.current?.focus() : undefined, [anchor]);
  const canAdd = text.trim() !== "" && !isSaving;
  const save = async () => {
    setSaving(true);
    const inView = comparison.at({ tab: store.choosers.loneView ?? comparison.state.tab });
    if (
      await apply(() => ({
        op: "add",
        note: newNote(inView, text, author, anchor, store.choosers.made),
      }))
    ) {
      if (store.draft.peek().text === text) write({ text: "" });
      store.anchor.value = null;
    }
    setSaving(false);
  };
  const choices = anchors(comparison, anchor);
  return (
    <div class="fw-composer" onKeyDown={onControlEnter(() => canAdd && save())}>
      <textarea
        ref={box}
        aria-label="New note"
        placeholder="What do you see? The note keeps the cutoffs, groups, choices and figures as they are now."
        value={text}
        onInput={(event) => write({ text: event.currentTarget.value })}
      />
      <Row>
        <button type="button" class="primary" title="Ctrl+Enter" disabled={!canAdd} onClick={save}>
          {isSaving ? "Waiting for Python…" : "Add note"}
        </button>
        <Select
          label="Pin to"
          value={placeOf(comparison, anchor)}
          choices={choices.map((each) =>
            [placeOf(comparison, each), placeOf(comparison, each)] as const
          )}
          onChange={(chosen) =>
            store.anchor.value = choices.find((each) => placeOf(comparison, each) === chosen) ??
              null}
        />
        <label class="fw-field">
          <span>Author</span>
          <input
            type="text"
            size={14}
            value={author}
            placeholder="optional"
            onInput={(event) => write({ author: event.currentTarget.value })}
          />
        </label>
      </Row>
    </div>
  );
}

function Code() {
  const { choosers } = useStore();
  const code = toPython(useComparison(), choosers.made, choosers.views);
  const [status, setStatus] = useState("");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(code);
      setStatus("Copied.");
    } catch {
      setStatus("This host blocks the clipboard: select the code and copy it.");
    }
  };
  return (
    <>
      <pre>{code}</pre>
      <Row>
        <button type="button" onClick={copy}>Copy</button>
        <small role="status">{status}</small>
      </Row>
    </>
  );
}
