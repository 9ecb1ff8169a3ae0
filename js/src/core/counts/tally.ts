/** One model's scores, as Python counted them for each bucket and part. */

import type { Scale, Slice } from "@python/types.ts";
import { type ByPart, mapParts } from "./parts.ts";
import { completed, mapSums, type SentSums, type Sums } from "./totals.ts";

export type Numbers = ArrayLike<number>;

/** Each array has an entry for each bucket. */
export type BucketTotals = ByPart<SentSums<Numbers>>;
export type BucketMoments = ByPart<{ mean: Numbers; variance: Numbers }>;

export interface Tally {
  scale: Scale;
  /** Whether a score that equals the cutoff is flagged. */
  inclusive: boolean;
  /**
   * A step is the people whom one stop flags and the next does not. Each array has all the steps
   * of the first bucket, then all those of the second, and so on.
   */
  steps: ByPart<Sums<Numbers>>;
  scoreMoments: BucketMoments;
  /** Those at or below everyone's median. */
  upToMedian: BucketTotals;
}

/** A model's arrays. The scale says where each lies in the packed bytes, and `read` fetches it. */
export function readTally(scale: Scale, inclusive: boolean, read: (at: Slice) => Numbers): Tally {
  const readSums = (sent: ByPart<SentSums<Slice>>) =>
    mapParts(sent, (sums) => mapSums(completed(sums), read));
  return {
    scale,
    inclusive,
    steps: readSums(scale.steps),
    scoreMoments: mapParts(scale.moments, ({ mean, variance }) => (
      { mean: read(mean), variance: read(variance) }
    )),
    upToMedian: readSums(scale.up_to_median),
  };
}
