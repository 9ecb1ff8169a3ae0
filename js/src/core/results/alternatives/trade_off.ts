/** The impossibility result: prevalence ties PPV, FPR and FNR together (equation 2.6). */

import { NOISE } from "@python/core/arrays.ts";
import {
  LEAST_SHARE,
  REACH,
  SEARCHED_STOPS,
  TIED,
} from "@python/core/results/alternatives/trade_off.ts";
import { divide, thin } from "../../arrays.ts";
import type { Comparison } from "../../comparison.ts";
import type { Group } from "../../counts/study.ts";
import type { Cells } from "../../counts/cells.ts";
import { value } from "../../metrics.ts";

export type Tied = typeof TIED[number];
export type Rates = Record<Tied, number>;

/** Equation 2.6 as a line: FPR = slope * (1 - FNR). */
export const slope = (prevalence: number, ppv: number): number =>
  divide(prevalence * (1 - ppv), (1 - prevalence) * ppv);

/** The value that one rate must take, given the prevalence and the other two. */
export function forced(rate: Tied, prevalence: number, { fpr, fnr, ppv }: Rates): number {
  if (rate === "fpr") return slope(prevalence, ppv) * (1 - fnr);
  if (rate === "fnr") return 1 - divide(fpr, slope(prevalence, ppv));
  const hits = prevalence * (1 - fnr);
  return divide(hits, hits + (1 - prevalence) * fpr);
}

export const tiedRates = (comparison: Comparison, group: Group): Rates => ({
  fpr: comparison.rate("fpr", group),
  fnr: comparison.rate("fnr", group),
  ppv: comparison.rate("ppv", group),
});

export interface Pair {
  cutoff: number;
  referenceCutoff: number;
  /** In the worse of the two rates that are to be kept equal. */
  gap: number;
}

const NO_PAIR: Pair = { cutoff: NaN, referenceCutoff: NaN, gap: NaN };

/** The cutoffs that best match the two kept rates, holding the reference's if that is enough. */
export function closestPair(comparison: Comparison, group: Group, givenUp: Tied): Pair {
  if (comparison.about.decided) return NO_PAIR;
  const { reference } = comparison;
  const stops = thin(comparison.scale.stops, SEARCHED_STOPS);
  const across = (member: Group) => {
    const pool = comparison.pool(member);
    const tables = stops.map((cutoff) => ({ cutoff, cells: pool.counts(cutoff).weight }));
    return keptRates(comparison, tables, givenUp);
  };
  const own = across(group);
  const now = { cutoff: comparison.cutoff(reference), cells: comparison.counts(reference).weight };
  const held = closest(own, keptRates(comparison, [now], givenUp), NO_PAIR);
  return held.gap <= REACH ? held : closest(own, across(reference), held);
}

/** A cutoff, and the two rates there that are to be kept equal. */
interface Candidate {
  cutoff: number;
  first: number;
  second: number;
}

/** A cutoff that flags almost nobody, or almost everybody, decides nothing and is left out. */
function keptRates(
  { study }: Comparison,
  tables: { cutoff: number; cells: Cells }[],
  givenUp: Tied,
): Candidate[] {
  const selection = study.metric("selection_rate");
  const [first, second] = TIED.filter((name) => name !== givenUp).map((name) => study.metric(name));
  const deciding = tables.filter(({ cells }) => {
    const selected = value(selection, cells);
    return selected >= LEAST_SHARE && selected <= 1 - LEAST_SHARE;
  });
  return deciding.map(({ cutoff, cells }) => (
    { cutoff, first: value(first, cells), second: value(second, cells) }
  ));
}

/** The first of the closest pairs, or `toBeat` if none is closer. */
function closest(ofGroup: Candidate[], ofReference: Candidate[], toBeat: Pair): Pair {
  let best = toBeat;
  for (const own of ofGroup) {
    for (const base of ofReference) {
      const gap = Math.max(Math.abs(own.first - base.first), Math.abs(own.second - base.second));
      if (Number.isNaN(gap)) continue;
      if (Number.isNaN(best.gap) || gap < best.gap - NOISE) {
        best = { cutoff: own.cutoff, referenceCutoff: base.cutoff, gap };
      }
    }
  }
  return best;
}
