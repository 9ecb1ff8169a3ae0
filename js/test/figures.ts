/** Every figure of the core for one state, laid out as the rows of Python's tables. */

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
import { leadingMetric } from "../src/core/results/gaps/direction.ts";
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
import {
  decidesNothing,
  exclusions,
  filters,
  joined,
  metricLead,
  rule,
} from "../src/text/sentences.ts";

const HIDDEN_SHARE = 0.15;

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
      const { mean, referenceMean, delta, pValue, bound } = impact(
        comparison,
        group,
        outcome,
        against,
      );
      const rest = { reference_mean: referenceMean, p_value: pValue, bound };
      return {
        mean,
        ...columns("delta", delta, ""),
        ...rest,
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
      const [own, base] = [
        comparison.counts(group).weight,
        comparison.counts(comparison.reference).weight,
      ];
      return {
        ...columns("corrected", scenarios(metric, own, HIDDEN_SHARE), ""),
        vanishes_at: group === comparison.reference ? NaN : vanishingShare(metric, own, base),
      };
    })
  );

const byName = <Name extends string, T>(names: Name[], make: (name: Name) => T) =>
  Object.fromEntries(names.map((name) => [name, make(name)]));

export function everyFigure(comparison: Comparison, exact: Exact) {
  const { auc } = exact;
  const metrics = comparison.about.metrics.map(({ name }) => name);
  const together = comparisons(comparison, metrics, auc);
  const by = comparison.study.layout.covariates[0]?.name;
  const strata = by === undefined
    ? []
    : comparison.strata(by).map((label) => comparison.stratum(by, label));
  const ofSelections = {
    labels: comparison.groups.map((group) => group.label),
    ranks: comparison.groups.map((group) => group.rank),
    focus: comparison.focus.label,
    cutoffs: comparison.groups.map((group) => comparison.cutoff(group)),
    counts: comparison.groups.map((group) => comparison.counts(group)),
    disparities: byName(metrics, (name) => disparities(comparison, name, auc)),
    strata: strata.flatMap((part) => gaps(part, comparison.state.metric).map(gapRow)),
    verdicts: comparison.others.flatMap((g) =>
      criterionNames(comparison).map((n) => criterionVerdict(comparison, n, g, exact))
    ),
    simultaneous: comparison.groups.flatMap((group) =>
      metrics.flatMap((name) => gaps(comparison, name, [group], auc, together).map(gapRow))
    ),
    adverse: BENCHMARKS.map((against) => adverseImpact(comparison, against).map(selectionRow)),
    ll144: ([true, false, "filtered"] as const).map((rule) =>
      localLaw144(comparison, exact.median(rule), rule === true).flatMap(([category, rows]) =>
        rows.map((row) => ({ category, ...selectionRow(row) }))
      )
    ),
    distances: [OUTCOMES, [0], [1]].map((outcomes) =>
      comparison.groups.map((group) => distance(comparison, group, outcomes as Outcome[]))
        .map((d) => ({
          mean: d.mean,
          cohens_d: d.cohensD,
          cohens_d_low: d.cohensD - d.margin,
          cohens_d_high: d.cohensD + d.margin,
          total_variation: d.totalVariation,
        }))
    ),
    equalized: byName(
      (Object.keys(EQUALIZED) as Equalized[]).filter((n) =>
        comparison.about.outcome || n === "selection_rate"
      ),
      (criterion) => equalized(comparison, criterion),
    ),
    findings: inWords(comparison, find(comparison, exact)).map((
      { kind, verdict, headline, detail = "" },
    ) => (
      { kind, verdict, sentence: joined(headline, detail) }
    )),
    scan: search(
      comparison,
      comparison.study.metric(leadingMetric(comparison)),
      2,
      5,
      comparison.state.confidence,
    ).subgroups
      .map(({ size, own, rest, difference, excess }) => (
        {
          n: size,
          value: own.value,
          rest: rest.value,
          ...columns("difference", difference, ""),
          excess,
        }
      )),
    sentences: [rule(comparison), filters(comparison), exclusions(comparison)],
    leads: byName(metrics.filter((name) => name !== "auc"), (name) => metricLead(comparison, name)),
    note: figuresOf(comparison),
    code: toPython(comparison),
  };
  return comparison.about.outcome === null ? ofSelections : {
    ...ofSelections,
    auc: comparison.groups.map((group) => aucOf(comparison.pool(group))),
    impact: [impactRows(comparison), impactRows(comparison, 0), impactRows(comparison, 1)],
    impact_strata: strata.flatMap((part) => impactRows(part)),
    mean_penalty: comparison.groups.flatMap((group) =>
      OUTCOMES.map((y) => meanPenalty(comparison, group, y))
    ),
    bands: comparison.groups.flatMap((group) => bandRates(comparison, group))
      .map((band) => ({
        n: band.people,
        ...columns("rate", wilson(band, comparison.z), ""),
        score_low: band.from,
        score_high: band.to,
        mean_score: band.meanScore,
      })),
    calibration: comparison.others.map((group) => columns("ratio", exact.calibration(group).ratio)),
    trade_off: tradeOff(comparison),
    label_bias: labelBias(comparison),
  };
}
