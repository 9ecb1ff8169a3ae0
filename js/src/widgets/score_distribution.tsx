import { MANY_TICKS } from "@python/charts/figure.ts";
import { EVERYONE } from "@python/core/counts/cells.ts";
import { MARGINS } from "@python/core/metrics.ts";
import { OUTCOME_NAMES } from "@python/text/sentences.ts";
import type { ViewOptions } from "@python/types.ts";
import * as wording from "@python/widgets/score_distribution.ts";
import {
  axis,
  barEdges,
  cutoffRules,
  type Figure,
  figure,
  line,
  scoreAxis,
} from "../charts/figure.ts";
import { Chart } from "../components/display/chart.tsx";
import { Row, Segmented } from "../components/controls/basic.tsx";
import { DataTable } from "../components/display/data_table.tsx";
import { Panel } from "../components/frame/panel.tsx";
import { largest } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import { type Outcome, OUTCOMES } from "../core/counts/parts.ts";
import type { Group } from "../core/counts/study.ts";
import { distance, shares } from "../core/results/gaps/distances.ts";
import { useComparison, useOptions } from "../store/context.ts";
import { decimal, onScale, percent } from "../text/numbers.ts";
import { capitalised, fill, ofPair, outcomeName, say, thoseWith } from "../text/sentences.ts";
import type { Table } from "../text/table.ts";

type Options = ViewOptions["ScoreDistribution"];

function table(comparison: Comparison, groups: Group[], outcome: Outcome | null): Table {
  const score = onScale(10 * (comparison.scale.high - comparison.scale.low)).value;
  const classes = comparison.about.outcome === null ? [] : OUTCOMES;
  return {
    columns: [
      ["Group"],
      ["Mean score", score],
      ...classes.map((
        y,
      ): Table["columns"][0] => [`Mean, ${outcomeName(comparison, y)}`, score]),
      ["Cohen's d", decimal],
      ["Cohen's d low", decimal],
      ["Cohen's d high", decimal],
      ["Total variation", percent],
    ],
    rows: groups.map((group) => {
      const { mean, cohensD, margin, totalVariation } = distance(comparison, group, outcome);
      return [
        group.label,
        mean,
        ...classes.map((y) => comparison.pool(group).scoreMoments(y).mean),
        cohensD,
        cohensD - margin,
        cohensD + margin,
        totalVariation,
      ];
    }),
  };
}

export function lead(comparison: Comparison, options: Options): string {
  const { cohensD, totalVariation } = distance(comparison, comparison.focus, options.outcome);
  if (comparison.focus === comparison.reference || Number.isNaN(totalVariation)) {
    return wording.LEAD_UNDEFINED;
  }
  const among = options.outcome === null
    ? ""
    : fill(wording.AMONG, { those: thoseWith(comparison, options.outcome) });
  const effect = Number.isNaN(cohensD) ? "" : fill(wording.EFFECT, { d: decimal(cohensD) });
  const found = say(comparison, wording.LEAD, {
    among,
    variation: percent(totalVariation),
    effect,
  });
  const cells = options.outcome === null ? EVERYONE : MARGINS[OUTCOME_NAMES[options.outcome]];
  return ofPair(comparison, capitalised(found), [cells]);
}

function edgesAround(levels: number[]): number[] {
  const last = levels.length - 1;
  const [before, after] = last ? [levels[1] - levels[0], levels[last] - levels[last - 1]] : [1, 1];
  const padded = [levels[0] - before, ...levels, levels[last] + after];
  return padded.slice(1).map((level, position) => (padded[position] + level) / 2);
}

/** How many of the distinct scores a cutoff does not flag. */
function sparedLevels({ scale, about }: Comparison, levels: number[], cutoff: number): number {
  const exact = scale.precision === "float32" ? Math.fround : Number;
  return levels.filter((level) =>
    about.inclusive ? exact(level) < exact(cutoff) : exact(level) <= exact(cutoff)
  ).length;
}

function outlines(comparison: Comparison, options: Options, edges: number[]) {
  const { pair, focus, reference, scale } = comparison;
  const heights = pair.map((group) => shares(comparison, group, options.outcome, barEdges(scale)));
  const rows = pair.flatMap(({ label }, side) =>
    line(label, heights[side].flatMap((y, bar) => [{ x: edges[bar], y }, { x: edges[bar + 1], y }]))
  );
  const [own, base = own] = heights;
  const shade = own.map((share, bar) => {
    const { label } = share > base[bar] ? focus : reference;
    const tip = `${focus.label} ${percent(share)}, ${reference.label} ${percent(base[bar])}`;
    return { group: label, x: edges[bar], x2: edges[bar + 1], y: share, y2: base[bar], tip };
  });
  return { rows, shade };
}

export function figures(comparison: Comparison, options: Options): Figure[] {
  const { band_levels: levels } = comparison.scale;
  let edges = barEdges(comparison.scale);
  let rules = cutoffRules(comparison, comparison.pair);
  let x = scoreAxis(comparison, comparison.state.model);
  if (levels) {
    // Each bar is centred on its one score, and a cutoff lies between two bars.
    edges = edgesAround(levels);
    rules = rules.map((rule) => ({ x: edges[sparedLevels(comparison, levels, rule.x)] }));
    x = { ...x, domain: [edges[0], edges[levels.length]], values: levels, tick_count: MANY_TICKS };
  }
  const { rows, shade } = comparison.cached(
    ["distributions", options.outcome],
    (comparison) => outlines(comparison, options, edges),
  );
  return [figure({
    family: "histograms",
    label: wording.LABEL,
    series: comparison.pair,
    x,
    y: axis(wording.SHARE_TITLE, [0, 1.08 * largest(rows.map(({ y }) => y), 0.01)]),
    data: { rows, shade, rules },
  })];
}

export function ScoreDistribution() {
  const comparison = useComparison();
  const [options, setOption] = useOptions("ScoreDistribution");
  return (
    <Panel
      name="ScoreDistribution"
      lead={lead(comparison, options)}
      table={() => table(comparison, comparison.groups, options.outcome)}
    >
      <Row>
        {comparison.about.outcome !== null && (
          <Segmented<Outcome | null>
            label="Whose scores"
            value={options.outcome}
            choices={[
              [null, "Everyone"],
              ...OUTCOMES.map((y) => [y, capitalised(outcomeName(comparison, y))] as const),
            ]}
            onChange={(outcome) => setOption("outcome", outcome)}
          />
        )}
      </Row>
      <Chart figure={figures(comparison, options)[0]} />
      <p class="fw-small">
        Each colour's shaded area is the share of that group that would have to move for the two to
        match: the total variation.

        {!comparison.scale.complete &&
          " The figure uses tenths of the whole audit, which chance moves less than these bars."}
      </p>
      <DataTable
        table={table(comparison, comparison.pair, options.outcome)}
        label="Mean scores and distances"
      />
    </Panel>
  );
}
