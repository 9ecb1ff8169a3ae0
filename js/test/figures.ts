/** Every figure of the core for one state, laid out as the rows of Python's tables. */

import { adverseImpact, localLaw144, type Selection } from "../src/core/results/adverse_impact.ts";
import { aucOf } from "../src/core/stats/auc.ts";
import type { Comparison } from "../src/core/comparison.ts";
import {
  bandRates,
  calibration,
  criterionNames,
  criterionVerdict,
} from "../src/core/results/criteria.ts";
import { type Gap, gaps } from "../src/core/results/disparities.ts";
import { distance } from "../src/core/results/distances.ts";
import { holdingReference, remainingGap } from "../src/core/results/equalize.ts";
import { impact, meanPenalty, sample } from "../src/core/results/impact.ts";
import type { Estimate } from "../src/core/stats/intervals.ts";
import { AFFECTED, scenarios, vanishingShare } from "../src/core/results/label_bias.ts";
import { figures, toPython } from "../src/notes/entries.ts";
import { OUTCOMES } from "../src/core/counts/pool.ts";
import { exclusions, filters, metricLead, rule } from "../src/text/sentences.ts";
import { holm } from "../src/core/stats/significance.ts";
import { closestPair, forced, STRATEGIES, tiedRates } from "../src/core/results/trade_off.ts";
import type { Answer, Outcome } from "../src/core/wire.ts";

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
  ...columns("impact_ratio", row.ratio, "ratio_"),
  p_value: row.pValue(),
  below_four_fifths: Number.isNaN(row.ratio.value) ? null : row.isBelow,
  to_four_fifths: row.toFourFifths,
  to_parity: row.toParity,
});

const impactRows = (c: Comparison, against?: Outcome) =>
  c.groups.flatMap((group) =>
    OUTCOMES.map((outcome) => {
      const { mean, referenceMean, delta, pValue, bound } = impact(c, group, outcome, against);
      const rest = { reference_mean: referenceMean, p_value: pValue, bound };
      return { mean, ...columns("delta", delta, ""), ...rest, n: sample(c, group, outcome).size };
    })
  );

function disparities(c: Comparison, name: string, exactAuc: Answer) {
  const exact = (index: number) => {
    const { value, variance } = exactAuc.rows![index] as Record<string, number | null>;
    return { value: value ?? NaN, variance: variance ?? NaN, error: 0 };
  };
  const found = c.scale.complete
    ? gaps(c, name)
    : gaps(c, name, c.groups, (group) => exact(c.groups.indexOf(group)));
  const rows = found.map(gapRow);
  const adjusted = holm(rows.map((row) => row.p_value));
  return rows.map((row, index) => ({ ...row, holm: adjusted[index] }));
}

function tradeOff(c: Comparison) {
  const kept = tiedRates(c, c.reference);
  return c.others.flatMap((group) =>
    STRATEGIES.map(([, givenUp]) => {
      const { cutoff, referenceCutoff, gap } = closestPair(c, group, givenUp);
      const needed = forced(givenUp, c.rate("prevalence", group), kept);
      const pair = { cutoff, reference_cutoff: referenceCutoff, remaining_gap: gap };
      return { ...kept, [givenUp]: needed, ...pair };
    })
  );
}

function equalized(c: Comparison, criterion: string) {
  const cutoffs = holdingReference(c, criterion);
  if (!cutoffs) return null;
  const after = c.at(c.withCutoffs(cutoffs));
  return {
    cutoffs: c.groups.map((group) => after.cutoff(group)),
    gaps: c.groups.map((group) => remainingGap(after, criterion, after.counts(group).weight)),
    rule: rule(after),
  };
}

const labelBias = (c: Comparison) =>
  c.groups.flatMap((group) =>
    AFFECTED.map((name) => {
      const metric = c.study.metric(name);
      const [own, base] = [c.counts(group).weight, c.counts(c.reference).weight];
      return {
        ...columns("corrected", scenarios(metric, own, HIDDEN_SHARE), ""),
        vanishes_at: group === c.reference ? NaN : vanishingShare(metric, own, base),
      };
    })
  );

const byName = <T>(names: string[], make: (name: string) => T) =>
  Object.fromEntries(names.map((name) => [name, make(name)]));

export function everyFigure(c: Comparison, exactAuc: Answer) {
  const metrics = c.about.metrics.map(({ name }) => name);
  const by = c.study.layout.covariates[0]?.name;
  const strata = by === undefined ? [] : c.strata(by).map((label) => c.stratum(by, label));
  const ofSelections = {
    labels: c.groups.map((group) => group.label),
    ranks: c.groups.map((group) => group.rank),
    focus: c.focus.label,
    cutoffs: c.groups.map((group) => c.cutoff(group)),
    counts: c.groups.map((group) => c.counts(group)),
    disparities: byName(metrics, (name) => disparities(c, name, exactAuc)),
    strata: strata.flatMap((part) => gaps(part, c.state.metric).map(gapRow)),
    verdicts: c.others.flatMap((g) => criterionNames(c).map((n) => criterionVerdict(c, n, g))),
    adverse: adverseImpact(c).map(selectionRow),
    ll144: [true, false].map((flag) =>
      localLaw144(c, flag, flag).flatMap(([category, rows]) =>
        rows.map((row) => ({ category, ...selectionRow(row) }))
      )
    ),
    distances: [OUTCOMES, [0], [1]].map((outcomes) =>
      c.groups.map((group) => distance(c, group, outcomes as Outcome[]))
        .map((d) => ({ mean: d.mean, cohens_d: d.cohensD, total_variation: d.totalVariation }))
    ),
    equalized: byName(
      Object.keys(c.about.equalized).filter((n) => c.about.outcome || n === "selection_rate"),
      (criterion) => equalized(c, criterion),
    ),
    sentences: [rule(c), filters(c), exclusions(c)],
    leads: byName(metrics.filter((name) => name !== "auc"), (name) => metricLead(c, name)),
    note: figures(c),
    code: toPython(c),
  };
  return c.about.outcome === null ? ofSelections : {
    ...ofSelections,
    auc: c.groups.map((group) => aucOf(c.pool(group))),
    impact: [impactRows(c), impactRows(c, 0), impactRows(c, 1)],
    impact_strata: strata.flatMap((part) => impactRows(part)),
    mean_penalty: c.groups.flatMap((group) => OUTCOMES.map((y) => meanPenalty(c, group, y))),
    bands: c.groups.flatMap((group) => bandRates(c, group))
      .map((band) => ({ n: band.people, rate: band.p, score_low: band.from, score_high: band.to })),
    calibration: c.others.map((group) => columns("ratio", calibration(c, group).ratio)),
    trade_off: tradeOff(c),
    label_bias: labelBias(c),
  };
}
