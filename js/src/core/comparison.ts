/** A study seen through a state. */

import { NOT_SHOWN } from "@python/core/counts/factor.ts";
import type { About, Current, Labels, Metric, Patch, Scale, State } from "@python/types.ts";
import { nearest, remember } from "./arrays.ts";
import type { Pool } from "./counts/pool.ts";
import { found, type Group, idOf, largestFirst, largestOf, type Study } from "./counts/study.ts";
import type { Counts } from "./counts/cells.ts";
import { value } from "./metrics.ts";
import { zValue } from "./stats/special.ts";

type Field = keyof State;

/** The fields that a curve across all cutoffs does not depend on. Any other makes it anew. */
const OUT_OF_SCOPE: readonly Field[] = [
  "cutoffs",
  "cutoffs_chosen",
  "group_cutoffs",
  "policy",
  "tab",
  "selection",
];
const MOST_CACHED = 64;

export const isEstimated = ({ estimated }: About, { group_by }: State): boolean =>
  estimated !== null && group_by.includes(estimated);

export class Comparison {
  readonly state: State;
  readonly about: About;
  readonly scale: Scale;
  /** Every group that the columns form, by id. `groups` are those being compared. */
  readonly grouping: Map<string, Group>;
  readonly groups: Group[];
  readonly reference: Group;
  readonly focus: Group;
  /** How many standard errors an interval reaches, at the state's confidence. */
  readonly z: number;
  /** The shared cutoff as asked for. It may still be waiting for Python's count. */
  readonly shared: number;
  /** The cutoffs that groups have of their own, by the group's id. */
  readonly overrides: Map<string, number>;
  /** A group's people under the filter. */
  readonly pool: (group: Group) => Pool;
  readonly #counts = new Map<Group, Counts>();
  readonly #cutoffs = new Map<Group, number>();
  #scope?: string;
  #bucketCounts?: [number, Counts][];

  constructor(
    readonly study: Study,
    readonly current: Current,
    /** In a comparison as it is shown, the fields of the state that the user did not choose. */
    readonly filledIn: readonly Field[] = [],
  ) {
    const { state } = current;
    this.state = state;
    this.about = study.about;
    this.scale = study.tally(state.model).scale;
    this.grouping = study.grouping(state.group_by);
    this.groups = state.groups?.map((labels) => this.find(labels)) ?? [...this.grouping.values()];
    this.reference = this.find(state.reference);
    this.focus = state.focus ? this.find(state.focus) : this.#defaultFocus();
    this.z = zValue(state.confidence);
    this.shared = new Map(state.cutoffs).get(state.model) ?? this.scale.median;
    this.overrides = new Map(
      state.group_cutoffs.filter(([model]) => model === state.model)
        .map(([, labels, cutoff]) => [idOf(labels), cutoff]),
    );
    this.pool = study.pools(state.model, state.where);
  }

