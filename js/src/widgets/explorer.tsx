import { useEffect, useRef } from "preact/hooks";
import { Segmented } from "../components/controls/basic.tsx";
import { DirectionQuestion } from "../components/controls/direction.tsx";
import { Boundary } from "../components/frame/notices.tsx";
import { ReportDrawer } from "../components/frame/report_drawer.tsx";
import { Undo } from "../components/controls/undo.tsx";
import { useLastingState, useStore, useSurroundings } from "../store/context.ts";
import { joined } from "../text/sentences.ts";
import { assumption, exclusions, expectedCounts, filters, howCounted } from "../text/setting.ts";
import { declared, tabsFor } from "../wire/catalogue.ts";
import { CutoffSlider } from "./cutoff_slider.tsx";
import { GroupPicker } from "./group_picker.tsx";
import { Notes, Tour, useTakesNotes } from "./notes.tsx";
import { Overview } from "./overview.tsx";

/** The state names no view while the Overview is open. */
const OVERVIEW: [string, string[]] = ["Overview", [""]];
/** One word of each question, for a screen on which the questions would not fit in a row. */
const IN_A_WORD: Record<string, string> = {
  "Who is affected?": "Who",
  "How big is the gap?": "Gap",
  "Which criteria hold?": "Criteria",
  "What could change?": "Change",
  "Are labels right?": "Labels",
};

/** What is assumed, and who is left out. Every view shows this, so that no figure lacks it. */
export function Caveats() {
  const store = useStore();
  const comparison = store.settled.value;
  const { isExplorer } = useSurroundings();
  const text = joined(
    !isExplorer && assumption(comparison), // The Explorer asks.
    filters(comparison),
    exclusions(comparison),
    expectedCounts(comparison.about, comparison.state),
    howCounted(comparison),
    store.caveat.value,
  );
  return text ? <p class="fw-caveats">{text}</p> : null;
}

export function Explorer() {
  const store = useStore();
  const comparison = store.settled.value;
  const tabs = [OVERVIEW, ...tabsFor(store.study)];
  const open = tabs.find(([, views]) => views.includes(comparison.state.tab)) ?? OVERVIEW;
  const view = open === OVERVIEW ? "" : comparison.state.tab;
  const { componentOf } = useSurroundings();
  const View = open === OVERVIEW ? Overview : componentOf(view);
  const [drawer, setDrawer] = useLastingState<"notes" | "report" | null>("drawer", null);
  const { kernel, anchor, notes } = store;
  useTakesNotes();
  const panel = useRef<HTMLDivElement>(null);
  useEffect(() => anchor.value ? setDrawer("notes") : undefined, [anchor.value]);

  const step = (event: KeyboardEvent) => {
    const by = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[event.key];
    if (!by) return;
    const next = (tabs.indexOf(open) + by) % tabs.length;
    store.commit({ tab: tabs[next][1][0] });
    ((event.currentTarget as HTMLElement).children[next] as HTMLElement).focus();
  };
  const opener = (which: "notes" | "report", text: string) => (
    <button
      type="button"
      aria-expanded={drawer === which}
      onClick={() => setDrawer(drawer === which ? null : which)}
    >
      {text}
    </button>
  );
  const focusOnPanel = () => panel.current?.focus({ preventScroll: true });
  const hasDecision = comparison.about.has_decision;
  const { length } = notes.value.entries;
  return (
    <div class="fw-explorer" data-view="Explorer" onFocusIn={hasDecision ? keepInSight : undefined}>
      {hasDecision && <CutoffSlider isBesideTables={open === OVERVIEW} />}
      <GroupPicker question={<DirectionQuestion onAnswer={focusOnPanel} />}>
        <div class="fw-row fw-actions">
          <Undo />
          {opener("notes", length ? `Notes (${length})` : "Notes")}
          {kernel && opener("report", "Report")}
        </div>
      </GroupPicker>
      <Caveats />
      {drawer === "notes" && (
        <div class="fw-drawer">
          <Notes />
        </div>
      )}
      {drawer !== "notes" && !kernel && <Tour />}
      {drawer === "report" && kernel && <ReportDrawer kernel={kernel} />}
      <div class="fw-tabs" role="tablist" aria-label="Questions" onKeyDown={step}>
        {tabs.map((tab) => (
          <button
            type="button"
            role="tab"
            key={tab[0]}
            aria-label={tab[0]}
            data-word={IN_A_WORD[tab[0]] ?? tab[0]}
            aria-selected={tab === open}
            tabIndex={tab === open ? 0 : -1}
            onClick={() => store.commit({ tab: tab[1][0] })}
          >
            <span>{tab[0]}</span>
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-label={open[0]} tabIndex={-1} ref={panel}>
        {open[1].length > 1 && (
          <div class="fw-subtabs">
            <Segmented
              label="View"
              value={view}
              choices={open[1].map((name) => [name, declared(name).title] as const)}
              onChange={(tab) =>
                store.commit({ tab })}
            />
          </div>
        )}
        <Boundary key={view}>
          <View />
        </Boundary>
      </div>
    </div>
  );
}

/** The browser thinks that a control under the sticky slider is in view. */
function keepInSight({ target, currentTarget }: FocusEvent): void {
  const control = target as HTMLElement;
  const slider = (currentTarget as HTMLElement).firstElementChild;
  if (!slider || slider.contains(control) || !control.matches(":focus-visible")) return;
  const { top, height } = control.getBoundingClientRect();
  if (top < slider.getBoundingClientRect().bottom) {
    control.style.scrollMarginTop = `${slider.clientHeight + 8}px`;
    control.scrollIntoView({ block: height > innerHeight / 2 ? "start" : "center" });
  }
}
