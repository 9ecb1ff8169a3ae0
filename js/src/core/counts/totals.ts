/** What is added up over some people: the sums that every count and interval comes from. */

/** One value for each sum. The names are those that Python sends. */
export interface Sums<T> {
  people: T;
  /** Without sampling weights, this and its square both equal `people`. */
  weight: T;
  squared_weight: T;
  /**
   * With clusters: the sum of each weight times that of its cluster. Over whole clusters it is
   * what `squared_weight` would be if each cluster were one person.
   */
  cluster_weight?: T;
  /** With clusters: the weight in each batch of whole clusters. */
  batch_weights?: T[];
}

export type Totals = Sums<number>;

/** Python leaves out a sum that equals `people`. */
export type SentSums<T> = Pick<Sums<T>, "people"> & Partial<Sums<T>>;

export const NOBODY: Totals = { people: 0, weight: 0, squared_weight: 0 };

export const hasClusters = <T>(sums: Sums<T>): sums is Required<Sums<T>> =>
  sums.batch_weights !== undefined;

/** The sums that Python sent, with those that it left out put back. */
export function completed<T>(sent: SentSums<T>): Sums<T> {
  const { people } = sent;
  const ofClusters = sent.batch_weights ? { cluster_weight: people } : {};
  return { weight: people, squared_weight: people, ...ofClusters, ...sent };
}

/** Each sum, made from the same sum of two others. All arithmetic on sums goes through this. */
export function combineSums<From, To>(
  first: Sums<From>,
  second: Sums<From>,
  combine: (first: From, second: From) => To,
): Sums<To> {
  const sums: Sums<To> = {
    people: combine(first.people, second.people),
    weight: combine(first.weight, second.weight),
    squared_weight: combine(first.squared_weight, second.squared_weight),
  };
  if (hasClusters(first) && hasClusters(second)) {
    sums.cluster_weight = combine(first.cluster_weight, second.cluster_weight);
    sums.batch_weights = first.batch_weights.map((weight, batch) =>
      combine(weight, second.batch_weights[batch])
    );
  }
  return sums;
}

/** Each sum converted. One that is the same as `people` is converted only once. */
export function mapSums<From, To>(sums: Sums<From>, convert: (sum: From) => To): Sums<To> {
  const people = convert(sums.people);
  return combineSums(sums, sums, (sum) => sum === sums.people ? people : convert(sum));
}

const plus = (first: number, second: number) => first + second;
const minus = (first: number, second: number) => first - second;

export function addTotals(each: readonly Totals[]): Totals {
  let total = NOBODY;
  for (const totals of each) {
    // NOBODY has no sums of clusters, so combining with it would lose the other's.
    if (total === NOBODY) total = totals;
    else if (totals !== NOBODY) total = combineSums(total, totals, plus);
  }
  return total;
}

export const subtractTotals = (whole: Totals, part: Totals): Totals =>
  combineSums(whole, part, minus);
