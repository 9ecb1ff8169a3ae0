/** The views, as their Python classes declare them. */

import { knowsErrors } from "../core/metrics.ts";
import { TABS, VIEWS } from "@python/views.ts";
import { found, type Study } from "../core/counts/study.ts";

export type ViewName = keyof typeof VIEWS;

export const declared = (view: string) => found(VIEWS[view as ViewName], `view ${view}`);

export const makesChoices = (view: string): boolean =>
  ["result", "control"].includes(VIEWS[view as ViewName]?.kind);

/** Why this audit cannot have a view, if it cannot. */
export const whyNot = ({ about }: Study, view: string): string | undefined =>
  about.unsupported.find(([name]) => name === view)?.[1];

/** The Explorer's tabs and their views, without those that this audit cannot have. */
export function tabsFor(study: Study): [string, string[]][] {
  const tabOf = (view: string) =>
    !knowsErrors(study.about) && declared(view).opensWithoutOutcome ? TABS[0] : declared(view).tab;
  const isMoved = (view: string) => tabOf(view) !== declared(view).tab;
  const supported = Object.keys(VIEWS).filter((view) => !whyNot(study, view));
  // A view that was moved to the first tab leads it, and so is the one that the Explorer opens on.
  const views = [...supported.filter(isMoved), ...supported.filter((view) => !isMoved(view))];
  return TABS.map((tab): [string, string[]] => [tab, views.filter((view) => tabOf(view) === tab)])
    .filter(([, held]) => held.length);
}

/** The view that the Explorer shows for the state's `tab`. */
export function viewAt(study: Study, tab: string): string {
  const views = tabsFor(study).flatMap(([, held]) => held);
  return views.includes(tab) ? tab : views[0];
}
