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

/** The Explorer's questions and their views, without those that this audit cannot have. */
export function tabsFor(study: Study): [string, string[]][] {
  const views = Object.keys(VIEWS).filter((view) => !whyNot(study, view));
  const under = (tab: string) => views.filter((view) => declared(view).tab === tab);
  return TABS.map((tab): [string, string[]] => [tab, under(tab)]).filter(([, held]) => held.length);
}

/**
 * The view that the state's `tab` names. Where it names none the Explorer shows its Overview, and
 * this is the view that stands for the Overview elsewhere, as under a note.
 */
export function viewAt(study: Study, tab: string): string {
  const views = tabsFor(study).flatMap(([, held]) => held);
  if (views.includes(tab)) return tab;
  if (!study.about.has_decision) return "Amounts";
  const withoutErrors = views.find((view) => declared(view).opensWithoutOutcome);
  return !knowsErrors(study.about) && withoutErrors ? withoutErrors : views[0];
}
