import type { CellName } from "@python/types.ts";

export const CELL_NAMES: Record<CellName, string> = {
  tp: "true positives",
  fp: "false positives",
  fn: "false negatives",
  tn: "true negatives",
};
