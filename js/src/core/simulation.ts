/** The Simulator's population, as in core/simulation.py: normal scores on a scale of 0 to 100. */

import type { Cells } from "./metrics.ts";
import { normalCdf } from "./stats/special.ts";

const [CENTRE, SPREAD, TOP] = [50, 10, 100];

/** The share of people with this outcome whose score is at most `score`. */
export const shareUpTo = (score: number, outcome: number, separation: number): number =>
  normalCdf((score - CENTRE) / SPREAD - (outcome - 0.5) * separation);

export function simulatedCells(prevalence: number, separation: number, cutoff: number): Cells {
  // The top score holds the curve's whole tail, so nobody lies above it.
  const [tn, fn] = [0, 1].map((y) => cutoff >= TOP ? 1 : shareUpTo(cutoff, y, separation));
  const negatives = 1 - prevalence;
  return {
    tp: prevalence * (1 - fn),
    fp: negatives * (1 - tn),
    fn: prevalence * fn,
    tn: negatives * tn,
  };
}

export const simulatedAuc = (separation: number): number => normalCdf(separation / Math.SQRT2);
