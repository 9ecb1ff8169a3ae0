/** Every view's component. Views reach it through their surroundings, since it imports them all. */

import { VIEW_MODULES } from "@python/view_modules.ts";
import type { ComponentType } from "preact";
import type { ViewName } from "../wire/catalogue.ts";

/** A view's file exports its component under the view's own name. */
export const componentOf = (view: string): ComponentType =>
  Reflect.get(VIEW_MODULES[view as ViewName], view);
