/** Calibration and the other three criteria, as in core/calibration.py and core/criteria.py. */

import type { Comparison } from "../comparison.ts";
import { rateContrast } from "./disparities.ts";
import {
  bare,
  type Estimate,
  katz,
  type Proportion,
  type Verdict,
  verdict,
} from "../stats/intervals.ts";
import { clamp, divide } from "../arrays.ts";
import { addTotals, type Counts, effectiveSize } from "../metrics.ts";
import type { Group } from "../counts/study.ts";

export interface Band extends Proportion {
  from: number;
  to: number;
  people: number;
}

export function bandRates(c: Comparison, group: Group): Band[] {
  const { bands, band_levels, low, high } = c.scale;
  return c.pool(group).bands(bands).map((band, index) => {
    const totals = addTotals(band);
    const [from, to] = [index, index + 1]
      .map((edge) => band_levels?.[index] ?? clamp(bands[edge], low, high));
    const p = divide(band[1].weight, totals.weight);
    return { from, to, p, n: effectiveSize(totals), people: totals.people };
  });
}

export function calibration(c: Comparison, group: Group): { verdict: Verdict; ratio: Estimate } {
  const [own, base] = [bandRates(c, group), bandRates(c, c.reference)];
  let [top, bottom, spread, oneOutside] = [0, 0, 0, false];
  own.forEach((a, index) => {
    const b = base[index];
    if (!a.n || !b.n) return;
    const [total, events, refEvents] = [a.n + b.n, a.p * a.n, b.p * b.n];
    top += events * b.n / total;
    bottom += refEvents * a.n / total;
    spread += (a.n * b.n * (events + refEvents) - events * refEvents * total) / total ** 2;
    oneOutside ||= verdict(katz(a, b, c.z), c.state.tolerance) === "outside";
  });
  const value = divide(top, bottom);
  const factor = Math.exp(c.z * Math.sqrt(spread / (top * bottom)));
  const estimable = top > 0 && bottom > 0 && spread > 1e-9;
  const ratio = estimable ? { value, low: value / factor, high: value * factor } : bare(value);
  const pooled = verdict(ratio, c.state.tolerance);
  return { ratio, verdict: pooled === "within" && oneOutside ? "inconclusive" : pooled };
}

/** The verdict on a criterion that asks for equal rates. */
export function judge(c: Comparison, criterion: string, own: Counts, base: Counts): Verdict {
  const each = c.about.criteria[criterion].map((name) =>
    verdict(rateContrast(c, c.study.metric(name), own, base).ratio, c.state.tolerance)
  );
  if (each.includes("outside")) return "outside";
  return each.includes("inconclusive") ? "inconclusive" : "within";
}

export const criterionNames = (c: Comparison): string[] =>
  c.about.outcome === null ? ["statistical_parity"] : Object.keys(c.about.criteria);

export const criterionVerdict = (c: Comparison, criterion: string, group: Group): Verdict =>
  criterion === "calibration"
    ? calibration(c, group).verdict
    : judge(c, criterion, c.counts(group), c.counts(c.reference));
