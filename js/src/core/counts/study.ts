/** The counts as Python packed them, and the ways of grouping them. */

import { WITHHELD } from "@python/core/counts/factor.ts";
import type {
  About,
  Factor,
  Labels,
  Layout,
  LevelName,
  Metric,
  Slice,
  Where,
} from "@python/types.ts";
import { compareInTurn, range, remember } from "../arrays.ts";
import { absentLevel, groupName } from "./names.ts";
import { Pool } from "./pool.ts";
import { type Numbers, readTally, type Tally } from "./tally.ts";

const ARRAYS = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** How many combinations of a model and a filter keep their pools. */
const MOST_FILTERS_KEPT = 256;

export interface Group {
  id: string;
  labels: Labels;
  /** What people read for each of its levels, and for the group. */
  levels: LevelName[];
  label: string;
  buckets: number[];
  /** Its place by size in the whole audit, which fixes its colour. */
  rank: number;
  /** One of its labels means "not known", so it is no benchmark for anyone. */
  isUnknown: boolean;
}

/** An order for sorting: the largest group first, and unknown groups after all known ones. */
export function largestFirst(a: Group, b: Group): number {
  if (a.isUnknown !== b.isUnknown) return a.isUnknown ? 1 : -1;
  return a.rank - b.rank;
}

/** The largest known group, or the largest of all if none is known. */
export const largestOf = (groups: Group[]): Group =>
  groups.reduce((best, group) => largestFirst(group, best) < 0 ? group : best);

export const idOf = (labels: Labels): string => JSON.stringify(labels);

export class Study {
  /** The group columns, and then the covariates. A `column` is a position in this list. */
  readonly factors: Factor[];
  readonly bucketCount: number;
  /** The first bucket's level in each of the factors, then the second bucket's, and so on. */
  readonly #codes: Numbers;
  readonly #tallies: Map<string, Tally>;
  readonly #groupings = new Map<string, Map<string, Group>>();
  readonly #bucketPools = new Map<string, Map<number, Pool>>();
  readonly #pools = new Map<string, Map<Group, Pool>>();

  /** What views have worked out and would not work out again in a drag. */
  readonly cache = new Map<string, unknown>();

  constructor(readonly about: About, readonly layout: Layout, data: ArrayBuffer) {
    const read = ({ type, offset, length }: Slice) => new ARRAYS[type](data, offset, length);
    this.factors = [...layout.groups, ...layout.covariates];
    this.#codes = read(layout.buckets);
    this.bucketCount = this.#codes.length / this.factors.length;
    this.#tallies = new Map(
      layout.models.map((scale) => [scale.name, readTally(scale, about.inclusive, read)]),
    );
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

  /** What people read for a group in portable form, which may be of other data. */
  groupNamed(columns: readonly string[], labels: readonly string[]): string {
    const levels = labels.slice(0, columns.length)
      .map((label, at) => levelName(this.layout.groups, columns[at], label));
    return groupName(levels);
  }

  /** The same for a covariate's level, where the covariate is named beside it. */
  stratumNamed(covariate: string, label: string): string {
    return levelName(this.layout.covariates, covariate, label).value;
  }

  #code(bucket: number, column: number): number {
    return this.#codes[bucket * this.factors.length + column];
  }

  /** Each way in which a bucket's people have a level of these columns: one, unless groups overlap. */
  levelsOf(bucket: number, columns: number[]): number[][] {
    let ways: number[][] = [[]];
    for (const column of columns) {
      const code = this.#code(bucket, column);
      const levels = this.factors[column].combinations?.[code] ?? [code];
      ways = ways.flatMap((way) => levels.map((level) => [...way, level]));
    }
    return ways;
  }

  /** Whether a person can be in several of the groups that these columns form. */
  overlaps(names: readonly string[] = this.layout.groups.map(({ name }) => name)): boolean {
    return this.layout.groups.some(({ name, combinations }) =>
      combinations && names.includes(name)
    );
  }

  /** The groups that these columns form, by id, in the order of their levels. */
  grouping(names: string[]): Map<string, Group> {
    return remember(this.#groupings, idOf(names), () => {
      const groups = this.#formGroups(names);
      return new Map(groups.map((group) => [group.id, group]));
    });
  }

  /** A lookup of each group's people under a filter. Pools are built once, not on every move. */
  pools(model: string, where: Where): (group: Group) => Pool {
    const key = JSON.stringify([model, where]);
    const pools = remember(this.#pools, key, () => new Map(), MOST_FILTERS_KEPT);
    return (group) =>
      remember(pools, group, () => new Pool(this.tally(model), this.kept(group.buckets, where)));
  }

  bucketPool(model: string, bucket: number): Pool {
    const pools = remember(this.#bucketPools, model, () => new Map());
    return remember(pools, bucket, () => new Pool(this.tally(model), [bucket]));
  }

  /** Those of the buckets that pass a filter. */
  kept(buckets: number[], where: Where): number[] {
    let left = buckets;
    for (const [name, labels] of where) {
      const factor = this.covariate(name);
      const column = this.factors.indexOf(factor);
      left = left.filter((bucket) => labels.includes(factor.labels[this.#code(bucket, column)]));
    }
    return left;
  }

  /** Whether a filter finds nobody among these buckets, though it may match some withheld people. */
  isWithheld(buckets: number[], where: Where): boolean {
    if (!this.about.withheld || !where.length) return false;
    if (this.kept(buckets, where).length) return false;
    // A withheld bucket has that label in every covariate, so it is enough to look at one.
    const [covariate] = where[0];
    return this.kept(buckets, [[covariate, [WITHHELD]]]).length > 0;
  }

  #formGroups(names: string[]): Group[] {
    const factors = names.map((name) =>
      found(this.layout.groups.find((factor) => factor.name === name), `group column ${name}`)
    );
    const crossing = this.#cross(factors.map((factor) => this.factors.indexOf(factor)));
    // Every model counts the same people.
    const tally = this.tally(this.layout.models[0].name);
    const sizes = crossing.map(({ buckets }) => new Pool(tally, buckets).people);
    const bySize = range(sizes.length).sort((a, b) => sizes[b] - sizes[a]);
    return crossing.map(({ codes, buckets }, index) => {
      const labels = codes.map((code, at) => factors[at].labels[code]);
      const levels = codes.map((code, at) => factors[at].names[code]);
      return {
        id: idOf(labels),
        labels,
        levels,
        label: groupName(levels),
        buckets,
        rank: bySize.indexOf(index),
        isUnknown: labels.some((label, at) => factors[at].unknown.includes(label)),
      };
    });
  }

  /** Each combination of these columns' levels that occurs, in order, with its buckets. */
  #cross(columns: number[]): { codes: number[]; buckets: number[] }[] {
    const members = new Map<string, { codes: number[]; buckets: number[] }>();
    for (const bucket of range(this.bucketCount)) {
      for (const codes of this.levelsOf(bucket, columns)) {
        remember(members, String(codes), () => ({ codes, buckets: [] })).buckets.push(bucket);
      }
    }
    return [...members.values()].sort((a, b) => compareInTurn(a.codes, b.codes));
  }
}

function levelName(factors: Factor[], column: string, label: string): LevelName {
  const factor = factors.find(({ name }) => name === column);
  return factor?.names[factor.labels.indexOf(label)] ?? absentLevel(column, label);
}

/** The value, or an error that names what is missing. */
export function found<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Error(`This audit has no ${what}.`);
  return value;
}
