import { deepStrictEqual as equal, ok } from "node:assert";
import { withChange } from "./entries.ts";
import { toMarkdown } from "./markdown.ts";
import type { Note, NoteChange, State } from "@python/types.ts";

const note = (id: string, text = id, group = "a"): Note => ({
  id,
  text,
  author: null,
  time: "2020-01-01T00:00:00Z",
  state: {} as State,
  anchor: null,
  figures: { rule: "R", groups: [{ group: [group], counts: [1, 2, 3, 4], delta: [0.25, null] }] },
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

Deno.test("Markdown has the figures, with or without an outcome", () => {
  ok(toMarkdown([note("a")], true).includes("| a | 1 | 2 | 3 | 4 | 0.25 | – |"));
  ok(toMarkdown([note("a")], false).includes("| a | 2 | 4 |"));
});

Deno.test("nothing that a user wrote is read as Markdown", () => {
  const text = "<b>[x](y)\n- item\n    1. code\n===\nhttps://a.test";
  const markdown = toMarkdown([note("a", text, "p|q\nr")], true);
  const expected = "&#60;b>\\[x\\](y)  \n\\- item  \n1\\. code  \n&#61;==  \nhttps&#58;//a.test";
  ok(markdown.includes(expected), markdown);
  ok(markdown.includes("| p\\|q r | 1 |"));
});
