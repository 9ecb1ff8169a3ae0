/** Notes as Markdown, in which nothing that a user wrote is read as markup. */

import type { Note } from "@python/types.ts";
import { labelOf } from "../core/counts/study.ts";
import { count, significant } from "../text/numbers.ts";

const escaped = (text: string): string =>
  text.trim().replace(/\s+/g, " ")
    .replace(/[\\`*_[\]{}|#!]|^[-+>]|(?<=www)\./g, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2")
    .replace(/[&<~$@]|^[=:]|:(?=\/\/)/g, (mark) => `&#${mark.charCodeAt(0)};`);

export function toMarkdown(notes: Note[], hasOutcome: boolean): string {
  const headings = hasOutcome ? ["TP", "FP", "FN", "TN", "Δ (0)", "Δ (1)"] : ["Flagged", "Not"];
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  return notes.map(({ text, author, time, figures }, index) =>
    [
      `## Note ${index + 1}`,
      text.split("\n").map(escaped).join("  \n"),
      escaped([author, time, figures.rule].filter(Boolean).join(" · ")),
      [
        line(["Group", ...headings]),
        line(["---", ...headings.map(() => "---:")]),
        ...figures.groups.map(({ group, counts, delta }) =>
          line([
            escaped(labelOf(group)),
            ...counts.filter((_, cell) => hasOutcome || cell % 2).map(count),
            ...hasOutcome ? delta.map((value) => significant(value ?? NaN)) : [],
          ])
        ),
      ].join("\n"),
    ].join("\n\n")
  ).join("\n\n") + "\n";
}