  /** The largest group but the reference, unless that is the only one. */
  #defaultFocus(): Group {
    return this.others.length ? largestOf(this.others) : this.reference;
  }

  /** The same study, with some fields of the state changed. */
  at(patch: Patch): Comparison {
    const state = { ...this.state, ...patch };
    return new Comparison(this.study, { ...this.current, state }, this.filledIn);
  }

  find(labels: Labels): Group {
    return found(this.grouping.get(idOf(labels)), `group ${labels.join(", ")}`);
  }

  get others(): Group[] {
    return this.groups.filter((group) => group !== this.reference);
  }

  get overlaps(): boolean {
    return this.study.overlaps(this.state.group_by);
  }

  /** The groups, for totals over them. Where they overlap, a person stays only in their first. */
  get onceEach(): Group[] {
    if (!this.overlaps) return this.groups;
    const make = () => {
      const taken = new Set<number>();
      return this.groups.map((group) => {
        const buckets = group.buckets.filter((bucket) => !taken.has(bucket));
        buckets.forEach((bucket) => taken.add(bucket));
        return { ...group, buckets };
      });
    };
    // The same objects each time, so that their pools are built once.
    const key = JSON.stringify(["once each", this.state.group_by, this.state.groups]);
    return remember(this.study.cache, key, make, MOST_CACHED) as Group[];
  }

  /** The names that people read in place of scores. Labels serve if every score has one. */
  get bandNames(): Map<number, string> {
    const labelled = new Map(this.about.value_labels).get(this.state.model);
    if (!labelled) {
      const names = new Map(this.about.band_names).get(this.state.model) ?? [];
      return new Map(names.map((name, place) => [place + 1, name]));
    }
    const levels = this.scale.band_levels ?? [];
    const bands = labelled.filter(([code]) => levels.includes(code));
    return new Map(bands.length === levels.length ? bands : []);
  }

  cutoffText(cutoff: number): string {
    return this.bandNames.get(cutoff) ?? String(cutoff);
  }

  /** Its counts are then expected ones, and give no interval, test or verdict: only Python does. */
  get isEstimated(): boolean {
    return isEstimated(this.about, this.state);
  }

  get metric(): Metric {
    return this.study.metric(this.state.metric);
  }

  /** The focus and the reference. */
  get pair(): Group[] {
    return [...new Set([this.focus, this.reference])];
  }

  /** The pair, then the rest by size, unknowns last: the order in which views spend room. */
  get ranked(): Group[] {
    return [...new Set([...this.pair, ...this.groups.toSorted(largestFirst)])];
  }

  /** Changes whenever the state does, unless only in these fields. */
  keyIgnoring(ignored: readonly Field[]): string {
    const { state, current } = this;
    const fields = (Object.keys(state) as Field[]).filter((field) => !ignored.includes(field));
    const values: unknown[] = fields.sort().map((field) => [field, state[field]]);
    const { policy } = state;
    if (policy.kind === "function" && fields.includes("policy")) {
      // The state holds only a function's name, and every lambda has the same one.
      values.push(current.penalties.filter(({ name }) => name === policy.name));
    }
    return JSON.stringify(values);
  }

  /** A key for what is drawn across all cutoffs, and so stays as it is during a drag. */
  get scope(): string {
    return this.#scope ??= this.keyIgnoring(OUT_OF_SCOPE);
  }

  /**
   * The same object until the key or the state changes, so that a drag need not make it anew.
   *
   * `make` must work from the comparison that it is given. There the ignored fields are at their
   * defaults, so the result cannot depend on them.
   */
  cached<T>(key: unknown[], make: (comparison: Comparison) => T, ignored = OUT_OF_SCOPE): T {
    const makeFromDefaults = () => {
      const defaults = ignored.map((field) => [field, this.about.defaults[field]]);
      return make(this.at(Object.fromEntries(defaults)));
    };
    const wholeKey = JSON.stringify(key) + this.keyIgnoring(ignored);
    return remember(this.study.cache, wholeKey, makeFromDefaults, MOST_CACHED) as T;
  }

  isWithheld(group: Group): boolean {
    return this.study.isWithheld(group.buckets, this.state.where);
  }

  /** A count of a group's people for a table: a word where it is not really zero. */
  unlessWithheld(group: Group, figure: number): number | string {
    return this.isWithheld(group) ? NOT_SHOWN : figure;
  }

  /** The cutoff that the state gives a group, whether or not it has been counted yet. */
  asked(group: Group): number {
    return this.overrides.get(group.id) ?? this.shared;
  }

  /** The cutoff that the figures are for: the one asked, or the nearest stop until it is counted. */
  cutoff(group: Group): number {
    return remember(this.#cutoffs, group, () => {
      const asked = this.asked(group);
      return this.pool(group).below(asked, this.current.extra_counts)
        ? asked
        : nearest(this.scale.stops, asked);
    });
  }

  counts(group: Group): Counts {
    return remember(
      this.#counts,
      group,
      () => this.pool(group).counts(this.cutoff(group), this.current.extra_counts),
    );
  }

  /** The counts of each bucket that is in view and has anyone, at its group's cutoff. */
  get bucketCounts(): [number, Counts][] {
    this.#bucketCounts ??= this.onceEach.flatMap((group) => {
      const cutoff = this.cutoff(group);
      return this.pool(group).buckets.map((bucket): [number, Counts] => {
        const pool = this.study.bucketPool(this.state.model, bucket);
        return [bucket, pool.counts(cutoff, this.current.extra_counts)];
      });
    });
    return this.#bucketCounts;
  }

  /** A group's value of any metric but AUC. */
  rate(name: string, group: Group): number {
    return value(this.study.metric(name), this.counts(group).weight);
  }

  /** Narrowed to some levels of a covariate. */
  within(by: string, labels: string[]): Comparison {
    return this.at({ where: [...this.state.where.filter(([name]) => name !== by), [by, labels]] });
  }

  stratum(by: string, label: string): Comparison {
    return this.within(by, [label]);
  }

  /** The levels of a covariate that the filter keeps. */
  strata(by: string): string[] {
    return new Map(this.state.where).get(by) ?? this.study.covariate(by).labels;
  }

  labelledStrata(by: string): [string, Comparison][] {
    return this.strata(by).map((
      label,
    ) => [this.study.stratumNamed(by, label), this.stratum(by, label)]);
  }

  /** The change that moves the shared cutoff, or one group's own. */
  withCutoff(cutoff: number, group?: Group): Patch {
    const { model, cutoffs } = this.state;
    if (group) return this.withOverrides(new Map(this.overrides).set(group.id, cutoff));
    return { cutoffs: cutoffs.map(([name, old]) => [name, name === model ? cutoff : old]) };
  }

  /** The change that gives every group this cutoff. */
  withOneCutoff(cutoff: number): Patch {
    return { ...this.withCutoff(cutoff), ...this.withOverrides(new Map()) };
  }

  /** The change that replaces the groups' own cutoffs, for the model in view. */
  withOverrides(overrides: Map<string, number>): Patch {
    const { model, group_cutoffs } = this.state;
    const own = [...overrides].map(([id, cutoff]): State["group_cutoffs"][0] => [
      model,
      JSON.parse(id),
      cutoff,
    ]);
    return { group_cutoffs: [...group_cutoffs.filter(([name]) => name !== model), ...own] };
  }

  /** The change that gives these groups these cutoffs, and leaves all others as they are. */
  withCutoffs(cutoffs: Map<Group, number>): Patch {
    const shared = cutoffs.get(this.reference) ?? this.shared;
    const every = [...this.grouping.values()]
      .map((group): [string, number] => [group.id, cutoffs.get(group) ?? this.asked(group)]);
    const own = new Map(every.filter(([, cutoff]) => cutoff !== shared));
    return { ...this.withCutoff(shared), ...this.withOverrides(own) };
  }
}
