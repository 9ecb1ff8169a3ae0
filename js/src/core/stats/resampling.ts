/** Seeded resampling, which repeats Python's draw for draw. */

import { CELLS } from "@python/core/formula.ts";
import { DRAWS, SEED, TRUSTED_Z } from "@python/core/stats/resampling.ts";
import type { Metric } from "@python/types.ts";
import { clamp, divide, interpolate, range } from "../arrays.ts";
import { addCells, byCell, cellsOf, type Counts, totalsOf } from "../counts/cells.ts";
import { value } from "../metrics.ts";
import { effectiveSize, effectiveSizeOfMean } from "./effective_size.ts";
import type { Limits } from "./gaps.ts";
import { normalQuantile } from "./special.ts";

let ascending: number[] | undefined;
let shuffles: number[][] | undefined;

const normalQuantiles = (): number[] =>
  ascending ??= range(DRAWS).map((draw) => normalQuantile((draw + 0.5) / DRAWS));

function normals(): number[][] {
  const quantiles = [...normalQuantiles()];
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

/** In clusters, people vary as if each were as heavy as the least steady cell shows. */
function clusterWeight(counts: Counts): number {
  const sizes = CELLS.map((name) =>
    effectiveSizeOfMean(CELLS.map((each) => +(each === name)), byCell(counts))
  );
  return divide(effectiveSize(totalsOf(counts)), Math.min(...sizes));
}

export function resample(metric: Metric, counts: Counts, asReference = false): Float64Array {
  const columns = (shuffles ??= normals()).slice(asReference ? 4 : 0);
  const heavier = counts.ofClusters.length ? clusterWeight(counts) : 1;
  const [tp, fp, fn, tn] = CELLS.map((name, cell) => {
    const among = counts.people[name] > 0 ? [name] : CELLS;
    const typical = heavier *
      divide(addCells(counts.squares, among), addCells(counts.weight, among));
    const shape = counts.weight[name] / typical + 0.5;
    const [centre, spread] = [1 - 1 / (9 * shape), 3 * Math.sqrt(shape)];
    return columns[cell].map((normal) => {
      const root = Math.max(centre + normal / spread, 0.01);
      return typical * shape * root * root * root;
    });
  });
  return new Float64Array(DRAWS).map((_, i) =>
    value(metric, cellsOf([tp[i], fp[i], fn[i], tn[i]]))
  );
}

/** The central interval of the draws, stretched to hold the observed value. */
export function percentiles(draws: Float64Array, observed: number, domain: number[]): Limits {
  const ordered = draws.toSorted();
  const at = (z: number) => {
    const near = clamp(z, -TRUSTED_Z, TRUSTED_Z);
    const [edge, inner] = [near, near / 2].map((each) =>
      interpolate(each, normalQuantiles(), ordered)
    );
    const beyond = (edge - inner) * 2 * (Math.abs(z) - Math.abs(near)) / TRUSTED_Z;
    return clamp(edge + beyond, domain[0], domain[1]);
  };
  return (z) => ({
    value: observed,
    low: Math.min(at(-z), observed),
    high: Math.max(at(z), observed),
  });
}
