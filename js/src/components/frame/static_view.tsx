/** A view at one state and with no controls: a section of a report, or a picture. */

import { signal } from "@preact/signals";
import type { Choices, State } from "@python/types.ts";
import { useMemo } from "preact/hooks";
import { Context, type Surroundings, useSurroundings } from "../../store/context.ts";
import { Boundary } from "./notices.tsx";

interface Props {
  view: string;
  /** The Simulator has none. */
  state?: State;
  choices: Choices;
  use?: Surroundings["staticUse"];
}

export function StaticView({ view, state, choices, use = "section" }: Props) {
  const { store, theme, componentOf } = useSurroundings();
  const surroundings = useMemo((): Surroundings => ({
    store: state && store?.fixedAt(state),
    options: signal(choices),
    saveOptions() {},
    theme,
    componentOf,
    isExplorer: false,
    lasting: new Map(),
    staticUse: use,
  }), []);
  const View = componentOf(view);
  return (
    <div class="fw-static" data-static-view={view}>
      <Context.Provider value={surroundings}>
        <Boundary>
          <View />
        </Boundary>
      </Context.Provider>
    </div>
  );
}
