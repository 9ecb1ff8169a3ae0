/** The Simulator's population: normal scores on a scale of 0 to 100. */

import { CENTRE, SPREAD, TOP_SCORE } from "@python/core/simulation.ts";
import type { Cells } from "./counts/cells.ts";
import { normalCdf } from "./stats/special.ts";

/** The share of people with this outcome whose score is at most `score`. */
export const shareUpTo = (score: number, outcome: number, separation: number): number =>
  normalCdf((score - CENTRE) / SPREAD - (outcome - 0.5) * separation);

/** The share of the population in each cell. */
export function simulatedCells(prevalence: number, separation: number, cutoff: number): Cells {
  // The top score holds the curve's whole tail, so nobody lies above it.
  const notFlagged = (outcome: number) =>
    cutoff >= TOP_SCORE ? 1 : shareUpTo(cutoff, outcome, separation);
  const tnr = notFlagged(0);
  const fnr = notFlagged(1);
  return {
    tp: prevalence * (1 - fnr),
    fp: (1 - prevalence) * (1 - tnr),
    fn: prevalence * fnr,
    tn: (1 - prevalence) * tnr,
  };
}

/** `separation` is the distance between the two outcomes' means, in standard deviations. */
export const simulatedAuc = (separation: number): number => normalCdf(separation / Math.SQRT2);
