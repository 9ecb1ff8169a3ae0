/** The state and the views' choices as Python code. */

import { VIEWS } from "@python/views.ts";
import { ADJUSTABLE } from "@python/core/results/explanations/adjusted.ts";
import { SETTINGS } from "@python/core/state/fields.ts";
import type { Choices, Labels, State } from "@python/types.ts";
import type { Comparison } from "../core/comparison.ts";
import { metricAmong } from "../core/results/gaps/direction.ts";

/** Code that brings an audit to what the page shows. `views` are those on the page. */
export function toPython(
  comparison: Comparison,
  choices: Choices = {},
  views: string[] = [],
): string {
  return [
    ...otherModelsCode(comparison.state),
    stateCode(comparison),
    ...foldsCode(comparison, choices, views),
    ...viewsCode(choices, views, comparison.state.tab),
  ].join("\n");
}

/** Groups' own cutoffs are set one model at a time, so each model out of view takes a call. */
function otherModelsCode(state: State): string[] {
  const models = new Set(state.group_cutoffs.map(([model]) => model));
  models.delete(state.model);
  return [...models].map((model) =>
    `audit.update(model=${text(model)}, group_by=${textList(state.group_by)}, ` +
    `group_cutoffs=${groupCutoffsCode(state, model)})`
  );
}

/** One call that assigns every setting. */
function stateCode(comparison: Comparison): string {
  const { state, filledIn } = comparison;
  // These settings are given in another form than the portable one. Any other is written as it is.
  const special: Partial<Record<keyof State, string>> = {
    cutoffs: state.cutoffs.length > 1
      ? dict(state.cutoffs.map(([model, cutoff]) => `${text(model)}: ${cutoff}`))
      : String(comparison.shared),
    group_by: textList(state.group_by),
    groups: state.groups ? `[${state.groups.map(groupCode).join(", ")}]` : "None",
    reference: groupCode(state.reference),
    focus: state.focus ? groupCode(state.focus) : "None",
    group_cutoffs: groupCutoffsCode(state, state.model),
    where: dict(state.where.map(([name, kept]) => `${text(name)}: ${textList(kept)}`)),
    metric: state.metric_chosen ? text(state.metric) : "None",
    policy: policyCode(comparison),
  };
  for (const field of filledIn) special[field] = "None";
  const lines = Object.entries(SETTINGS).map(([setting, field]) =>
    `    ${setting}=${special[field] ?? literal(state[field])},\n`
  );
  return `audit.update(\n${lines.join("")})`;
}

function groupCutoffsCode(state: State, model: string): string {
  const own = state.group_cutoffs.filter(([name]) => name === model);
  return dict(own.map(([, labels, cutoff]) => `${groupCode(labels)}: ${cutoff}`));
}

function policyCode({ state: { policy }, current }: Comparison): string {
  if (policy.kind === "function") {
    // A loaded audit has the function's results and not its code, so it is named as text.
    const hasCode = current.penalties.some(({ name, has_code }) =>
      name === policy.name && has_code
    );
    if (!hasCode) return text(policy.name);
    // A name such as "<lambda>" cannot be written, so that policy is left as it is.
    return /^\w+$/.test(policy.name) ? policy.name : "audit.policy";
  }
  const { kind, by, ranges, unit, scale } = policy;
  const parts: string[] = [];
  if (by === null) {
    const [, tMin, tMax] = ranges[0];
    parts.push(String(tMin), String(tMax));
  } else {
    parts.push(
      dict(ranges.map(([label, tMin]) => `${text(label)}: ${tMin}`)),
      dict(ranges.map(([label, , tMax]) => `${text(label)}: ${tMax}`)),
      `by=${text(by)}`,
    );
  }
  if (unit) parts.push(`unit=${text(unit)}`);
  if (scale) parts.push(`scale=(${scale.join(", ")})`);
  const name = kind === "minmax" ? "MinMax" : "Interpolation";
  return `fw.${name}(${parts.join(", ")})`;
}

/** The calls behind the folds that are open. */
function foldsCode(comparison: Comparison, choices: Choices, views: string[]): string[] {
  const { study } = comparison;
  const isOpen = (view: string, fold: string) => views.includes(view) && Boolean(choices[fold]);
  const calls: string[] = [];
  if (isOpen("Calibration", "open_calibration_test")) calls.push("audit.calibration_test()");
  if (isOpen("Strata", "open_regression")) {
    const metric = metricAmong(comparison, ADJUSTABLE);
    const covariates = choices.adjust_for ?? study.layout.covariates.map(({ name }) => name);
    calls.push(`audit.adjusted(${text(metric)}, ${literal(covariates)})`);
  }
  if (isOpen("TradeOff", "open_equalizer")) {
    const { criterion = "error_rates", within = null, cost_ratio = 1, maximize } = choices;
    const aim = maximize ? `maximize=${literal(maximize)}` : `cost_ratio=${cost_ratio}`;
    calls.push(`audit.equalize(${literal(criterion)}, within=${literal(within)}, ${aim})`);
  }
  // The Explorer shows the readout under the confusion tables.
  if (["ImpactReadout", "ConfusionTables"].some((view) => isOpen(view, "open_across_outcomes"))) {
    const [, referenceOutcome] = (choices.pair as number[] | undefined) ?? [];
    calls.push(`audit.impact(reference_outcome=${referenceOutcome ?? 1})`);
  }
  return calls;
}

/**
 * Each view whose options are not its defaults, and that of the open tab. Those on the page come
 * last, and so display.
 */
function viewsCode(choices: Choices, views: string[], tab: string): string[] {
  const resultViews = Object.entries(VIEWS).filter(([, { kind }]) => kind === "result");
  resultViews.sort(([a], [b]) => views.indexOf(a) - views.indexOf(b));
  return resultViews.flatMap(([view, { defaults }]) => {
    const options = Object.entries(defaults)
      .filter(([name, usual]) => name in choices && literal(choices[name]) !== literal(usual))
      .map(([name]) => `${name}=${optionCode(choices[name])}`);
    const isOpenTab = view === tab && views.includes(view);
    return options.length || isOpenTab ? [`fw.${view}(${["audit", ...options].join(", ")})`] : [];
  });
}

/** An option with a value for each group is a list of pairs on the page, and a dict in Python. */
function optionCode(value: unknown): string {
  const isByGroup = Array.isArray(value) && Array.isArray(value[0]);
  if (!isByGroup) return literal(value);
  return dict(value.map(([labels, each]) => `${groupCode(labels)}: ${each}`));
}

/** A group is its label, or a tuple of labels where columns are crossed. */
function groupCode(labels: Labels): string {
  return labels.length > 1 ? `(${labels.map(text).join(", ")})` : text(labels[0]);
}

/** A JSON string is also a Python string. */
const text = (value: string): string => JSON.stringify(value);
const textList = (values: string[]): string => `[${values.map(text).join(", ")}]`;
const dict = (entries: string[]): string => `{${entries.join(", ")}}`;

const KEYWORDS = new Map<unknown, string>([[true, "True"], [false, "False"], [null, "None"]]);
const literal = (value: unknown): string => KEYWORDS.get(value) ?? JSON.stringify(value);
