/** The state as Python code. */

import { SETTINGS } from "@python/core/state/fields.ts";
import type { Labels, Policy, State } from "@python/types.ts";
import type { Comparison } from "../core/comparison.ts";

/** Code that puts an audit in this state. JSON strings are also Python strings. */
export function toPython(comparison: Comparison): string {
  const { state } = comparison;
  const key = (labels: Labels) => labels.length > 1 ? `(${items(labels)})` : text(labels[0]);
  const dict = (entries: string[]) => `{${entries.join(", ")}}`;
  const ownCutoffs = (model: string) =>
    dict(
      state.group_cutoffs.filter(([name]) => name === model)
        .map(([, labels, cutoff]) => `${key(labels)}: ${cutoff}`),
    );
  // What is not plain JSON in Python. Any other setting is written as its portable form.
  const special: Partial<Record<keyof State, string>> = {
    cutoffs: state.cutoffs.length > 1
      ? dict(state.cutoffs.map(([model, cutoff]) => `${text(model)}: ${cutoff}`))
      : String(comparison.shared),
    group_by: `[${items(state.group_by)}]`,
    groups: state.groups ? `[${state.groups.map(key).join(", ")}]` : "None",
    reference: key(state.reference),
    focus: state.focus ? key(state.focus) : "None",
    group_cutoffs: ownCutoffs(state.model),
    where: dict(state.where.map(([name, kept]) => `${text(name)}: [${items(kept)}]`)),
    policy: policyCode(state.policy),
  };
  const lines = Object.entries(SETTINGS).map(([setting, field]) =>
    `    ${setting}=${special[field] ?? literal(state[field])},\n`
  );
  // Groups' own cutoffs are set one model at a time.
  const others = [...new Set(state.group_cutoffs.map(([model]) => model))]
    .filter((model) => model !== state.model)
    .map((model) =>
      `audit.update(model=${text(model)}, group_by=${special.group_by}, ` +
      `group_cutoffs=${ownCutoffs(model)})\n`
    );
  return `${others.join("")}audit.update(\n${lines.join("")})`;
}

const text = (value: string): string => JSON.stringify(value);
const KEYWORDS = new Map<unknown, string>([[true, "True"], [false, "False"], [null, "None"]]);
const literal = (value: unknown): string => KEYWORDS.get(value) ?? JSON.stringify(value);
const items = (values: string[]): string => values.map(text).join(", ");

function policyCode(policy: Policy): string {
  if (policy.kind === "function") return /^\w+$/.test(policy.name) ? policy.name : "audit.policy";
  const { kind, by, ranges, unit, scale } = policy;
  const end = (column: 1 | 2) =>
    by === null
      ? String(ranges[0][column])
      : `{${ranges.map((row) => `${text(row[0])}: ${row[column]}`).join(", ")}}`;
  const parts = [end(1), end(2), by !== null && `by=${text(by)}`, unit && `unit=${text(unit)}`];
  parts.push(scale ? `scale=(${scale.join(", ")})` : "");
  return `fw.${kind === "minmax" ? "MinMax" : "Interpolation"}(${
    parts.filter(Boolean).join(", ")
  })`;
}
