/** Making a note from the present state, and changing a list of notes. */

import { DATA_CHANGED, RULE_CHANGED } from "@python/notes/markdown.ts";
import type { Study } from "../core/counts/study.ts";
import { CELLS } from "@python/core/formula.ts";
import { NOTES, VERSION } from "@python/storage/json_formats.ts";
import type { Anchor, Choices, Note, NoteChange } from "@python/types.ts";
import type { Comparison } from "../core/comparison.ts";
import { OUTCOMES } from "../core/counts/pool.ts";
import { sample } from "../core/results/gaps/impact.ts";
import { rule } from "../text/sentences.ts";

export function figuresOf(comparison: Comparison): Note["figures"] {
  const base = OUTCOMES.map((outcome) => sample(comparison, comparison.reference, outcome).mean);
  const groups = comparison.groups.map((group) => ({
    group: group.labels,
    counts: CELLS.map((cell) => comparison.counts(group).weight[cell]),
    delta: OUTCOMES.map((outcome) => sample(comparison, group, outcome).mean - base[outcome])
      .map((delta) => comparison.about.outcome === null || Number.isNaN(delta) ? null : delta),
    ...comparison.isWithheld(group) && { withheld: true },
  }));
  return { rule: rule(comparison), groups } as Note["figures"];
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
  choices: Choices,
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
    figures: figuresOf(comparison),
    fingerprint: comparison.about.fingerprint,
    inclusive: comparison.about.inclusive,
    choices,
  };
}

/** Why the note's state no longer gives the figures that it was written on, if it does not. */
export function whatChanged({ about }: Study, note: Note): string {
  if (!about.decided && (note.inclusive ?? about.inclusive) !== about.inclusive) {
    return RULE_CHANGED;
  }
  return note.fingerprint === about.fingerprint ? "" : DATA_CHANGED;
}

/** A time with no zone is in UTC. */
export const timeOf = ({ time }: Note): Date =>
  new Date(/:[\d.]+$/.test(time) && !/T.*[+-]/.test(time) ? `${time}Z` : time);

export function withChange(notes: Note[], change: NoteChange): Note[] {
  if (change.op === "edit") {
    return notes.map((note) => note.id === change.id ? { ...note, text: change.text } : note);
  }
  const moved = change.op === "add" ? change.note : notes.find(({ id }) => id === change.id);
  const rest = notes.filter(({ id }) => id !== moved?.id);
  if (!moved || change.op === "delete") return rest;
  return rest.toSpliced(change.index ?? rest.length, 0, moved);
}

export const notesFile = (notes: Note[]): string =>
  JSON.stringify({ format: NOTES, version: VERSION, notes }, null, 1);
