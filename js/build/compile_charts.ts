/** Altair's Vega-Lite in, Vega out. The page then needs no Vega-Lite, and compiles nothing. */

import { compile, type TopLevelSpec } from "vega-lite";

const specs: Record<string, TopLevelSpec> = await new Response(Deno.stdin.readable).json();
const compiled = Object.entries(specs).map(([family, spec]) => {
  const { $schema: _, ...vega } = compile(spec).spec;
  return [family, vega];
});
console.log(JSON.stringify(Object.fromEntries(compiled)));
