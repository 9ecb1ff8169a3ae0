/** A view by its Python name, as a cell or a page shows it. */

import { Notice } from "../components/frame/notices.tsx";
import { Undo } from "../components/controls/undo.tsx";
import { useComparison, useStore } from "../store/context.ts";
import { statedRule } from "../text/setting.ts";
import { CutoffSlider } from "../widgets/cutoff_slider.tsx";
import { Caveats } from "../widgets/explorer.tsx";
import { GroupPicker } from "../widgets/group_picker.tsx";
import { Notes } from "../widgets/notes.tsx";
import { declared, whyNot } from "../wire/catalogue.ts";
import { componentOf } from "./components.ts";
import { DownloadLink } from "../components/frame/downloads.tsx";

interface Placed {
  view: string;
  /** Among other cells of a lesson, which hold its controls as a notebook's would. */
  isCell?: boolean;
}

export function Standalone({ view, isCell }: Placed) {
  const { kind } = declared(view);
  const View = componentOf(view);
  return kind === "page" ? <View /> : <Part view={view} kind={kind} isCell={isCell} />;
}

/** A view with what it must not be read without; and, with no notebook around it, its controls. */
function Part({ view, kind, isCell }: Placed & { kind: string }) {
  const { study, kernel, notes } = useStore();
  const reason = whyNot(study, view);
  if (reason) return <Notice>{reason}</Notice>;
  const View = componentOf(view);
  return (
    <>
      {kind === "result" && (kernel || isCell ? <RuleLine /> : (
        <>
          {study.about.has_decision && <CutoffSlider />}
          <GroupPicker>
            <Undo />
          </GroupPicker>
        </>
      ))}
      {kind !== "control" && <Caveats />}
      <View />
      {kind === "control" && <Caveats />}
      {kind !== "result" && (
        <div class="fw-tools">
          <Undo />
          {view === "CutoffSlider" && !study.about.decided && <DownloadLink view={view} />}
        </div>
      )}
      {kind === "task" && !kernel && notes.value.entries.length > 0 && <Notes />}
    </>
  );
}

/** Away from the slider, a view says which rule its figures are for. */
const RuleLine = () => (
  <div class="fw-kicker-row">
    <p class="fw-kicker">{statedRule(useComparison())}</p>
    <Undo />
  </div>
);
