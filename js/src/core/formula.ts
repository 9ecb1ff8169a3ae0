/** A metric's formula, which Python has parsed into a tree. */

import type { CellName } from "@python/types.ts";
import { divide } from "./arrays.ts";
import type { Cells } from "./counts/cells.ts";

type Formula = (cells: Cells) => number;
export type Tree = number | CellName | [keyof typeof OPERATIONS, Tree, Tree?];

const OPERATIONS = {
  "+": (left: Formula, right: Formula): Formula => (cells) => left(cells) + right(cells),
  "-": (left: Formula, right: Formula): Formula => (cells) => left(cells) - right(cells),
  "*": (left: Formula, right: Formula): Formula => (cells) => left(cells) * right(cells),
  "/": (top: Formula, bottom: Formula): Formula => (cells) => divide(top(cells), bottom(cells)),
  abs: (inner: Formula): Formula => (cells) => Math.abs(inner(cells)),
  sqrt: (inner: Formula): Formula => (cells) => Math.sqrt(inner(cells)),
};

/** The tree as a function of the cells, so that it is walked once and not for every table. */
export function compiled(tree: Tree): Formula {
  if (typeof tree === "number") return () => tree;
  if (typeof tree === "string") return (cells) => cells[tree];
  // `abs` and `sqrt` have no second operand, and ignore the one that stands in for it.
  const [operation, first, second = 0] = tree;
  return OPERATIONS[operation](compiled(first), compiled(second));
}
