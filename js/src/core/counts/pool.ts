/** Some buckets' scores taken together: running totals at every stop, so any count is a lookup. */

import type { ExtraCount } from "@python/types.ts";
import { countUpTo, range, sum } from "../arrays.ts";
import { type Moments, poolMoments } from "../stats/moments.ts";
import { type Counts, countsOf } from "./cells.ts";
import {
  addParts,
  type ByPart,
  KNOWN_PARTS,
  mapParts,
  type Outcome,
  type Part,
  partWith,
} from "./parts.ts";
import type { BucketMoments, BucketTotals, Numbers, Tally } from "./tally.ts";
import { completed, mapSums, NOBODY, subtractTotals, type Sums, type Totals } from "./totals.ts";

const subtractParts = (whole: ByPart<Totals>, some: ByPart<Totals>): ByPart<Totals> =>
  mapParts(whole, (totals, part) => subtractTotals(totals, some[part] ?? NOBODY));

export class Pool {
  /** The totals of all its people, whatever their score. */
  readonly totals: ByPart<Totals>;
  /** Each array has an entry for each stop: the total that this stop does not flag. */
  readonly #running: ByPart<Sums<Float64Array>>;
  readonly #stepCount: number;
  #scoreMoments?: ByPart<Moments>;

  constructor(readonly tally: Tally, readonly buckets: number[]) {
    this.#stepCount = tally.scale.stops.length - 1;
    this.#running = mapParts(tally.steps, (sums) => mapSums(sums, (steps) => this.#run(steps)));
    // The last stop flags nobody.
    this.totals = this.#belowStop(this.#stepCount);
  }

  total(outcome: Outcome): Totals {
    return this.totals[partWith(outcome)];
  }

  get everyone(): Totals {
    return addParts(this.totals);
  }

  /** The totals of those whose outcome is known. */
  get known(): Totals {
    return addParts(this.totals, KNOWN_PARTS);
  }

  get people(): number {
    return this.everyone.people;
  }

  /** The moments of some quantity among those with this outcome, from its moments in each bucket. */
  momentsOf(table: BucketMoments, outcome: Outcome): Moments {
    return this.#pooledMoments(table[partWith(outcome)], partWith(outcome));
  }

  scoreMoments(outcome: Outcome): Moments {
    return this.momentsByPart[partWith(outcome)];
  }

  /** The moments of the scores in each part. */
  get momentsByPart(): ByPart<Moments> {
    return this.#scoreMoments ??= mapParts(
      this.tally.scoreMoments,
      (table, part) => this.#pooledMoments(table, part),
    );
  }

  /** The totals of those whom a cutoff does not flag. Undefined if only Python can count them. */
  below(cutoff: number, extraCounts: ExtraCount[] = []): ByPart<Totals> | undefined {
    const { scale, inclusive } = this.tally;
    const stopsUpTo = countUpTo(scale.stops, cutoff);
    if (scale.stops[stopsUpTo - 1] === cutoff) return this.#belowStop(stopsUpTo - 1);

    const extra = extraCounts.find((each) => each.model === scale.name && each.cutoff === cutoff);
    const counted = extra && this.#fromExtraCount(extra);
    if (counted) return counted;

    if (stopsUpTo === 0) return this.#belowStop(0);
    if (stopsUpTo === scale.stops.length || !this.buckets.length) return this.totals;
    if (!scale.complete) return undefined;
    // No score lies between two stops, so the cutoff flags the same people as one of its neighbours.
    return this.#belowStop(inclusive ? stopsUpTo : stopsUpTo - 1);
  }

  /** The confusion table at a cutoff that `below` knows. */
  counts(cutoff: number, extraCounts: ExtraCount[] = []): Counts {
    return this.#confusion(this.#surelyBelow(cutoff, extraCounts));
  }

  /** The confusion table if all who score above a median were flagged. */
  countsAbove(upToMedian: BucketTotals): Counts {
    return this.#confusion(this.#addEntries(upToMedian, this.buckets));
  }

  /** The totals between each edge and the next. `below` must know every edge. */
  bands(edges: readonly number[], extraCounts: ExtraCount[] = []): ByPart<Totals>[] {
    const below = edges.map((edge) => this.#surelyBelow(edge, extraCounts));
    return range(edges.length - 1).map((band) => subtractParts(below[band + 1], below[band]));
  }

  /** Add up the steps of this pool's buckets, and then accumulate them from the lowest stop. */
  #run(steps: Numbers): Float64Array {
    const count = this.#stepCount;
    const running = new Float64Array(count + 1);
    for (const bucket of this.buckets) {
      const first = bucket * count;
      for (let step = 0; step < count; step++) running[step + 1] += steps[first + step];
    }
    for (let step = 0; step < count; step++) running[step + 1] += running[step];
    return running;
  }

  #belowStop(stop: number): ByPart<Totals> {
    return mapParts(this.#running, (sums) => mapSums(sums, (running) => running[stop]));
  }

  #surelyBelow(cutoff: number, extraCounts: ExtraCount[]): ByPart<Totals> {
    const below = this.below(cutoff, extraCounts);
    if (!below) throw new Error(`The cutoff ${cutoff} has not been counted.`);
    return below;
  }

  /** Undefined unless Python counted every one of this pool's buckets. */
  #fromExtraCount(extra: ExtraCount): ByPart<Totals> | undefined {
    const own = new Set(this.buckets);
    const entries = range(extra.buckets.length).filter((entry) => own.has(extra.buckets[entry]));
    return entries.length < own.size ? undefined : this.#addEntries(extra.below, entries);
  }

  /** Add up the entries of a table from Python that belong to this pool's buckets. */
  #addEntries(table: BucketTotals, entries: number[]): ByPart<Totals> {
    return mapParts(table, (sums, part) => {
      const added = mapSums(
        completed(sums),
        (values) => sum(entries.map((entry) => values[entry])),
      );
      // Weights that are added in another order differ in the last digit. Where these are all of
      // the people, use the pool's own totals, so that those left to be flagged are exactly zero.
      const all = this.totals[part];
      return added.people === all?.people ? all : added;
    });
  }

  #confusion(below: ByPart<Totals>): Counts {
    const above = subtractParts(this.totals, below);
    return countsOf({
      tp: above.positives,
      fp: above.negatives,
      fn: below.positives,
      tn: below.negatives,
      unknown_flagged: above.unknown,
      unknown_not_flagged: below.unknown,
    });
  }

  #pooledMoments({ mean, variance }: BucketMoments["positives"], part: Part): Moments {
    return poolMoments(this.buckets.map((bucket) => ({
      weight: this.#bucketWeight(bucket, part),
      mean: mean[bucket],
      variance: variance[bucket],
    })));
  }

  #bucketWeight(bucket: number, part: Part): number {
    const steps = this.tally.steps[part]?.weight;
    if (!steps) return 0;
    const first = bucket * this.#stepCount;
    let weight = 0;
    for (let step = 0; step < this.#stepCount; step++) weight += steps[first + step];
    return weight;
  }
}
