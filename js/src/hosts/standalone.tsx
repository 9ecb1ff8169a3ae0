/** A view by its Python name, as a cell or a page shows it. */

import type { ComponentType } from "preact";
import { Notice } from "../components/notices.tsx";
import { rule } from "../text/sentences.ts";
import { found } from "../core/counts/study.ts";
import { useNow, useStore } from "../store/context.ts";
import { VIEWS, whyNot } from "../views/catalogue.ts";
import { CutoffSlider } from "../views/cutoff_slider.tsx";
import { Caveats, Explorer } from "../views/explorer.tsx";
import { GroupPicker } from "../views/group_picker.tsx";
import { Notes } from "../views/notes.tsx";
import { Report } from "./report.tsx";
import { Simulator } from "../views/simulator.tsx";

const WHOLE = new Map(Object.entries({ Explorer, Notes, Report, Simulator }));
const CONTROLS = new Map(
  Object.entries({ CutoffSlider, GroupPicker }) as [string, ComponentType][],
);

export function Standalone({ view }: { view: string }) {
  const Whole = WHOLE.get(view);
  return Whole ? <Whole /> : <Part view={view} />;
}

function Part({ view }: { view: string }) {
  const { study, kernel } = useStore();
  const reason = whyNot(study, view);
  if (reason) return <Notice>{reason}</Notice>;
  const Control = CONTROLS.get(view);
  const View = Control ?? found(VIEWS[view], `view ${view}`)[1];
  const isResult = !Control && view !== "Exercise";
  return (
    <>
      {isResult && (kernel ? <RuleLine /> : (
        <>
          <CutoffSlider />
          <GroupPicker />
        </>
      ))}
      {!Control && <Caveats />}
      <View />
      {Control && <Caveats />}
      {view === "Exercise" && !kernel && <Notes />}
    </>
  );
}

/** Away from the slider, a view says which rule its figures are for. */
const RuleLine = () => <p class="fw-kicker">{rule(useNow())}</p>;
