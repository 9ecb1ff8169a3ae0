/** The Simulator's population: normal scores on a scale of 0 to 100. */

import { CENTRE, SPREAD, TOP_SCORE } from "@python/core/simulation.ts";
import type { Cells } from "./counts/cells.ts";
import { normalCdf } from "./stats/special.ts";

/** The share of people with this outcome whose score is at most `score`. */
export const shareUpTo = (score: number, outcome: number, separation: number): number =>
  normalCdf((score - CENTRE) / SPREAD - (outcome - 0.5) * separation);

export function simulatedCells(prevalence: number, separation: number, cutoff: number): Cells {
  // The top score holds the curve's whole tail, so nobody lies above it.
  const [tn, fn] = [0, 1].map((y) => cutoff >= TOP_SCORE ? 1 : shareUpTo(cutoff, y, separation));
  const negatives = 1 - prevalence;
  return {
    tp: prevalence * (1 - fn),
    fp: negatives * (1 - tn),
    fn: prevalence * fn,
    tn: negatives * tn,
  };
}

export const simulatedAuc = (separation: number): number => normalCdf(separation / Math.SQRT2);
