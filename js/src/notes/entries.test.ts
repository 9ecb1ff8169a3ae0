import { deepStrictEqual as equal } from "node:assert";
import { withChange } from "./entries.ts";
import type { Note, NoteChange, State } from "@python/types.ts";

const note = (id: string): Note => ({
  id,
  text: id,
  author: null,
  time: "2020-01-01T00:00:00Z",
  state: {} as State,
  anchor: null,
  figures: { rule: "R", groups: [] },
  fingerprint: "",
});
const NOTES = [..."abc"].map((id) => note(id));
const after = (change: NoteChange) => withChange(NOTES, change).map(({ text }) => text).join("");

Deno.test("notes are added, edited, moved and deleted", () => {
  equal(after({ op: "add", note: note("d") }), "abcd");
  equal(after({ op: "add", note: note("d"), index: 0 }), "dabc");
  equal(after({ op: "edit", id: "b", text: "x" }), "axc");
  equal(after({ op: "move", id: "a", index: 2 }), "bca");
  equal(after({ op: "delete", id: "b" }), "ac");
});

Deno.test("a repeated or stale change does no harm", () => {
  equal(after({ op: "add", note: note("c") }), "abc");
  equal(after({ op: "delete", id: "gone" }), "abc");
  equal(after({ op: "move", id: "gone", index: 0 }), "abc");
});
