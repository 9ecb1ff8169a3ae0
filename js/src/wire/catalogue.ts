/** The views, as their Python classes declare them. */

import { VIEW_MODULES } from "@python/view_modules.ts";
import { TABS, VIEWS } from "@python/views.ts";
import type { ComponentType } from "preact";
import { found, type Study } from "../core/counts/study.ts";

export type ViewName = keyof typeof VIEWS;

export const declared = (view: string) => found(VIEWS[view as ViewName], `view ${view}`);

export const makesChoices = (view: string): boolean =>
  ["result", "control"].includes(VIEWS[view as ViewName]?.kind);

/** A view's file exports its component under the view's own name. */
export const componentOf = (view: string): ComponentType =>
  Reflect.get(VIEW_MODULES()[view as ViewName], view);

/** Why this audit cannot have a view, if it cannot. */
export const whyNot = ({ about }: Study, view: string): string | undefined =>
  about.unsupported.find(([name]) => name === view)?.[1];

/** The Explorer's tabs and their views, without those that this audit cannot have. */
export function tabsFor(study: Study): [string, string[]][] {
  const tabOf = (view: string) =>
    study.about.outcome === null && declared(view).opensWithoutOutcome
      ? TABS[0]
      : declared(view).tab;
  const views = Object.keys(VIEWS).filter((view) => !whyNot(study, view))
    .sort((a, b) => +(tabOf(b) !== declared(b).tab) - +(tabOf(a) !== declared(a).tab));
  return TABS.map((tab): [string, string[]] => [tab, views.filter((view) => tabOf(view) === tab)])
    .filter(([, held]) => held.length);
}

/** The view that the Explorer shows for the state's `tab`. */
export function viewAt(study: Study, tab: string): string {
  const views = tabsFor(study).flatMap(([, held]) => held);
  return views.includes(tab) ? tab : views[0];
}
