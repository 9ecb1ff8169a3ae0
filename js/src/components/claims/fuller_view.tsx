/** From a claim's evidence to a view of the same claim. */

import type { Comparison } from "../../core/comparison.ts";
import type { Claim } from "../../core/results/findings/claim.ts";
import { fullerView } from "../../core/state/evidence.ts";
import { usePageOption, useStore, useSurroundings } from "../../store/context.ts";
import { whyNot } from "../../wire/catalogue.ts";
import { Announces } from "../frame/panel.tsx";

/** The choice that names the view which is open under a list that has no Explorer around it. */
const BENEATH = "_view_beneath";

export function FullerLink({ comparison, claim }: { comparison: Comparison; claim: Claim }) {
  const store = useStore();
  const surroundings = useSurroundings();
  const fuller = fullerView(comparison, claim);
  if (!fuller || whyNot(store.study, fuller.view)) return null;
  const { view, invitation, patch, choices } = fuller;
  const open = (link: HTMLElement) => {
    const whole = link.closest(".fw-explorer, .fw");
    if (surroundings.isExplorer) store.commitFrom(surroundings, { ...patch, tab: view }, choices);
    else store.commitFrom(surroundings, patch, { ...choices, [BENEATH]: view });
    // After a long list, the view's first sentence could otherwise be out of sight.
    requestAnimationFrame(() =>
      whole?.querySelector(`[data-view=${view}] .fw-lead`)?.scrollIntoView({ block: "center" })
    );
  };
  return (
    <button type="button" class="fw-link" onClick={(event) => open(event.currentTarget)}>
      {invitation}
    </button>
  );
}

export function ViewBeneath() {
  const { componentOf, staticUse } = useSurroundings();
  const [view] = usePageOption(BENEATH, "");
  if (!view || staticUse) return null;
  const View = componentOf(view);
  return (
    <Announces.Provider value={false}>
      <View />
    </Announces.Provider>
  );
}
