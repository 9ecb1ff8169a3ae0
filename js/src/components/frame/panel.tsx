/** The frame of every view: its sentence, its figures as a table, downloads and note markers. */

import type { Anchor } from "@python/types.ts";
import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { idOf } from "../../core/counts/study.ts";
import { useComparison, useStore, useSurroundings } from "../../store/context.ts";
import { joined } from "../../text/sentences.ts";
import {
  assumption,
  exclusions,
  filters,
  howCounted,
  setting,
  settingParts,
} from "../../text/setting.ts";
import { type Table, toCsv, withConstants } from "../../text/table.ts";
import type { ViewName } from "../../wire/catalogue.ts";
import { DataTable } from "../display/data_table.tsx";
import { Downloads } from "./downloads.tsx";
import { Live } from "../controls/basic.tsx";

/** Only the first sentence in view is read aloud; several at once would drown each other. */
export const Announces = createContext(true);

export function Lead({ text }: { text: string }) {
  const store = useStore();
  const commits = store.commits.value;
  const first = useRef(commits);
  const [spoken, setSpoken] = useState("");
  const announces = useContext(Announces);
  // Words can come and go during a drag. Their room then stays until the release.
  const longest = useRef("");
  const needed = text.replace(/[\d.]*\d/g, (number) => "00.0".padStart(number.length, "0"))
    .replace("lower", "higher");
  if (!store.isDragging || needed.length > longest.current.length) longest.current = needed;
  useEffect(() => {
    if (announces && commits !== first.current) setSpoken(text);
  }, [commits]);
  return (
    <>
      <p
        class="fw-lead"
        data-room={useSurroundings().staticUse ? undefined : longest.current}
      >
        <span>{text}</span>
      </p>
      <Live>
        <span class="fw-unseen" role="status">
          {spoken === text && !store.isDragging ? spoken : ""}
        </span>
      </Live>
    </>
  );
}

/** Numbered markers for the notes that are pinned here. */
export function Markers({ at }: { at(anchor: Anchor): boolean }) {
  const store = useStore();
  return (
    <>
      {store.notes.value.entries.map(({ id, anchor, text }, index) =>
        anchor && at(anchor) && (
          <span
            key={id}
            class="fw-marker"
            role="img"
            title={text}
            aria-label={`Note ${index + 1}: ${text}`}
          >
            {index + 1}
          </span>
        )
      )}
    </>
  );
}

export const isAt = (view: string, group: string[], item: string) => (anchor: Anchor): boolean =>
  anchor.view === view && anchor.item === item && idOf(anchor.group ?? group) === idOf(group);

interface PanelProps {
  name: ViewName;
  lead: string;
  table(): Table;
  /** A table for a report's section, where the view itself leaves figures out. */
  printed?: false | (() => Table);
  /** The rule, where it is not the cutoff's. */
  rule?: string;
  /** The metric on show, which a note on this view is pinned to. */
  item?: string;
  children: ComponentChildren;
}

export function Panel(props: PanelProps) {
  return useSurroundings().staticUse ? <StaticPanel {...props} /> : <LivePanel {...props} />;
}

function StaticPanel({ name, lead, printed, rule, children }: PanelProps) {
  const isPicture = useSurroundings().staticUse === "picture";
  const table = printed && !isPicture && printed();
  const filter = filters(useComparison());
  return (
    <div class="fw-panel">
      <Lead text={lead} />
      {filter && !isPicture && <p class="fw-caveats">{filter}</p>}
      {children}
      {table && <DataTable table={table} label="The figures in this view" />}
      <Source rule={rule} showsDelta={name === "ImpactReadout"} />
    </div>
  );
}

/** Under a picture, all that it must not be read without. */
export function Source(about: { rule?: string; showsDelta?: boolean }) {
  const comparison = useComparison();
  if (useSurroundings().staticUse !== "picture") return null;
  return (
    <p class="fw-source">
      {joined(
        setting(comparison, about),
        assumption(comparison),
        exclusions(comparison),
        howCounted(comparison),
      )}
    </p>
  );
}

function LivePanel({ name, lead, table, rule, item, children }: PanelProps) {
  const store = useStore();
  const comparison = useComparison();
  const [open, setOpen] = useState<"table" | "save" | null>(null);
  const asCsv = () => toCsv(withConstants(table(), settingParts(comparison, rule)));
  const toggle = (which: "table" | "save", text: string) => (
    <button
      type="button"
      class="fw-link"
      aria-expanded={open === which}
      onClick={() => setOpen(open === which ? null : which)}
    >
      {text}
    </button>
  );
  const isMine = (anchor: Anchor) =>
    anchor.view === name &&
    (!anchor.item || (item ? anchor.item === item : name !== "ConfusionTables"));
  return (
    <div class="fw-panel" data-view={name}>
      <div class="fw-heading">
        <Lead text={lead} />
        <Markers at={isMine} />
      </div>
      {children}
      <div class="fw-tools">
        {toggle("table", "Table")}
        {toggle("save", "Download")}
        {store.noteViews.value > 0 && (
          <button
            type="button"
            class="fw-link"
            onClick={() => store.anchor.value = { view: name, group: null, item: item ?? null }}
          >
            Pin a note here
          </button>
        )}
      </div>
      {open === "table" && <DataTable table={table()} label="The figures in this view" />}
      {open === "save" && <Downloads view={name} asCsv={asCsv} />}
    </div>
  );
}
