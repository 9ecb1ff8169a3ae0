/** All the code that each widget carries: it fetches the shared bundle, once per page. */

import type { AnyModel, InitializeProps, RenderProps } from "@anywidget/types";

type Bundle = { mountWidget(props: RenderProps, link: AnyModel): Promise<void> };
const page = globalThis as { fairwidgetsBundles?: Map<string, Promise<Bundle>> };

async function unpack(base64: string): Promise<Bundle> {
  // A loop, since `Uint8Array.from` takes ten times as long, and the first view waits for this.
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const source = await new Response(stream).text();
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  return await import(url).finally(() => URL.revokeObjectURL(url));
}

function bundleOf(link: Pick<AnyModel, "get">): Promise<Bundle> {
  const bundles = page.fairwidgetsBundles ??= new Map();
  const digest = link.get("digest");
  if (!bundles.has(digest)) bundles.set(digest, unpack(link.get("bundle")));
  return bundles.get(digest);
}

/** Jupyter has a view's model well before Python displays it, so the bundle can load meanwhile. */
async function loadEarly(model: AnyModel): Promise<void> {
  const id = model.get("_link").replace("anywidget:", "");
  await bundleOf(await model.widget_manager.get_model(id));
}

/** Not awaited: a widget that is slow to start stops hearing Python. `render` reports any fault. */
function initialize({ model }: InitializeProps): void {
  loadEarly(model).catch(() => {});
}

const TOO_OLD =
  "This view needs marimo 0.23.14 or later; or, in Jupyter, anywidget 0.11 or later " +
  "where Jupyter runs. Upgrade, start it again, and reload the page.";

async function render(props: RenderProps): Promise<void> {
  try {
    const link = await props.host.getModel(props.model.get("_link"));
    const bundle = await bundleOf(link);
    if (!props.signal.aborted) await bundle.mountWidget(props, link);
  } catch (error) {
    props.el.setAttribute("role", "alert");
    props.el.textContent = props.host
      ? `fairwidgets could not draw this view: ${error}. Run the cell again, or reload the page.`
      : TOO_OLD;
  }
}

export default { initialize, render };
