/** Making a note from the present state, and changing a list of notes. */

import { knowsErrors } from "../core/metrics.ts";
import { DATA_CHANGED, RULE_CHANGED } from "@python/notes/markdown.ts";
import type { Study } from "../core/counts/study.ts";
import { UNCHOSEN } from "@python/core/results/findings/shown.ts";
import { UNKNOWN } from "@python/core/counts/cells.ts";
import { CELLS } from "@python/core/formula.ts";
import type { Anchor, Choices, Note, NoteChange } from "@python/types.ts";
import type { Comparison } from "../core/comparison.ts";
import { type Cells, cellsOf } from "../core/counts/cells.ts";
import { OUTCOMES } from "../core/counts/parts.ts";
import { sample } from "../core/results/gaps/impact.ts";
import { rule } from "../text/setting.ts";

/** What a note keeps of the results: the rule in words, and each group's cells and Δ. */
export function figuresOf(comparison: Comparison): Note["figures"] {
  const hasDelta = knowsErrors(comparison.about) && !comparison.isEstimated;
  const lacksOutcomes = comparison.about.outcomes_unknown !== undefined;
  const referenceMeans = OUTCOMES.map((outcome) =>
    sample(comparison, comparison.reference, outcome).mean
  );
  const groups = comparison.groups.map((group) => {
    const counts = CELLS.map((cell) => comparison.counts(group).weight[cell]);
    const delta = OUTCOMES.map((outcome) => {
      const gap = sample(comparison, group, outcome).mean - referenceMeans[outcome];
      return hasDelta && !Number.isNaN(gap) ? gap : null;
    });
    const { weight } = comparison.counts(group);
    const unknown = UNKNOWN.map((name) => weight[name]);
    const figures = { group: group.labels, counts, delta, ...lacksOutcomes ? { unknown } : {} };
    return comparison.isWithheld(group) ? { ...figures, withheld: true } : figures;
  });
  return { rule: rule(comparison), groups } as Note["figures"];
}

/** A group's counts, as a note kept them. */
export const cellsKept = ({ counts, unknown }: Note["figures"]["groups"][0]): Cells =>
  cellsOf([...counts, ...unknown ?? []]);

/** 32 hexadecimal digits. `crypto.randomUUID` is missing from pages served without HTTPS. */
export function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * A note on a comparison as it is shown, as a file stores it.
 *
 * Its state has the focus and the metric that its author saw, and no direction but a stated one.
 */
export function newNote(
  comparison: Comparison,
  text: string,
  author: string,
  anchor: Anchor | null,
  choices: Choices,
): Note {
  // Until Python has counted a cutoff between two stops, the figures are those of another cutoff.
  if (comparison.groups.some((group) => comparison.cutoff(group) !== comparison.asked(group))) {
    throw new Error("The cutoff is still being counted. Save the note again in a moment.");
  }
  const { state, filledIn } = comparison;
  const { fingerprint, full_fingerprint } = comparison.about;
  return {
    id: randomId(),
    text,
    author: author.trim() || null,
    time: new Date().toISOString().replace(/\.\d+/, ""), // In whole seconds, as Python writes it.
    state: filledIn.includes("favorable") ? { ...state, favorable: null } : state,
    unchosen: filledIn.filter((name) => name in UNCHOSEN),
    anchor,
    figures: figuresOf(comparison),
    fingerprint,
    ...full_fingerprint ? { full_fingerprint } : {},
    inclusive: comparison.about.inclusive,
    choices,
  };
}

/** Why the note's state no longer gives the figures that it was written on, if it does not. */
export function whatChanged({ about }: Study, note: Note): string {
  const wasInclusive = note.inclusive ?? about.inclusive;
  if (!about.decided && wasInclusive !== about.inclusive) return RULE_CHANGED;
  // An older note's fingerprint covers only those with a known outcome.
  const written = note.full_fingerprint ?? note.fingerprint;
  return written === about.fingerprint || written === about.full_fingerprint ? "" : DATA_CHANGED;
}

/** A time with no zone is in UTC, where JavaScript would take it for local time. */
export function timeOf({ time }: Note): Date {
  const endsInClockTime = /:[\d.]+$/.test(time);
  const hasOffset = /T.*[+-]/.test(time);
  return new Date(endsInClockTime && !hasOffset ? `${time}Z` : time);
}

/** The list after one change. A change that is repeated, or whose note has gone, does no harm. */
export function withChange(notes: Note[], change: NoteChange): Note[] {
  const without = (id: string) => notes.filter((note) => note.id !== id);
  switch (change.op) {
    case "add": {
      const others = without(change.note.id);
      return others.toSpliced(change.index ?? others.length, 0, change.note);
    }
    case "edit":
      return notes.map((note) => note.id === change.id ? { ...note, text: change.text } : note);
    case "move": {
      const moved = notes.find((note) => note.id === change.id);
      const others = without(change.id);
      return moved ? others.toSpliced(change.index, 0, moved) : others;
    }
    case "delete":
      return without(change.id);
  }
}
