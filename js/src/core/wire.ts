/** The shapes that Python sends. fairwidgets/wire and core/portable.py mirror them. */

export type Labels = string[];
export type CellName = "tp" | "fp" | "fn" | "tn";
export type Outcome = 0 | 1;
export type Json = Record<string, unknown>;

export interface Metric {
  name: string;
  title: string;
  numerator: CellName[];
  denominator: CellName[];
  given: string;
  event: string;
}

export interface About {
  version: string;
  fingerprint: string;
  outcome: string | null;
  decided: boolean;
  inclusive: boolean;
  weighted: boolean;
  favorable: boolean;
  has_rows: boolean;
  excluded: [string, number][];
  withheld: string;
  /** Views that this audit cannot have, each with the reason. */
  unsupported: [string, string][];
  phrases: Record<string, string>;
  metrics: Metric[];
  criteria: Record<string, string[]>;
  equalized: Record<string, string[]>;
}

export interface Slice {
  type: "uint8" | "uint16" | "uint32" | "float64";
  offset: number;
  length: number;
}

export interface Factor {
  name: string;
  labels: string[];
}

export interface Scale {
  name: string;
  low: number;
  high: number;
  median: number;
  span: [number, number];
  stops: number[];
  bars: number[];
  bands: number[];
  band_levels: number[] | null;
  complete: boolean;
  steps: Slice[];
  moments: Slice;
  up_to_median: Slice;
}

export interface Layout {
  groups: Factor[];
  covariates: Factor[];
  buckets: Slice;
  models: Scale[];
}

export interface RangePolicy {
  kind: "minmax" | "interpolation";
  by: string | null;
  ranges: [string, number, number][];
  unit: string;
  scale: [number, number] | null;
}
export type Policy = RangePolicy | { kind: "function"; name: string };
export type Where = [string, string[]][];

export interface State {
  model: string;
  cutoffs: [string, number][];
  group_cutoffs: [string, Labels, number][];
  group_by: string[];
  groups: Labels[] | null;
  reference: Labels;
  focus: Labels | null;
  where: Where;
  metric: string;
  policy: Policy;
  tolerance: number;
  confidence: number;
  tab: string;
  selection: [Labels, CellName] | null;
}
export type Patch = Partial<State>;

export interface Pin {
  model: string;
  cutoff: number;
  /** A bucket, then the totals not flagged among its negatives and among its positives. */
  below: [number, number[], number[]][];
}

export interface Penalties {
  name: string;
  model: string;
  range: [number, number];
  moments: number[];
}

export interface Moment {
  state: State;
  pins: Pin[];
  penalties: Penalties[];
}

export interface Anchor {
  view: string;
  group: Labels | null;
  item: string | null;
}

export interface Note {
  id: string;
  text: string;
  author: string | null;
  time: string;
  state: State;
  anchor: Anchor | null;
  figures: {
    rule: string;
    groups: { group: Labels; counts: number[]; delta: (number | null)[] }[];
  };
  fingerprint: string;
}

export interface NoteFile {
  file: string | null;
  entries: Note[];
  error: string;
}

export type NoteChange =
  | { op: "add"; note: Note; index?: number }
  | { op: "edit"; id: string; text: string }
  | { op: "delete"; id: string }
  | { op: "move"; id: string; index: number };

export interface Answer {
  rows?: Record<string, number | string | null>[];
  warning?: string;
  error?: string;
}

export interface ChartKit {
  templates: Record<string, Json>;
  datasets: string[];
  defaults: Json;
  look: { light: string[]; dark: string[]; shapes: string[]; dashes: number[][] };
}
