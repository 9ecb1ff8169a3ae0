import { deepStrictEqual as equal } from "node:assert";
import type { Note, State } from "@python/types.ts";
import { notesFile } from "./file.ts";

const DEFAULTS = { metric: "fpr", tab: "" } as State;

/** The heading of a file of notes with these states, if `metric` were newer than 0.2.0. */
function heading(...states: Partial<State>[]) {
  const notes = states.map((state) => ({ state }) as Note);
  const { version, requires } = JSON.parse(notesFile(notes, DEFAULTS, ["metric"]));
  return { version, requires };
}

Deno.test("notes that need nothing new stay at version 1", () => {
  equal(heading(DEFAULTS, { tab: "Strata" }), { version: 1, requires: [] });
});

Deno.test("one note that uses a newer field makes the file require it", () => {
  equal(heading(DEFAULTS, { metric: "fnr" }), { version: 2, requires: ["metric"] });
});
