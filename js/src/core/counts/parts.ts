/** The parts that a bucket's people are counted in: its negatives and its positives. */

import { PARTS } from "@python/wire/counts.ts";
import { addTotals, type Totals } from "./totals.ts";

export type Part = typeof PARTS[number];
export type ByPart<T> = Record<Part, T>;

/** With no outcome column, everyone is a negative. */
export type Outcome = 0 | 1;
export const OUTCOMES: Outcome[] = [0, 1];

export const partWith = (outcome: Outcome): Part => outcome === 1 ? "positives" : "negatives";

export function byPart<T>(make: (part: Part) => T): ByPart<T> {
  const made = {} as ByPart<T>;
  for (const part of PARTS) made[part] = make(part);
  return made;
}

export const addParts = (totals: ByPart<Totals>): Totals =>
  addTotals(PARTS.map((part) => totals[part]));
