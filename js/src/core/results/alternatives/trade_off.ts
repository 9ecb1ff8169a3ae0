/** Equation 2.6 and the three strategies. */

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

/** The cutoffs that best match the two kept rates, holding the reference's if that is enough. */
export function closestPair(comparison: Comparison, group: Group, givenUp: Tied) {
  let best = { cutoff: NaN, referenceCutoff: NaN, gap: NaN };
  if (comparison.about.decided) return best;
  const kept = TIED.filter((name) => name !== givenUp).map((name) => comparison.study.metric(name));
  const candidate = (cutoff: number, cells: Cells) => {
    const selected = value(comparison.study.metric("selection_rate"), cells);
    const decides = selected >= LEAST_SHARE && selected <= 1 - LEAST_SHARE;
    return decides ? [{ cutoff, rates: kept.map((metric) => value(metric, cells)) }] : [];
  };
  const across = (member: Group) =>
    thin(comparison.scale.stops, SEARCHED_STOPS)
      .flatMap((stop) => candidate(stop, comparison.pool(member).counts(stop).weight));
  const own = across(group);
  const search = (bases: typeof own) => {
    for (const { cutoff, rates } of own) {
      for (const base of bases) {
        const gap = Math.max(
          Math.abs(rates[0] - base.rates[0]),
          Math.abs(rates[1] - base.rates[1]),
        );
        if (!Number.isNaN(gap) && !(gap >= best.gap - 1e-12)) {
          best = { cutoff, referenceCutoff: base.cutoff, gap };
        }
      }
    }
  };
  search(
    candidate(
      comparison.cutoff(comparison.reference),
      comparison.counts(comparison.reference).weight,
    ),
  );
  if (!(best.gap <= REACH)) search(across(comparison.reference));
  return best;
}
