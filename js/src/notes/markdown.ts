/** Notes as Markdown, character for character as Python writes it. */

import { sum } from "../core/arrays.ts";
import { NOT_SHOWN } from "@python/core/counts/factor.ts";
import * as shared from "@python/notes/markdown.ts";
import type { Note } from "@python/types.ts";
import { quoted } from "../core/counts/names.ts";
import type { Study } from "../core/counts/study.ts";
import { count, fixed, thousandths } from "../text/numbers.ts";
import { fill, joined } from "../text/sentences.ts";
import { settingOfNote } from "../text/setting.ts";
import { timeOf, whatChanged } from "./entries.ts";

type GroupFigures = Note["figures"]["groups"][number];

export function toMarkdown(study: Study, notes: Note[]): string {
  const blocks = notes.flatMap((note, index) => [
    `## Note ${index + 1}`,
    ...blocksOfNote(study, note),
  ]);
  return ["# Notes", ...blocks].join("\n\n") + "\n";
}

function blocksOfNote(study: Study, note: Note): string[] {
  const toTheMinute = timeOf(note).toISOString().slice(0, "YYYY-MM-DDTHH:MM".length);
  const time = `${toTheMinute.replace("T", " ")} UTC`;
  const byline = note.author ? `${note.author}, ${time}` : time;
  const blocks = [
    paragraphs(note.text),
    inline(byline),
    inline(joined(settingOfNote(study, note, { showsDelta: true }), pinned(study, note))),
  ];
  const change = whatChanged(study, note);
  if (change) blocks.push(`**${change}**`);
  if (note.figures.groups.length) blocks.push(table(study, note));
  return blocks;
}

function pinned(study: Study, { anchor, state }: Note): string {
  if (!anchor) return "";
  const group = study.groupNamed(state.group_by, anchor.group ?? []);
  const parts = [anchor.view, quoted(group), anchor.item];
  return fill(shared.PINNED, { place: parts.filter(Boolean).join(", ") });
}

function table(study: Study, { figures, state }: Note): string {
  const hasOutcome = study.about.outcome !== null;
  const ofUnknown = figures.groups.some(({ unknown }) => unknown)
    ? [shared.HEADING_OF_UNKNOWN]
    : [];
  const withDecision = hasOutcome
    ? [...shared.HEADINGS, ...ofUnknown]
    : shared.HEADINGS_WITHOUT_OUTCOME;
  const ofCounts = study.about.has_decision ? withDecision : shared.HEADINGS_WITHOUT_DECISION;
  const { amounts = [] } = figures;
  const headings = [...ofCounts, ...amounts.map(({ name }) => inline(fill(shared.MEAN, { name })))];
  const rows = [
    ["group", ...headings],
    ["---", ...headings.map(() => "---:")], // Figures are aligned to the right.
    ...figures.groups.map((group) => [
      inline(study.groupNamed(state.group_by, group.group)),
      ...figuresOf(group, hasOutcome).slice(0, ofCounts.length),
      ...amounts.map(({ decimals }, at) => fixed(decimals)(group.means?.[at] ?? NaN)),
    ]),
  ];
  return rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function figuresOf(figures: GroupFigures, hasOutcome: boolean): string[] {
  const [tp, fp, fn, tn] = figures.counts;
  const counts = hasOutcome ? [tp, fp, fn, tn] : [tp + fp + fn + tn, tp + fp];
  const written = (people: number) => figures.withheld ? NOT_SHOWN : countText(people);
  const cells = counts.map(written);
  if (hasOutcome) {
    cells.push(...figures.delta.map((gap) => thousandths(gap ?? NaN)));
    cells.push(written(sum(figures.unknown ?? [])));
  }
  return cells;
}

/** A number of people, or a sum of weights, which need not be whole. */
function countText(people: number): string {
  return Number.isInteger(people) ? count(people) : thousandths(people);
}

const everywhere = (pattern: string) => new RegExp(pattern, "g");

/** The text on one line, with all that Markdown would act on escaped. */
function inline(text: string): string {
  return text.replace(everywhere(shared.SPACES), " ").trim()
    .replace(everywhere(shared.MARKUP), "\\$&")
    .replace(everywhere(shared.NUMBERED), "$1\\$2")
    .replace(everywhere(shared.ENTITIES), (mark) => `&#${mark.charCodeAt(0)};`);
}

/** The text escaped, with its paragraphs and line breaks kept. */
function paragraphs(text: string): string {
  const lines = text.split(everywhere(shared.LINE_END)).map(inline);
  const parts = lines.join("\n").trim().split(/\n\n+/);
  // Markdown keeps a line break only after two spaces.
  return parts.map((paragraph) => paragraph.replaceAll("\n", "  \n")).join("\n\n");
}
