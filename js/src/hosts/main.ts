/** The bundle's entry: widgets import it, and a report runs it. */

import type { AnyModel, RenderProps } from "@anywidget/types";
import { mountForm } from "./form.tsx";
import { keepKeys } from "./keys.ts";
import { startPage } from "./page.tsx";
import { mountView } from "./widget.ts";

export function mountWidget(props: RenderProps, link: AnyModel): Promise<void> {
  keepKeys(props.el, props.signal);
  const isForm = link.get("is_asking") !== undefined;
  return isForm ? mountForm(props, link) : mountView(props, link);
}

startPage();
