/** Seeded resampling, which repeats Python's draw for draw. */

import { CELLS } from "@python/core/formula.ts";
import { DRAWS, SEED } from "@python/core/stats/resampling.ts";
import type { Metric } from "@python/types.ts";
import { divide, range } from "../arrays.ts";
import { addCells, cellsOf, type Counts, effectiveSize, measured, value } from "../metrics.ts";
import type { Estimate } from "./intervals.ts";
import { normalQuantile } from "./special.ts";

let shuffles: number[][] | undefined;

function normals(): number[][] {
  const quantiles = range(DRAWS).map((draw) => normalQuantile((draw + 0.5) / DRAWS));
  let seed = SEED;
  return range(8).map(() => {
    for (let last = DRAWS - 1; last > 0; last--) {
      seed = seed * 48271 % 2147483647;
      const other = seed % (last + 1);
      [quantiles[last], quantiles[other]] = [quantiles[other], quantiles[last]];
    }
    return [...quantiles];
  });
}

export function resample(metric: Metric, counts: Counts, asReference: boolean): Float64Array {
  const columns = (shuffles ??= normals()).slice(asReference ? 4 : 0);
  const totals = measured((measure) => addCells(counts[measure]));
  const [tp, fp, fn, tn] = CELLS.map((name, cell) => {
    const shape = divide(counts.weight[name], totals.weight) * effectiveSize(totals) + 0.5;
    const [centre, spread] = [1 - 1 / (9 * shape), 3 * Math.sqrt(shape)];
    return columns[cell].map((normal) => {
      const root = Math.max(centre + normal / spread, 0.01);
      return shape * root * root * root;
    });
  });
  return new Float64Array(DRAWS).map((_, i) =>
    value(metric, cellsOf([tp[i], fp[i], fn[i], tn[i]]))
  );
}

export function percentiles(draws: Float64Array, observed: number, confidence: number): Estimate {
  const tail = Math.floor((1 - confidence) / 2 * DRAWS + 1e-9);
  const ordered = draws.toSorted();
  return {
    value: observed,
    low: Math.min(ordered[tail], observed),
    high: Math.max(ordered[DRAWS - 1 - tail], observed),
  };
}
