/** The bundle's entry: widgets import it, and a report runs it. */

import { startPage } from "./page.ts";

export { mountWidget } from "./widget.ts";

startPage();
