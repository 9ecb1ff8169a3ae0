/** Where the figures come from that can need more than the page's counts. */

import type { ExtraCount, ViewOptions } from "@python/types.ts";
import type { Comparison } from "../comparison.ts";
import type { CalibrationGap } from "./calibration/gap.ts";
import type { AucOf } from "./gaps/disparities.ts";
import type { Group } from "../counts/study.ts";
import type { Median } from "./selection/local_law_144.ts";

export interface Exact {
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
