/** Where the figures come from that can need more than the page's counts. */

import type { ExtraCount, ViewOptions } from "@python/types.ts";
import type { Comparison } from "../comparison.ts";
import type { CalibrationGap } from "./calibration/gap.ts";
import type { Claim } from "./findings/claim.ts";
import type { AucOf } from "./gaps/disparities.ts";
import type { Group } from "../counts/study.ts";
import type { Median } from "./selection/local_law_144.ts";

/** The real ones among the claims that only Python has, and what it says of the others. */
export interface PythonClaims {
  claims: Claim[];
  comparisons: number;
  remarks: { kind: string; sentence: string }[];
  /** Whether they are still on their way. */
  isAwaited?: boolean;
  /** Why they cannot be had. */
  error?: string;
}

export interface Exact {
  pythonClaims(): PythonClaims;
  auc: AucOf;
  /** The same figures under another model. */
  under(model: string): Exact;
  /** Python's cutoff at which a model flags as many as `now` does, if it has answered for `now`. */
  matched(
    now: Comparison,
    model: string,
  ): { cutoff: number; extra_counts: ExtraCount[] } | undefined;
  /** It is rough while it rests on fewer stops than Python has. */
  calibration(group: Group, confidence?: number): CalibrationGap & { isRough: boolean };
  /** Everyone's, until that of a filter is known. None where the cutoffs decide. */
  median(rule: ViewOptions["AdverseImpact"]["median_rule"]): Median | undefined;
}
