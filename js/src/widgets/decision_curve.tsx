import { DRAWN_STOPS, PLAIN_TICKS } from "@python/charts/figure.ts";
import { NEUTRAL_RANK } from "@python/charts/palette.ts";
import { NOISE } from "@python/core/arrays.ts";
import * as wording from "@python/widgets/decision_curve.ts";
import { axis, cutoffRules, type Figure, figure, line, scoreAxis } from "../charts/figure.ts";
import { Chart } from "../components/display/chart.tsx";
import { Row } from "../components/controls/basic.tsx";
import { DataTable } from "../components/display/data_table.tsx";
import { useLines } from "../components/controls/lines.tsx";
import { Panel } from "../components/frame/panel.tsx";
import { largest, thin, union } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import { isProbability } from "../core/results/calibration/by_band.ts";
import { netBenefit } from "../core/results/calibration/decision_curve.ts";
import { useComparison } from "../store/context.ts";
import { fixed } from "../text/numbers.ts";
import { confidenceLevel, fill, listed, members, ofPair } from "../text/sentences.ts";
import type { Table } from "../text/table.ts";

const inForce = (comparison: Comparison, group: Group) =>
  netBenefit(comparison.counts(group), comparison.cutoff(group), comparison.z);

/** With one more decimal where a rare outcome would leave it a single digit. */
function written(benefit: number): string {
  const size = Math.abs(benefit);
  return fixed(size > 0 && size < 0.01 ? 4 : 3)(benefit);
}

export function lead(comparison: Comparison): string {
  const { pair, state: { model } } = comparison;
  if (!isProbability(comparison)) return fill(wording.LEAD_NO_PROBABILITY, { model });
  if (pair.some((group) => comparison.cutoff(group) < 0 || comparison.cutoff(group) >= 1)) {
    return wording.LEAD_UNDEFINED;
  }
  const parts = pair.map((group) => {
    const { value, low, ofAll } = inForce(comparison, group);
    const ahead = low > Math.max(ofAll, 0) ? "best" : "unsure";
    const standing = value > Math.max(ofAll, 0) + NOISE ? ahead : ofAll > 0 ? "all" : "none";
    return fill(wording.PART, {
      value: written(value),
      members: members(comparison, group),
      standing: wording.STANDINGS[standing],
    });
  });
  return ofPair(comparison, fill(wording.LEAD, { parts: listed(parts) }));
}

function curves(comparison: Comparison, group: Group, stops: readonly number[]) {
  const found = stops.map((x) => ({
    x,
    ...netBenefit(comparison.pool(group).counts(x), x, comparison.z),
  }));
  return [
    ...line(group.label, found.map(({ x, value, low, high }) => ({ x, y: value, low, high }))),
    ...line(wording.EVERYONE, found.map(({ x, ofAll }) => ({ x, y: ofAll }))),
  ];
}

export function figures(comparison: Comparison, _: unknown, groups: Group[]): Figure[] {
  if (!isProbability(comparison)) return [];
  const drawn = groups.slice(0, wording.MOST_PANELS);
  const stops = thin(
    union(comparison.scale.stops.filter((stop) => stop >= 0 && stop < 1), [0]),
    DRAWN_STOPS,
  );
  const highest = largest(drawn.map((group) => comparison.rate("prevalence", group)), 0.005);
  const top = Math.ceil(110 * highest - 1e-9) / 100;
  const x = comparison.scale.percentile_axis
    ? scoreAxis(comparison, wording.CUTOFF_TITLE)
    : axis(wording.CUTOFF_TITLE, [0, stops[stops.length - 1]], PLAIN_TICKS);
  const y = axis(wording.TITLE, [-wording.DEPTH * top, top], PLAIN_TICKS);
  return drawn.map((group) => {
    const { value } = inForce(comparison, group);
    const tip = `${group.label}: ${written(value)}`;
    const point = { group: group.label, x: comparison.cutoff(group), y: value, tip };
    return figure({
      family: "curves",
      label: fill(wording.LABEL, { group: group.label }),
      series: [group, { label: wording.EVERYONE, rank: NEUTRAL_RANK }],
      x,
      y,
      data: {
        rows: comparison.cached(
          ["net benefit", group.id],
          (comparison) => curves(comparison, group, stops),
        ),
        points: value >= y.domain[0] ? [point] : [],
        guide: x.domain.map((end) => ({ x: end, y: 0 })),
        rules: cutoffRules(comparison, [group]),
      },
      height: wording.HEIGHT,
    });
  });
}

const table = (comparison: Comparison): Table => ({
  columns: [
    ["Group"],
    ["Cutoff", String],
    ...["", " low", " high"].map((end): Table["columns"][0] => [wording.TITLE + end, written]),
    [wording.EVERYONE, written],
  ],
  rows: (isProbability(comparison) ? comparison.ranked : []).map((group) => {
    const { value, low, high, ofAll } = inForce(comparison, group);
    return [group.label, comparison.cutoff(group), value, low, high, ofAll];
  }),
});

export function DecisionCurve() {
  const comparison = useComparison();
  const [groups, choice] = useLines();
  return (
    <Panel name="DecisionCurve" lead={lead(comparison)} table={() => table(comparison)}>
      {choice && <Row>{choice}</Row>}
      <div class="fw-grid">
        {figures(comparison, {}, groups).map((panel) => <Chart key={panel.label} figure={panel} />)}
      </div>
      {isProbability(comparison) && (
        <>
          <p class="fw-small">
            A cutoff sets a price: at 0.2, for example, one true positive is worth four false ones.
            Net benefit is true positives per person, less false ones at that price. The dotted line
            is flagging no one, and bands are {confidenceLevel(comparison)} intervals.
          </p>
          <DataTable table={table(comparison)} label="Net benefit at the cutoff" most={8} />
        </>
      )}
    </Panel>
  );
}
