/** Notes as Markdown, character for character as Python writes it. */

import { NOT_SHOWN } from "@python/core/counts/factor.ts";
import * as shared from "@python/notes/markdown.ts";
import type { Anchor, Note } from "@python/types.ts";
import { labelOf } from "../core/counts/factor.ts";
import type { Study } from "../core/counts/study.ts";
import { count, thousandths } from "../text/numbers.ts";
import { fill, joined } from "../text/sentences.ts";
import { settingOfNote } from "../text/setting.ts";
import { timeOf, whatChanged } from "./entries.ts";

const everywhere = (pattern: string) => new RegExp(pattern, "g");

const inline = (text: string): string =>
  text.replace(everywhere(shared.SPACES), " ").trim()
    .replace(everywhere(shared.MARKUP), "\\$&")
    .replace(everywhere(shared.NUMBERED), "$1\\$2")
    .replace(everywhere(shared.ENTITIES), (mark) => `&#${mark.charCodeAt(0)};`);

const paragraphs = (text: string): string =>
  text.split(everywhere(shared.LINE_END)).map(inline).join("\n").trim().split(/\n\n+/)
    .map((part) => part.replaceAll("\n", "  \n")).join("\n\n");

function pinned({ view, group, item }: Anchor): string {
  return fill(shared.PINNED, {
    place: [view, labelOf(group ?? []), item].filter(Boolean).join(", "),
  });
}

function table(groups: Note["figures"]["groups"], hasOutcome: boolean): string {
  const headings = hasOutcome ? shared.HEADINGS : shared.HEADINGS_WITHOUT_OUTCOME;
  const rows = groups.map(({ group, counts, delta, withheld }) => {
    const [tp, fp, fn, tn] = counts;
    return [
      inline(labelOf(group)),
      ...(hasOutcome ? counts : [tp + fp + fn + tn, tp + fp])
        .map((people) => withheld ? NOT_SHOWN : (people % 1 ? thousandths : count)(people)),
      ...hasOutcome ? delta.map((value) => thousandths(value ?? NaN)) : [],
    ];
  });
  return [["group", ...headings], ["---", ...headings.map(() => "---:")], ...rows]
    .map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export function toMarkdown(study: Study, notes: Note[]): string {
  const blocks = notes.flatMap((note, index) => {
    const time = `${timeOf(note).toISOString().slice(0, 16).replace("T", " ")} UTC`;
    const [change, { groups }] = [whatChanged(study, note), note.figures];
    return [
      `## Note ${index + 1}`,
      paragraphs(note.text),
      inline([note.author, time].filter(Boolean).join(", ")),
      inline(joined(settingOfNote(study, note), !!note.anchor && pinned(note.anchor))),
      ...change ? [`**${change}**`] : [],
      ...groups.length ? [table(groups, study.about.outcome !== null)] : [],
    ];
  });
  return ["# Notes", ...blocks].join("\n\n") + "\n";
}
