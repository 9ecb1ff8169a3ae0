import { VERDICT_SIGNS } from "@python/charts/estimates.ts";
import { PLAIN_TICKS } from "@python/charts/figure.ts";
import { FOUR_FIFTHS } from "@python/core/results/adverse_impact.ts";
import { SMALL_GROUP } from "@python/text/sentences.ts";
import type { ViewOptions } from "@python/types.ts";
import * as wording from "@python/widgets/adverse_impact.ts";
import { estimates } from "../charts/estimates.ts";
import { axis, type Figure } from "../charts/figure.ts";
import { Chart } from "../components/chart.tsx";
import { Check, Row, Segmented, useFirst } from "../components/controls.tsx";
import { DataTable } from "../components/data_table.tsx";
import { Notice } from "../components/notices.tsx";
import { Panel } from "../components/panel.tsx";
import { argMin } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import { addCells } from "../core/metrics.ts";
import { adverseImpact, localLaw144, type Selection } from "../core/results/adverse_impact.ts";
import { useComparison, useOptions } from "../store/context.ts";
import { count, decimal, percent, pValue, roughPercent, thousandths } from "../text/numbers.ts";
import { confidenceLevel, fill, say } from "../text/sentences.ts";
import type { Table } from "../text/table.ts";

type Options = ViewOptions["AdverseImpact"];

const heads = (row: Selection) => addCells(row.counts.people);

function remark(row: Selection): string {
  const standing = row.isHighest ? "highest" : row.isBelow ? "below 4/5" : "";
  return row.note || [standing, heads(row) < SMALL_GROUP && "small"].filter(Boolean).join(", ");
}

function table({ about }: Comparison, heading: string, rows: Selection[]): Table {
  return {
    columns: [
      [heading],
      ["People", count],
      [about.weighted ? "Selected, weighted" : "Selected", count],
      ["Rate", percent],
      // A third decimal, so that 0.796 is not shown as 0.80 beside "below four fifths".
      ["Ratio", thousandths],
      ["p", pValue],
      ["More for 4/5", count],
      ["For parity", count],
      ["Note"],
    ],
    rows: rows.map((
      r,
    ) => [
      r.label,
      heads(r),
      r.selected,
      r.rate,
      r.ratio.value,
      r.pValue(),
      r.toFourFifths,
      r.toParity,
      remark(r),
    ]),
  };
}

const isByMedian = ({ about }: Comparison, options: Options) =>
  options.ll144 && options.median_rule && !about.decided;

const sectionsOf = (comparison: Comparison, options: Options): [string, Selection[]][] =>
  options.ll144
    ? localLaw144(comparison, options.median_rule, options.exclude_small)
    : [["Group", adverseImpact(comparison)]];

export function lead(comparison: Comparison, options: Options): string {
  const rows = sectionsOf(comparison, options).at(-1)?.[1] ?? [];
  const lowest = rows[argMin(rows.map((row) => row.ratio.value))];
  const highest = rows.find((row) => row.isHighest);
  if (!lowest || !highest) return say(comparison, wording.LEAD_UNDEFINED, {});
  const below = rows.filter((row) => row.isBelow).length;
  const counted = [wording.NONE_BELOW, wording.ONE_BELOW, wording.SEVERAL_BELOW] as const;
  return fill(wording.LEAD, {
    below: fill(counted[Math.min(below, 2)], { count: below }),
    highest: highest.label,
    rate: roughPercent(highest.rate),
    selected: isByMedian(comparison, options)
      ? wording.ABOVE_MEDIAN
      : comparison.about.phrases.flagged,
    caveat: heads(highest) < SMALL_GROUP ? fill(wording.OF_ONLY, { people: heads(highest) }) : "",
    ratio: thousandths(lowest.ratio.value),
    lowest: lowest.label,
  });
}

/** Local Law 144's layout is shown as tables. */
export function figures(comparison: Comparison, options: Options, groups: Group[]): Figure[] {
  if (options.ll144) return [];
  const found = adverseImpact(comparison);
  const rows = groups.map((group) => {
    const { ratio, isHighest, isBelow } = found[comparison.groups.indexOf(group)];
    const remark = isHighest ? "highest" : isBelow ? VERDICT_SIGNS.outside : "";
    return { label: group.label, series: group, estimate: ratio, remark };
  });
  const x = axis(wording.AXIS_TITLE, wording.AXIS_DOMAIN, PLAIN_TICKS);
  return [estimates(rows, x, decimal, FOUR_FIFTHS, [FOUR_FIFTHS, wording.AXIS_DOMAIN[1]])];
}

export function AdverseImpact() {
  const comparison = useComparison();
  const [options, setOption] = useOptions("AdverseImpact");
  const { ll144, median_rule: medianRule, exclude_small: excludeSmall } = options;
  const [sections, byMedian] = [sectionsOf(comparison, options), isByMedian(comparison, options)];
  const [shown, more] = useFirst(comparison.ranked, 20);
  const labelled = sections.flatMap(([name, part]) =>
    part.map((row) => ({ ...row, label: ll144 ? `${name}: ${row.label}` : row.label }))
  );
  return (
    <Panel
      name="AdverseImpact"
      lead={lead(comparison, options)}
      table={() => table(comparison, "Group", labelled)}
      hasChart={!ll144}
    >
      <Row>
        <Segmented
          label="Layout"
          value={ll144}
          choices={[[false, "Four-fifths rule"], [true, "Local Law 144"]]}
          onChange={(chosen) => setOption("ll144", chosen)}
        />
        {ll144 && !comparison.about.decided && (
          <Check
            label={`Above the median, ${+comparison.scale.median.toPrecision(6)}`}
            value={medianRule}
            onChange={(chosen) => setOption("median_rule", chosen)}
          />
        )}
        {ll144 && (
          <Check
            label="Leave out categories under 2%"
            value={excludeSmall}
            onChange={(chosen) => setOption("exclude_small", chosen)}
          />
        )}
      </Row>
      {byMedian && (
        <Notice>
          The cutoff does not apply here: “selected” means {comparison.state.model}{" "}
          above its median.
        </Notice>
      )}
      {ll144
        ? sections.map(([name, part]) => (
          <DataTable
            key={name}
            table={table(comparison, name, part)}
            label={`Impact ratios by ${name}`}
          />
        ))
        : (
          <>
            <Chart figure={figures(comparison, options, shown)[0]} />
            {more}
            <DataTable
              table={table(
                comparison,
                "Group",
                shown.map((group) => sections[0][1][comparison.groups.indexOf(group)]),
              )}
              label="Impact ratios"
            />
          </>
        )}
      <p class="fw-small">
        {ll144
          ? "Everyone counts here, whichever groups are picked. "
          : `The rule is at four fifths, and lines are ${confidenceLevel(comparison)} intervals. `}
        p tests each rate against the highest, uncorrected for picking it. “More” is how many
        further selections would close the gap.
        {!comparison.about.favorable &&
          " The rule is meant for a benefit such as being hired: where being flagged is a harm, a low ratio is no disadvantage."}
        {" "}
        These are figures, not legal advice.
      </p>
    </Panel>
  );
}
