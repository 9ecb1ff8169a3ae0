/** The bundle's entry: widgets import it, and a report runs it. */

import { startPage } from "./page.tsx";

export { mountWidget } from "./widget.ts";

startPage();
