/** Figures that the page's counts may only estimate. Python's answers replace the estimates. */

import { OF_EVERYONE } from "@python/core/results/selection/local_law_144.ts";
import { IGNORED_FIELDS } from "@python/wire/questions.ts";
import { remember } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import { type CalibrationGap, calibrationGap } from "../core/results/calibration/gap.ts";
import type { Exact, PythonClaims } from "../core/results/exact.ts";
import { isBenefit } from "../core/results/gaps/direction.ts";
import { aucOf } from "../core/stats/auc.ts";
import { decodeClaim } from "../wire/claims.ts";
import type { Answers, Asked } from "./answers.ts";

export function exactFigures(comparison: Comparison, answers: Answers): Exact {
  return {
    auc: (group) => auc(comparison, answers, group),
    under: (model) => exactFigures(comparison.at({ model }), answers),
    matched: (now, model) => matched(comparison, answers, now, model),
    calibration: (group, confidence = comparison.state.confidence) =>
      calibration(comparison, answers, group, confidence),
    median: (rule) => median(comparison, answers, rule),
    pythonClaims: () => pythonClaims(comparison, answers),
  };
}

function pythonClaims(comparison: Comparison, answers: Answers): PythonClaims {
  const { about, state } = comparison;
  const none = { claims: [], comparisons: 0, remarks: [] };
  if (!about.has_python_claims) return none;
  const favorable = about.has_decision ? isBenefit(comparison) : state.favorable;
  const given = { tolerance: state.tolerance, favorable };
  const question = about.python_claims_follow_cutoffs
    ? "python_claims_at_cutoffs"
    : "python_claims";
  const answer = answers.ask(comparison, question, given);
  const row = answer?.rows?.[0];
  if (!row) return { ...none, isAwaited: !answer, error: answer?.error };
  return { ...row, claims: row.claims.map(decodeClaim) };
}

function auc(comparison: Comparison, answers: Answers, group: Group): ReturnType<Exact["auc"]> {
  // With a stop at every distinct score, the page's own figure is exact.
  const answer = comparison.scale.complete ? undefined : answers.ask(comparison, "auc", {});
  const row = answer?.rows?.[comparison.groups.indexOf(group)];
  if (!row) return aucOf(comparison.pool(group));
  return {
    value: row.value ?? NaN,
    variance: row.variance ?? NaN,
    error: row.grid_error ?? NaN,
    negatives: row.negatives ?? NaN,
    positives: row.positives ?? NaN,
  };
}

function matched(
  settled: Comparison,
  answers: Answers,
  now: Comparison,
  model: string,
): ReturnType<Exact["matched"]> {
  const ignored = IGNORED_FIELDS.matched_cutoffs;
  // A drag has moved on from the state that Python is asked about.
  if (now.keyIgnoring(ignored) !== settled.keyIgnoring(ignored)) return undefined;
  const position = settled.study.layout.models.findIndex(({ name }) => name === model);
  return answers.ask(settled, "matched_cutoffs", {})?.rows?.[position];
}

function calibration(
  comparison: Comparison,
  answers: Answers,
  group: Group,
  confidence: number,
): ReturnType<Exact["calibration"]> {
  const given = { tolerance: comparison.state.tolerance, confidence };
  const isRough = !comparison.scale.has_every_stop;
  const answer = isRough ? answers.ask(comparison, "calibration", given) : undefined;
  const row = answer?.rows?.[comparison.groups.indexOf(group)];
  if (!row) return { ...calibrationFromCounts(comparison, group, given), isRough };
  const ratio = { value: row.ratio ?? NaN, low: row.low ?? NaN, high: row.high ?? NaN };
  return {
    ratio,
    verdict: row.verdict,
    isUneven: row.is_uneven,
    overGroup: { value: row.over_group ?? NaN, margin: row.over_group_margin ?? NaN },
    overReference: { value: row.over_reference ?? NaN, margin: row.over_reference_margin ?? NaN },
    isRough: false,
  };
}

/** The page's own figure. It is slow to work out, so it is kept as long as Python's would be. */
function calibrationFromCounts(
  comparison: Comparison,
  group: Group,
  given: Asked<"calibration">,
): CalibrationGap {
  // One entry holds all groups, or an audit with many would push everything else out of the cache.
  const { judged, gaps } = comparison.cached(
    ["calibration gaps", given],
    (comparison) => ({ judged: comparison.at(given), gaps: new Map<Group, CalibrationGap>() }),
    IGNORED_FIELDS.calibration,
  );
  return remember(gaps, group, () => calibrationGap(judged, group));
}

function median(
  comparison: Comparison,
  answers: Answers,
  rule: Parameters<Exact["median"]>[0],
): ReturnType<Exact["median"]> {
  if (!rule || comparison.about.decided || comparison.about.stages.length) return undefined;
  const { scale, study } = comparison;
  const isFiltered = comparison.state.where.length > 0;
  if (rule === "filtered" && isFiltered) {
    const row = answers.ask(comparison, "filtered_median", {})?.rows?.[0];
    if (row) return row;
  }
  return {
    value: scale.median,
    whose: isFiltered ? OF_EVERYONE : "",
    is_exact: true,
    totals: study.tally(scale.name).upToMedian,
  };
}
