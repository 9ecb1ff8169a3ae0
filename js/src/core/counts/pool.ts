/** Some buckets' scores taken together: running totals at every stop, so any count is a lookup. */

import type { ExtraCount, Scale } from "@python/types.ts";
import { countUpTo, type Moments, poolMoments, range, sum } from "../arrays.ts";
import type { Counts } from "./cells.ts";
import { combined, measured, type Totals } from "./totals.ts";

export type Outcome = 0 | 1;
export const OUTCOMES: Outcome[] = [0, 1];

/** One model's arrays. Each has a row per bucket and outcome. */
export interface Tally {
  scale: Scale;
  inclusive: boolean;
  steps: ArrayLike<number>[];
  moments: ArrayLike<number>;
  upToMedian: ArrayLike<number>;
}

export class Pool {
  /** By outcome and measure: the total that each stop does not flag. */
  readonly #running: Float64Array[][];
  #moments?: Moments[];

  constructor(readonly tally: Tally, readonly buckets: number[]) {
    const width = tally.scale.stops.length - 1;
    this.#running = OUTCOMES.map((outcome) => {
      return tally.steps.map((steps) => {
        const running = new Float64Array(width + 1);
        for (const bucket of buckets) {
          const start = (2 * bucket + outcome) * width;
          for (let step = 0; step < width; step++) running[step + 1] += steps[start + step];
        }
        for (let step = 0; step < width; step++) running[step + 1] += running[step];
        return running;
      });
    });
  }

  total(outcome: Outcome): Totals {
    return this.#atStop(outcome, this.tally.scale.stops.length - 1);
  }

  get people(): number {
    return this.total(0).people + this.total(1).people;
  }

  /** The weight of one bucket's people with one outcome. */
  bucketWeight(bucket: number, outcome: Outcome): number {
    const width = this.tally.scale.stops.length - 1;
    const start = (2 * bucket + outcome) * width;
    let weight = 0;
    for (let step = 0; step < width; step++) weight += this.tally.steps[0][start + step];
    return weight;
  }

  /** Moments of a quantity that is given as a mean and a variance per bucket and outcome. */
  momentsOf(table: ArrayLike<number>, outcome: Outcome): Moments {
    return poolMoments(this.buckets.map((bucket) => ({
      weight: this.bucketWeight(bucket, outcome),
      mean: table[4 * bucket + 2 * outcome],
      variance: table[4 * bucket + 2 * outcome + 1],
    })));
  }

  scoreMoments(outcome: Outcome): Moments {
    return (this.#moments ??= OUTCOMES.map((y) => this.momentsOf(this.tally.moments, y)))[outcome];
  }

  /** Totals of those not flagged, by outcome. Undefined if only Python can count this cutoff. */
  below(cutoff: number, extraCounts: ExtraCount[] = []): Totals[] | undefined {
    const { scale: { name, stops, complete }, inclusive } = this.tally;
    const upTo = countUpTo(stops, cutoff);
    const onStop = stops[upTo - 1] === cutoff;
    const extra = !onStop &&
      extraCounts.find((each) => each.model === name && each.cutoff === cutoff);
    const counted = extra && this.#fromExtra(extra);
    if (counted) return counted;
    const isLookup = onStop || complete || upTo === 0 || upTo === stops.length;
    if (!isLookup && this.buckets.length) return undefined;
    const stop = inclusive && !onStop ? Math.min(upTo, stops.length - 1) : Math.max(upTo - 1, 0);
    return OUTCOMES.map((outcome) => this.#atStop(outcome, stop));
  }

  /** Confusion counts at a cutoff that `below` knows. */
  counts(cutoff: number, extraCounts: ExtraCount[] = []): Counts {
    const below = this.below(cutoff, extraCounts);
    if (!below) throw new Error(`The cutoff ${cutoff} has not been counted.`);
    return this.#confusion(below);
  }

  /** From the totals at or below a median, by bucket, outcome and measure. */
  countsAbove(upToMedian: ArrayLike<number>): Counts {
    const { length } = this.tally.steps;
    return this.#confusion(OUTCOMES.map((outcome) =>
      this.#settled(
        outcome,
        (index) =>
          sum(this.buckets.map((bucket) => upToMedian[(2 * bucket + outcome) * length + index])),
      )
    ));
  }

  /** Totals between neighbouring edges, by band and then by outcome. */
  bands(edges: readonly number[], extraCounts: ExtraCount[] = []): Totals[][] {
    const at = edges.map((edge) => this.counts(edge, extraCounts));
    return range(edges.length - 1).map((band) =>
      (["tn", "fn"] as const).map((cell) =>
        combined([at[band], at[band + 1]], ([lower, upper]) => upper[cell] - lower[cell])
      )
    );
  }

  #fromExtra(extra: ExtraCount): Totals[] | undefined {
    const members = new Set(this.buckets);
    const rows = extra.below.filter(([bucket]) => members.has(bucket));
    if (rows.length < members.size) return undefined;
    return OUTCOMES.map((outcome) =>
      this.#settled(outcome, (index) => sum(rows.map(([, ...each]) => each[outcome][index])))
    );
  }

  #confusion([negatives, positives]: Totals[]): Counts {
    return combined(
      [negatives, positives, this.total(0), this.total(1)],
      ([tn, fn, allNegatives, allPositives]) => (
        { tp: allPositives - fn, fp: allNegatives - tn, fn, tn }
      ),
    );
  }

  #atStop(outcome: Outcome, stop: number): Totals {
    return measured(this.#running[outcome].map((running) => running[stop]));
  }

  /** Weights summed in another order differ in the last digit; "nobody flagged" must stay zero. */
  #settled(outcome: Outcome, measure: (index: number) => number): Totals {
    const totals = measured(this.tally.steps.map((_, index) => measure(index)));
    return totals.people === this.total(outcome).people ? this.total(outcome) : totals;
  }
}
