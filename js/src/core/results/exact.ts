/** Where the figures come from that can need more than the page's counts. */

import type { ViewOptions } from "@python/types.ts";
import type { CalibrationGap } from "./calibration/gap.ts";
import type { AucOf } from "./gaps/disparities.ts";
import type { Group } from "../counts/study.ts";
import type { Median } from "./selection/local_law_144.ts";

export interface Exact {
  auc: AucOf;
  /** It is rough while it rests on fewer stops than Python has. */
  calibration(group: Group, confidence?: number): CalibrationGap & { isRough: boolean };
  /** Everyone's, until that of a filter is known. None where the cutoffs decide. */
  median(rule: ViewOptions["AdverseImpact"]["median_rule"]): Median | undefined;
}
