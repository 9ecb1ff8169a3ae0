/** The state and the views' choices as Python code. */

import { VIEWS } from "@python/views.ts";
import { ADJUSTABLE } from "@python/core/results/explanations/adjusted.ts";
import { SETTINGS } from "@python/core/state/fields.ts";
import type { Choices, Labels, Policy, State } from "@python/types.ts";
import type { Comparison } from "../core/comparison.ts";

/** `views` are those on the page. JSON strings are also Python strings. */
export const toPython = (
  comparison: Comparison,
  choices: Choices = {},
  views: string[] = [],
): string =>
  [stateCode(comparison), ...foldsCode(comparison, choices, views), ...viewsCode(choices, views)]
    .join("\n");

const key = (labels: Labels) => labels.length > 1 ? `(${items(labels)})` : text(labels[0]);
const dict = (entries: string[]) => `{${entries.join(", ")}}`;

/** Each view whose options are not its defaults. Those on the page come last, and so display. */
function viewsCode(choices: Choices, views: string[]): string[] {
  const chosen = Object.entries(VIEWS).filter(([, { kind }]) => kind === "result")
    .sort(([a], [b]) => views.indexOf(a) - views.indexOf(b));
  return chosen.flatMap(([view, { defaults }]) => {
    const options = Object.entries(defaults)
      .filter(([name, usual]) => name in choices && literal(choices[name]) !== literal(usual))
      .map(([name]) => `${name}=${optionCode(choices[name])}`);
    return options.length ? [`fw.${view}(audit, ${options.join(", ")})`] : [];
  });
}

function optionCode(value: unknown): string {
  const isByGroup = Array.isArray(value) && Array.isArray(value[0]);
  return isByGroup
    ? dict(value.map(([labels, each]) => `${key(labels)}: ${each}`))
    : literal(value);
}

/** The calls behind the folds that are open. */
function foldsCode({ state, study }: Comparison, choices: Choices, views: string[]): string[] {
  const { criterion = "error_rates", within = null, cost_ratio = 1, maximize } = choices;
  const aim = maximize ? `maximize=${literal(maximize)}` : `cost_ratio=${cost_ratio}`;
  const covariates = choices.adjust_for ?? study.layout.covariates.map(({ name }) => name);
  const metric = ADJUSTABLE.find((name) => name === state.metric) ?? ADJUSTABLE[0];
  const against = (choices.pair as number[] | undefined)?.[1] ?? 1;
  const calls = [
    ["Calibration", "open_calibration_test", "calibration_test()"],
    ["Strata", "open_regression", `adjusted(${text(metric)}, ${literal(covariates)})`],
    [
      "TradeOff",
      "open_equalizer",
      `equalize(${literal(criterion)}, within=${literal(within)}, ${aim})`,
    ],
    ["ImpactReadout", "open_across_outcomes", `impact(reference_outcome=${against})`],
  ];
  const shown = views.includes("ConfusionTables") ? [...views, "ImpactReadout"] : views;
  return calls.filter(([view, fold]) => shown.includes(view) && choices[fold]).map(([, , call]) =>
    `audit.${call}`
  );
}

function stateCode(comparison: Comparison): string {
  const { state } = comparison;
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
