/** A test of one figure against another that agrees with the intervals of their gap. */

import { Z_STEPS, LARGEST_Z } from "@python/core/stats/gaps.ts";
import { interpolate, range, union } from "../arrays.ts";
import type { Estimate } from "./intervals.ts";
import { normalP } from "./special.ts";

/** A figure's interval at any number of standard errors. */
export type Limits = (z: number) => Estimate;

const LADDER = range(Z_STEPS + 1).map((step) => LARGEST_Z * (step / Z_STEPS) ** 2);

/** The level at which the difference's interval reaches zero. */
export function invertedP(own: Limits, base: Limits, inUse: number): number {
  const rungs = union(LADDER, [inUse]);
  const gap = own(0).value - base(0).value;
  const reach = rungs.map((z) => {
    const [higher, lower] = gap > 0 ? [own(z), base(z)] : [base(z), own(z)];
    return Math.hypot(higher.value - higher.low, lower.high - lower.value);
  });
  if (Number.isNaN(reach[0])) return NaN;
  return Math.abs(gap) <= reach[0] ? 1 : normalP(interpolate(Math.abs(gap), reach, rungs));
}
