/** Every figure of the core for one state, laid out as the rows of Python's tables. */

import { knowsErrors } from "../src/core/metrics.ts";
import { BENCHMARKS } from "@python/core/results/selection/adverse_impact.ts";
import { EQUALIZED } from "@python/core/results/alternatives/equalize.ts";
import { AFFECTED } from "@python/core/results/explanations/label_bias.ts";
import { STRATEGIES } from "@python/core/results/alternatives/trade_off.ts";
import type { Equalized } from "@python/types.ts";
import type { Comparison } from "../src/core/comparison.ts";
import { type Outcome, OUTCOMES } from "../src/core/counts/parts.ts";
import { adverseImpact, type Selection } from "../src/core/results/selection/adverse_impact.ts";
import { bandRates } from "../src/core/results/calibration/by_band.ts";
import { criterionNames, criterionVerdict } from "../src/core/results/gaps/criteria.ts";
import { harmMetric, shownRate } from "../src/core/results/gaps/direction.ts";
import { type AucOf, comparisons, type Gap, gaps } from "../src/core/results/gaps/disparities.ts";
import { distance } from "../src/core/results/gaps/distances.ts";
import {
  gapToExpect,
  holdingReference,
  remainingGap,
} from "../src/core/results/alternatives/equalize.ts";
import type { Exact } from "../src/core/results/exact.ts";
import { find } from "../src/core/results/findings/ranking.ts";
import { impact, meanPenalty, sample } from "../src/core/results/gaps/impact.ts";
import { scenarios, vanishingShare } from "../src/core/results/explanations/label_bias.ts";
import { localLaw144 } from "../src/core/results/selection/local_law_144.ts";
import { search } from "../src/core/results/findings/subgroups.ts";
import { closestPair, forced, tiedRates } from "../src/core/results/alternatives/trade_off.ts";
import { aucOf } from "../src/core/stats/auc.ts";
import { type Estimate, wilson } from "../src/core/stats/intervals.ts";
import { holm } from "../src/core/stats/significance.ts";
import { figuresOf } from "../src/notes/entries.ts";
import { toPython } from "../src/notes/python_code.ts";
import { inWords } from "../src/text/findings.ts";
import { decidesNothing, joined, metricLead } from "../src/text/sentences.ts";
import { exclusions, filters, rule } from "../src/text/setting.ts";

// The arguments that tests/mirror/test_figures.py gives to Python, in the same order.
const HIDDEN_SHARE = 0.15;
const SCAN_DEPTH = 2;
const SCAN_MIN_SIZE = 5;
const MEDIAN_RULES = [true, false, "filtered"] as const;
const OUTCOME_SETS: (Outcome | null)[] = [null, 0, 1];

/** An estimate as three columns: `name`, and its limits under a prefix. */
const columns = (name: string, { value, low, high }: Estimate, prefix = `${name}_`) => ({
  [name]: value,
  [`${prefix}low`]: low,
  [`${prefix}high`]: high,
});

const gapRow = (gap: Gap) => ({
  ...columns("value", gap.value, ""),
  ...columns("difference", gap.difference),
  ...columns("ratio", gap.ratio),
  p_value: gap.pValue(),
  verdict: gap.verdict,
  reason: gap.reason,
});

const selectionRow = (row: Selection) => ({
  label: row.label,
  n: row.n,
  selected: row.selected,
  selection_rate: row.rate,
  ...columns("impact_ratio", row.interval(), "ratio_"),
  p_value: row.pValue(),
  below_four_fifths: Number.isNaN(row.ratio) ? null : row.isBelow,
  to_four_fifths: row.toFourFifths,
  to_parity: row.toParity,
});

const impactRows = (comparison: Comparison, against?: Outcome) =>
  comparison.groups.flatMap((group) =>
    OUTCOMES.map((outcome) => {
      const found = impact(comparison, group, outcome, against);
      return {
        mean: found.mean,
        ...columns("delta", found.delta, ""),
        reference_mean: found.referenceMean,
        p_value: found.pValue,
        bound: found.bound,
        n: sample(comparison, group, outcome).size,
      };
    })
  );

function disparities(comparison: Comparison, name: string, auc?: AucOf) {
  const found = gaps(comparison, name, comparison.groups, auc);
  const rows = found.map(gapRow);
  const adjusted = holm(rows.map((row) => row.p_value));
  return rows.map((row, index) => ({ ...row, holm: adjusted[index] }));
}

function tradeOff(comparison: Comparison) {
  const kept = tiedRates(comparison, comparison.reference);
  return comparison.others.flatMap((group) =>
    Object.values(STRATEGIES).map((givenUp) => {
      const { cutoff, referenceCutoff, gap } = closestPair(comparison, group, givenUp);
      const needed = forced(givenUp, comparison.rate("prevalence", group), kept);
      const pair = { cutoff, reference_cutoff: referenceCutoff, remaining_gap: gap };
      return { ...kept, [givenUp]: needed, ...pair };
    })
  );
}

function equalized(comparison: Comparison, criterion: Equalized) {
  const cutoffs = holdingReference(comparison, criterion);
  if (!cutoffs) return null;
  const after = comparison.at(comparison.withCutoffs(cutoffs));
  return {
    cutoffs: comparison.groups.map((group) => after.cutoff(group)),
    gaps: comparison.groups.map((group) =>
      remainingGap(after, criterion, after.counts(group).weight)
    ),
    rule: rule(after),
    expected: comparison.groups.map((group) =>
      columns("gap", gapToExpect(after, criterion, group), "")
    ),
    caution: decidesNothing(comparison, after),
  };
}

