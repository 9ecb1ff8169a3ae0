/** The counts as Python packed them, and the ways of grouping them. */

import { labelOf } from "./factor.ts";
import { WITHHELD } from "@python/core/counts/factor.ts";
import { range, remember } from "../arrays.ts";
import { Pool, type Tally } from "./pool.ts";
import type { About, Factor, Labels, Layout, Metric, Slice, Where } from "@python/types.ts";

const ARRAYS = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
};

export interface Group {
  id: string;
  labels: Labels;
  label: string;
  buckets: number[];
  /** Its place by size in the whole audit, which fixes its colour. */
  rank: number;
  /** One of its labels means "not known", so it is no benchmark for anyone. */
  isUnknown: boolean;
}

/** A known group, if there is one. */
export const largestOf = (groups: Group[]): Group =>
  groups.reduce((a, b) => (+b.isUnknown - +a.isUnknown || b.rank - a.rank) < 0 ? b : a);

export const idOf = (labels: Labels): string => JSON.stringify(labels);

export class Study {
  readonly #codes: ArrayLike<number>;
  readonly #tallies: Map<string, Tally>;
  readonly #groupings = new Map<string, Map<string, Group>>();
  readonly #bucketPools = new Map<string, Map<number, Pool>>();
  readonly #pools = new Map<string, Map<Group, Pool>>();

  /** What views have worked out and would not work out again in a drag. */
  readonly cache = new Map<string, unknown>();

  constructor(readonly about: About, readonly layout: Layout, data: ArrayBuffer) {
    const read = ({ type, offset, length }: Slice) => new ARRAYS[type](data, offset, length);
    this.#codes = read(layout.buckets);
    this.#tallies = new Map(layout.models.map((scale) => [scale.name, {
      scale,
      inclusive: about.inclusive,
      steps: scale.steps.map(read),
      moments: read(scale.moments),
      upToMedian: read(scale.up_to_median),
    }]));
  }

  get factors(): Factor[] {
    return [...this.layout.groups, ...this.layout.covariates];
  }

  get bucketCount(): number {
    return this.#codes.length / this.factors.length;
  }

  bucketPool(model: string, bucket: number): Pool {
    const pools = remember(this.#bucketPools, model, () => new Map());
    return remember(pools, bucket, () => new Pool(this.tally(model), [bucket]));
  }

  tally(model: string): Tally {
    return found(this.#tallies.get(model), `model ${model}`);
  }

  metric(name: string): Metric {
    return found(this.about.metrics.find((metric) => metric.name === name), `metric ${name}`);
  }

  covariate(name: string): Factor {
    return found(
      this.layout.covariates.find((factor) => factor.name === name),
      `covariate ${name}`,
    );
  }

  /** The groups that these columns form, by id, in the order of their levels. */
  grouping(columns: string[]): Map<string, Group> {
    return remember(this.#groupings, idOf(columns), () => {
      const { groups, models } = this.layout;
      const factors = columns.map((name) =>
        found(groups.find((factor) => factor.name === name), `group column ${name}`)
      );
      const members = new Map<string, { codes: number[]; buckets: number[] }>();
      for (const bucket of range(this.bucketCount)) {
        const codes = factors.map((factor) => this.code(bucket, groups.indexOf(factor)));
        remember(members, String(codes), () => ({ codes, buckets: [] })).buckets.push(bucket);
      }
      const ordered = [...members.values()].sort((a, b) =>
        a.codes.map((code, column) => code - b.codes[column]).find(Boolean) ?? 0
      );
      const sizes = ordered.map(({ buckets }) =>
        new Pool(this.tally(models[0].name), buckets).people
      );
      const bySize = range(sizes.length).sort((a, b) => sizes[b] - sizes[a]);
      return new Map(ordered.map(({ codes, buckets }, index) => {
        const labels = codes.map((code, column) => factors[column].labels[code]);
        const id = idOf(labels);
        const isUnknown = labels.some((label, column) => factors[column].unknown.includes(label));
        const rank = bySize.indexOf(index);
        return [id, { id, labels, label: labelOf(labels), buckets, rank, isUnknown }];
      }));
    });
  }

  /** A lookup of each group's people under a filter. Pools are built once, not on every move. */
  pools(model: string, where: Where): (group: Group) => Pool {
    const pools = remember(this.#pools, JSON.stringify([model, where]), () => new Map(), 256);
    return (group) =>
      remember(pools, group, () => new Pool(this.tally(model), this.kept(group.buckets, where)));
  }

  kept(buckets: number[], where: Where): number[] {
    return where.reduce((left, [name, labels]) => {
      const factor = this.covariate(name);
      const column = this.layout.groups.length + this.layout.covariates.indexOf(factor);
      return left.filter((bucket) => labels.includes(factor.labels[this.code(bucket, column)]));
    }, buckets);
  }

  /** Whether a filter finds nobody among these buckets, though some may be in their pool. */
  isWithheld(buckets: number[], where: Where): boolean {
    if (!this.about.withheld || !where.length || this.kept(buckets, where).length) return false;
    return this.kept(buckets, [[where[0][0], [WITHHELD]]]).length > 0;
  }

  /** The level that a bucket has in one of the `factors`. */
  code(bucket: number, column: number): number {
    return this
      .#codes[bucket * (this.layout.groups.length + this.layout.covariates.length) + column];
  }
}

export function found<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Error(`This audit has no ${what}.`);
  return value;
}
