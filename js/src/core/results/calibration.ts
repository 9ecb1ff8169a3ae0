/** Does a score mean the same in every group? */

import { clamp, divide } from "../arrays.ts";
import type { Comparison } from "../comparison.ts";
import type { Group } from "../counts/study.ts";
import { addTotals, effectiveSize } from "../metrics.ts";
import {
  bare,
  type Estimate,
  katz,
  type Proportion,
  type Verdict,
  verdict,
} from "../stats/intervals.ts";

export interface Band extends Proportion {
  from: number;
  to: number;
  people: number;
}

export function bandRates(comparison: Comparison, group: Group): Band[] {
  const { bands, band_levels, low, high } = comparison.scale;
  return comparison.pool(group).bands(bands).map((band, index) => {
    const totals = addTotals(band);
    const [from, to] = [index, index + 1]
      .map((edge) => band_levels?.[index] ?? clamp(bands[edge], low, high));
    const p = divide(band[1].weight, totals.weight);
    return { from, to, p, n: effectiveSize(totals), people: totals.people };
  });
}

export function calibration(
  comparison: Comparison,
  group: Group,
): { verdict: Verdict; ratio: Estimate } {
  const [own, base] = [bandRates(comparison, group), bandRates(comparison, comparison.reference)];
  let [top, bottom, spread, oneOutside] = [0, 0, 0, false];
  own.forEach((a, index) => {
    const b = base[index];
    if (!a.n || !b.n) return;
    const [total, events, refEvents] = [a.n + b.n, a.p * a.n, b.p * b.n];
    top += events * b.n / total;
    bottom += refEvents * a.n / total;
    spread += (a.n * b.n * (events + refEvents) - events * refEvents * total) / total ** 2;
    oneOutside ||= verdict(katz(a, b, comparison.z), comparison.state.tolerance) === "outside";
  });
  const value = divide(top, bottom);
  const factor = Math.exp(comparison.z * Math.sqrt(spread / (top * bottom)));
  const estimable = top > 0 && bottom > 0 && spread > 1e-9;
  const ratio = estimable ? { value, low: value / factor, high: value * factor } : bare(value);
  const pooled = verdict(ratio, comparison.state.tolerance);
  return { ratio, verdict: pooled === "within" && oneOutside ? "inconclusive" : pooled };
}
