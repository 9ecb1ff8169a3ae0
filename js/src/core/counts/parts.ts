/** The parts that a bucket's people are counted in: negatives, positives and unknown outcomes. */

import { PARTS } from "@python/wire/counts.ts";
import { addTotals, NOBODY, type Totals } from "./totals.ts";

export type Part = typeof PARTS[number];

export interface ByPart<T> {
  negatives: T;
  positives: T;
  /** Only in an audit where some people have no known outcome. */
  unknown?: T;
}

/** With no outcome column, everyone is a negative. */
export type Outcome = 0 | 1;
export const OUTCOMES: Outcome[] = [0, 1];

export const partWith = (outcome: Outcome) => outcome === 1 ? "positives" : "negatives";

/** The same change made to each part that there is. */
export function mapParts<From, To>(
  parts: ByPart<From>,
  change: (each: From, part: Part) => To,
): ByPart<To> {
  const changed: ByPart<To> = {
    negatives: change(parts.negatives, "negatives"),
    positives: change(parts.positives, "positives"),
  };
  if (parts.unknown !== undefined) changed.unknown = change(parts.unknown, "unknown");
  return changed;
}

/** The totals of the people in the named parts; by default, of everyone. */
export const addParts = (totals: ByPart<Totals>, parts: readonly Part[] = PARTS): Totals =>
  addTotals(parts.map((part) => totals[part] ?? NOBODY));

export const KNOWN_PARTS: Part[] = OUTCOMES.map(partWith);

/** The part with one outcome or, for null, all of them. */
export const partsAmong = (outcome: Outcome | null): readonly Part[] =>
  outcome === null ? PARTS : [partWith(outcome)];
