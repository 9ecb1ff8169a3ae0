/**
 * A test of one figure against another that agrees with the interval of their gap.
 *
 * Some figures, such as AUC and F1, have an interval but no standard test. Their p-value is the
 * level at which the interval of the gap just reaches zero.
 */

import { LARGEST_Z, Z_STEPS } from "@python/core/stats/gaps.ts";
import { interpolate, range, union } from "../arrays.ts";
import type { Estimate } from "./intervals.ts";
import { normalP } from "./special.ts";
import { errorOfGap } from "./correlation.ts";

/** A figure's interval at any number of standard errors. */
export type Limits = (z: number) => Estimate;

/** Values of z to try, closest together at the small ones, where p-values are read. */
const Z_GRID = range(Z_STEPS + 1).map((step) => LARGEST_Z * (step / Z_STEPS) ** 2);

/** The z in use is tried too, so the test rejects just when the interval shown excludes zero. */
export function pFromIntervals(
  own: Limits,
  base: Limits,
  zInUse: number,
  correlation: number,
): number {
  const grid = union(Z_GRID, [zInUse]);
  const gap = own(0).value - base(0).value;
  const [higherLimits, lowerLimits] = gap > 0 ? [own, base] : [base, own];
  // How far the gap's interval extends towards zero, as in `differenceOf`.
  const reach = grid.map((z) => {
    const higher = higherLimits(z);
    const lower = lowerLimits(z);
    return errorOfGap(higher.value - higher.low, lower.high - lower.value, correlation);
  });
  if (Number.isNaN(reach[0])) return NaN;
  if (Math.abs(gap) <= reach[0]) return 1;
  return normalP(interpolate(Math.abs(gap), reach, grid));
}
