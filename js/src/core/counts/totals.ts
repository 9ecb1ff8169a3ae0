/** What is added up over some people. */

import { sum } from "../arrays.ts";

/** Without sampling weights, the three are equal. */
export interface Measured<T> {
  weight: T;
  squares: T;
  people: T;
  /** With clusters: each weight times that of its cluster, and then the weight in each lot. */
  ofClusters: T[];
}
export type Totals = Measured<number>;

/** From the rows in Python's order. There is one where the first three would be equal. */
export const measured = <T>([weight, squares = weight, people = weight, ...ofClusters]: T[]) => (
  { weight, squares, people, ofClusters }
);

/** Make one value of each measure from those of the parts. */
export function combined<From, To>(
  parts: Measured<From>[],
  make: (values: From[]) => To,
): Measured<To> {
  const clustered = parts.filter(({ ofClusters }) => ofClusters.length);
  return {
    weight: make(parts.map(({ weight }) => weight)),
    squares: make(parts.map(({ squares }) => squares)),
    people: make(parts.map(({ people }) => people)),
    ofClusters: (clustered[0]?.ofClusters ?? []).map((_, row) =>
      make(clustered.map(({ ofClusters }) => ofClusters[row]))
    ),
  };
}

export const addTotals = (parts: Totals[]): Totals => combined(parts, sum);
