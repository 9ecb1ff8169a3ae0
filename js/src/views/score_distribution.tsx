import { useMemo } from "preact/hooks";
import { Chart } from "../components/chart.tsx";
import { Segmented } from "../components/controls.tsx";
import { DataTable } from "../components/data_table.tsx";
import { cutoffRules, scoreAxis } from "../components/estimates.tsx";
import { Legend } from "../components/marks.tsx";
import { Panel } from "../components/panel.tsx";
import type { Comparison } from "../core/comparison.ts";
import { distance, shares } from "../core/results/distances.ts";
import { capitalised, decimal, onScale, percent } from "../text/numbers.ts";
import { largest } from "../core/arrays.ts";
import { OUTCOMES } from "../core/counts/pool.ts";
import { members, outcomeKey } from "../text/sentences.ts";
import type { Group } from "../core/counts/study.ts";
import type { Table } from "../text/table.ts";
import type { Outcome } from "../core/wire.ts";
import { useNow, useOption } from "../store/context.ts";

function table(comparison: Comparison, groups: Group[], outcomes: Outcome[]): Table {
  const score = onScale(10 * (comparison.scale.high - comparison.scale.low));
  const classes = comparison.about.outcome === null ? [] : OUTCOMES;
  return {
    columns: [
      ["Group"],
      ["Mean score", score],
      ...classes.map((
        y,
      ): Table["columns"][0] => [`Mean, ${comparison.about.phrases[outcomeKey(y)]}`, score]),
      ["Cohen's d", decimal],
      ["Total variation", percent],
    ],
    rows: groups.map((group) => {
      const { mean, cohensD, totalVariation } = distance(comparison, group, outcomes);
      return [
        group.label,
        mean,
        ...classes.map((y) => comparison.pool(group).scoreMoments(y).mean),
        cohensD,
        totalVariation,
      ];
    }),
  };
}

/** How far to move bars and cutoff so that a score's own bar is centred on it. */
function centring({ scale: { bars, band_levels }, about }: Comparison): number {
  const narrowest = Math.min(...bars.slice(1).map((edge, bar) => edge - bars[bar]));
  return band_levels ? narrowest / (about.inclusive ? -2 : 2) : 0;
}

function histograms(comparison: Comparison, outcomes: Outcome[]) {
  const bars = comparison.scale.bars.map((edge) => edge + centring(comparison));
  const heights = comparison.pair.map((group) =>
    shares(comparison, group, outcomes, comparison.scale.bars)
  );
  const rows = comparison.pair.flatMap(({ label: group }, side) =>
    heights[side].flatMap((y, bar) =>
      [0, 1].map((end) => ({ group, x: bars[bar + end], y, order: 2 * bar + end }))
    )
  );
  const [own, base = own] = heights;
  const shade = own.map((share, bar) => {
    const { label } = share > base[bar] ? comparison.focus : comparison.reference;
    const tip = `${comparison.focus.label} ${percent(share)}, ${comparison.reference.label} ${
      percent(base[bar])
    }`;
    return { group: label, x: bars[bar], x2: bars[bar + 1], y: share, y2: base[bar], tip };
  });
  return { rows, shade };
}

export function ScoreDistribution() {
  const comparison = useNow();
  const { phrases } = comparison.about;
  const [outcome, setOutcome] = useOption<Outcome | null>("outcome", null);
  const outcomes = outcome === null ? OUTCOMES : [outcome];
  const data = useMemo(() => histograms(comparison, outcomes), [
    comparison.scope,
    comparison.focus,
    outcome,
  ]);
  const { cohensD, totalVariation } = distance(comparison, comparison.focus, outcomes);
  const among = outcome === null ? "" : `among ${phrases[`those_${outcomeKey(outcome)}`]}, `;
  const lead = Number.isNaN(totalVariation) || comparison.focus === comparison.reference
    ? "There are not two groups of scores to compare."
    : capitalised(
      `${among}the scores of ${members(comparison, comparison.focus)} and ${
        members(comparison, comparison.reference)
      } differ by a ` +
        `total variation of ${percent(totalVariation)}, and a Cohen's d of ${decimal(cohensD)}.`,
    );
  return (
    <Panel
      name="ScoreDistribution"
      lead={lead}
      table={() => table(comparison, comparison.groups, outcomes)}
      hasChart
    >
      <div class="fw-row spread">
        <Legend series={comparison.pair} line />
        {comparison.about.outcome !== null && (
          <Segmented<Outcome | null>
            label="Whose scores"
            value={outcome}
            choices={[
              [null, "Everyone"],
              ...OUTCOMES.map((y) => [y, capitalised(phrases[outcomeKey(y)])] as const),
            ]}
            onChange={setOutcome}
          />
        )}
      </div>
      <Chart
        template="histograms"
        label="Score distributions"
        series={comparison.pair}
        blanks={{
          ...scoreAxis(comparison, comparison.state.model),
          x_domain: [0, -1].map((end) =>
            (comparison.scale.bars.at(end) ?? 0) + centring(comparison)
          ),
          ...comparison.scale.band_levels &&
            { x_values: comparison.scale.band_levels, x_ticks: 20 },
          y_title: "Share of the group",
          y_domain: [0, 1.08 * largest(data.rows.map(({ y }) => y), 0.01)],
        }}
        data={{
          ...data,
          rules: cutoffRules(comparison).map(({ x }) => ({ x: x + centring(comparison) })),
        }}
      />
      <p class="fw-small">
        Each colour's shaded area is the share of that group that would have to move for the two to
        match: the total variation.

        {!comparison.scale.complete &&
          " The figure uses tenths of the whole audit, which chance moves less than these bars."}
      </p>
      <DataTable
        table={table(comparison, comparison.pair, outcomes)}
        label="Mean scores and distances"
      />
    </Panel>
  );
}
