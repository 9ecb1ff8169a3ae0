/** Notes: making one from the present state, changing a list of them, and exporting them. */

import type { Comparison } from "../core/comparison.ts";
import { count, significant } from "../text/numbers.ts";
import { sample } from "../core/results/impact.ts";
import { OUTCOMES } from "../core/counts/pool.ts";
import { CELLS } from "../core/metrics.ts";
import { rule } from "../text/sentences.ts";
import { labelOf } from "../core/counts/study.ts";
import type { Anchor, Labels, Note, NoteChange, Policy, State } from "../core/wire.ts";

export function figures(comparison: Comparison): Note["figures"] {
  const base = OUTCOMES.map((outcome) => sample(comparison, comparison.reference, outcome).mean);
  const groups = comparison.groups.map((group) => ({
    group: group.labels,
    counts: CELLS.map((cell) => comparison.counts(group).weight[cell]),
    delta: OUTCOMES.map((outcome) => sample(comparison, group, outcome).mean - base[outcome])
      .map((delta) => comparison.about.outcome === null || Number.isNaN(delta) ? null : delta),
  }));
  return { rule: rule(comparison), groups };
}

export function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function newNote(
  comparison: Comparison,
  text: string,
  author: string,
  anchor: Anchor | null,
): Note {
  if (comparison.groups.some((group) => comparison.cutoff(group) !== comparison.asked(group))) {
    throw new Error("The cutoff is still being counted. Save the note again in a moment.");
  }
  return {
    id: randomId(),
    text,
    author: author.trim() || null,
    time: new Date().toISOString().replace(/\.\d+/, ""),
    state: comparison.state,
    anchor,
    figures: figures(comparison),
    fingerprint: comparison.about.fingerprint,
  };
}

export function changed(notes: Note[], change: NoteChange): Note[] {
  if (change.op === "edit") {
    return notes.map((note) => note.id === change.id ? { ...note, text: change.text } : note);
  }
  const moved = change.op === "add" ? change.note : notes.find(({ id }) => id === change.id);
  const rest = notes.filter(({ id }) => id !== moved?.id);
  if (!moved || change.op === "delete") return rest;
  return rest.toSpliced(change.index ?? rest.length, 0, moved);
}

export const notesFile = (notes: Note[]): string =>
  JSON.stringify({ format: "fairwidgets-notes", version: 1, notes }, null, 1);

/** One line in which nothing is read as markup, as in sharing/markdown.py. */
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

/** Code that puts an audit in this state. JSON strings are also Python strings. */
export function toPython(comparison: Comparison): string {
  const { state } = comparison;
  const key = (labels: Labels) => labels.length > 1 ? `(${items(labels)})` : text(labels[0]);
  const dict = (entries: string[]) => `{${entries.join(", ")}}`;
  const ownCutoffs = (model: string) =>
    dict(
      state.group_cutoffs.filter(([name]) => name === model)
        .map(([, labels, cutoff]) => `${key(labels)}: ${cutoff}`),
    );
  const settings: Partial<Record<keyof State | "cutoff", string>> = {
    model: text(state.model),
    cutoff: state.cutoffs.length > 1
      ? dict(state.cutoffs.map(([model, cutoff]) => `${text(model)}: ${cutoff}`))
      : String(comparison.shared),
    group_by: `[${items(state.group_by)}]`,
    groups: state.groups ? `[${state.groups.map(key).join(", ")}]` : "None",
    reference: key(state.reference),
    focus: state.focus ? key(state.focus) : "None",
    group_cutoffs: ownCutoffs(state.model),
    where: dict(state.where.map(([name, kept]) => `${text(name)}: [${items(kept)}]`)),
    metric: text(state.metric),
    policy: policyCode(state.policy),
    tolerance: String(state.tolerance),
    confidence: String(state.confidence),
  };
  const lines = Object.entries(settings).map(([name, code]) => `    ${name}=${code},\n`);
  // Groups' own cutoffs are set one model at a time.
  const others = [...new Set(state.group_cutoffs.map(([model]) => model))]
    .filter((model) => model !== state.model)
    .map((model) =>
      `audit.update(model=${text(model)}, group_by=${settings.group_by}, ` +
      `group_cutoffs=${ownCutoffs(model)})\n`
    );
  return `${others.join("")}audit.update(\n${lines.join("")})`;
}

const text = (value: string): string => JSON.stringify(value);
const items = (values: string[]): string => values.map(text).join(", ");

function policyCode(policy: Policy): string {
  if (policy.kind === "function") return /^\w+$/.test(policy.name) ? policy.name : "audit.policy";
  const { kind, by, ranges, unit, scale } = policy;
  const end = (column: 1 | 2) =>
    by === null
      ? String(ranges[0][column])
      : `{${ranges.map((row) => `${text(row[0])}: ${row[column]}`).join(", ")}}`;
  const parts = [end(1), end(2), by !== null && `by=${text(by)}`, unit && `unit=${text(unit)}`];
  parts.push(scale ? `scale=(${scale.join(", ")})` : "");
  return `fw.${kind === "minmax" ? "MinMax" : "Interpolation"}(${
    parts.filter(Boolean).join(", ")
  })`;
}