const labelBias = (comparison: Comparison) =>
  comparison.groups.flatMap((group) =>
    AFFECTED.map((name) => {
      const metric = comparison.study.metric(name);
      const own = comparison.counts(group).weight;
      const base = comparison.counts(comparison.reference).weight;
      return {
        ...columns("corrected", scenarios(metric, own, HIDDEN_SHARE), ""),
        vanishes_at: group === comparison.reference ? NaN : vanishingShare(metric, own, base),
      };
    })
  );

const byName = <Name extends string, T>(names: Name[], make: (name: Name) => T) =>
  Object.fromEntries(names.map((name) => [name, make(name)]));

/** The comparison within each level of the first covariate, if there is one. */
function strataOf(comparison: Comparison): Comparison[] {
  const [covariate] = comparison.study.layout.covariates;
  if (!covariate) return [];
  const { name } = covariate;
  return comparison.strata(name).map((label) => comparison.stratum(name, label));
}

function simultaneous(comparison: Comparison, metrics: string[], auc: AucOf) {
  const together = comparisons(comparison, metrics, auc);
  return comparison.groups.flatMap((group) =>
    metrics.flatMap((name) => gaps(comparison, name, [group], auc, together).map(gapRow))
  );
}

function localLawRows(comparison: Comparison, exact: Exact, medianRule: boolean | "filtered") {
  const excludeSmall = medianRule === true;
  const tables = localLaw144(comparison, exact.median(medianRule), excludeSmall);
  return tables.flatMap(([category, rows]) =>
    rows.map((row) => ({ category, ...selectionRow(row) }))
  );
}

const distanceRows = (comparison: Comparison, outcome: Outcome | null) =>
  comparison.groups.map((group) => {
    const { mean, cohensD, margin, totalVariation } = distance(comparison, group, outcome);
    return {
      mean,
      ...columns("cohens_d", { value: cohensD, low: cohensD - margin, high: cohensD + margin }),
      total_variation: totalVariation,
    };
  });

const findingRows = (comparison: Comparison, exact: Exact) =>
  inWords(comparison, find(comparison, exact)).map(({ kind, verdict, headline, detail = "" }) => (
    { kind, verdict, sentence: joined(headline, detail) }
  ));

function scanRows(comparison: Comparison) {
  // As `Audit.scan`, where "fpr" stands for the harmful error.
  const rate = shownRate(comparison);
  const metric = comparison.study.metric(rate === "fpr" ? harmMetric(comparison) : rate);
  const found = search(comparison, metric, SCAN_DEPTH, SCAN_MIN_SIZE, comparison.state.confidence);
  return found.subgroups.map(({ size, own, rest, difference, excess }) => ({
    n: size,
    value: own.value,
    rest: rest.value,
    ...columns("difference", difference, ""),
    excess,
  }));
}

const bandRows = (comparison: Comparison) =>
  comparison.groups.flatMap((group) => bandRates(comparison, group)).map((band) => ({
    n: band.people,
    ...columns("rate", wilson(band, comparison.z), ""),
    score_low: band.from,
    score_high: band.to,
    mean_score: band.meanScore,
  }));

function ofAnyAudit(comparison: Comparison, exact: Exact) {
  const { groups, about, state } = comparison;
  const metrics = about.metrics.map(({ name }) => name);
  const toEqualize: Equalized[] = !knowsErrors(about)
    ? ["selection_rate"]
    : Object.keys(EQUALIZED) as Equalized[];
  return {
    labels: groups.map((group) => group.label),
    ranks: groups.map((group) => group.rank),
    focus: comparison.focus.label,
    cutoffs: groups.map((group) => comparison.cutoff(group)),
    counts: groups.map((group) => comparison.counts(group)),
    disparities: byName(metrics, (name) => disparities(comparison, name, exact.auc)),
    strata: strataOf(comparison).flatMap((stratum) => gaps(stratum, state.metric).map(gapRow)),
    verdicts: comparison.others.flatMap((group) =>
      criterionNames(comparison).map((name) => criterionVerdict(comparison, name, group, exact))
    ),
    simultaneous: simultaneous(comparison, metrics, exact.auc),
    adverse: BENCHMARKS.map((against) => adverseImpact(comparison, against).map(selectionRow)),
    ll144: MEDIAN_RULES.map((medianRule) => localLawRows(comparison, exact, medianRule)),
    distances: OUTCOME_SETS.map((outcome) => distanceRows(comparison, outcome)),
    equalized: byName(toEqualize, (criterion) => equalized(comparison, criterion)),
    findings: findingRows(comparison, exact),
    scan: scanRows(comparison),
    sentences: [rule(comparison), filters(comparison), exclusions(comparison)],
    leads: byName(metrics.filter((name) => name !== "auc"), (name) => metricLead(comparison, name)),
    note: figuresOf(comparison),
    code: toPython(comparison),
  };
}

function needingAnOutcome(comparison: Comparison, exact: Exact) {
  const { groups, others } = comparison;
  return {
    auc: groups.map((group) => aucOf(comparison.pool(group))),
    impact: [impactRows(comparison), impactRows(comparison, 0), impactRows(comparison, 1)],
    impact_strata: strataOf(comparison).flatMap((stratum) => impactRows(stratum)),
    mean_penalty: groups.flatMap((group) =>
      OUTCOMES.map((outcome) => meanPenalty(comparison, group, outcome))
    ),
    bands: bandRows(comparison),
    calibration: others.map((group) => columns("ratio", exact.calibration(group).ratio)),
    trade_off: tradeOff(comparison),
    label_bias: labelBias(comparison),
  };
}

export function everyFigure(comparison: Comparison, exact: Exact) {
  const figures = ofAnyAudit(comparison, exact);
  if (!knowsErrors(comparison.about)) return figures;
  return { ...figures, ...needingAnOutcome(comparison, exact) };
}
