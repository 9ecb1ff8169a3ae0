/** The counts, as Python packed them. */

import type { About, Layout } from "@python/types.ts";
import { Study } from "../core/counts/study.ts";

export function unpacked(about: About, layout: Layout, base64: string): Study {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  return new Study(about, layout, bytes.buffer);
}
