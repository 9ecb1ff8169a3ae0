import { Check, Row, Segmented, useFirst } from "../components/controls.tsx";
import { DataTable } from "../components/data_table.tsx";
import { EstimatesChart } from "../components/estimates.tsx";
import { Notice } from "../components/notices.tsx";
import { Panel } from "../components/panel.tsx";
import {
  adverseImpact,
  FOUR_FIFTHS,
  localLaw144,
  type Selection,
} from "../core/results/adverse_impact.ts";
import type { Comparison } from "../core/comparison.ts";
import { count, fixed, percent, pValue, roughPercent } from "../text/numbers.ts";
import { argMin } from "../core/arrays.ts";
import { addCells } from "../core/metrics.ts";
import { level, SMALL_GROUP } from "../text/sentences.ts";
import type { Table } from "../text/table.ts";
import { useNow, useOption } from "../store/context.ts";

// A third decimal, so that 0.796 is not shown as 0.80 beside "below four fifths".
const ratio = fixed(3);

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
      ["Ratio", ratio],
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

function lead(comparison: Comparison, rows: Selection[], byMedian: boolean): string {
  const [lowest, highest] = [
    rows[argMin(rows.map((row) => row.ratio.value))],
    rows.find((row) => row.isHighest),
  ];
  if (!lowest || !highest) {
    return `Nobody is ${comparison.about.phrases.acted}, so there are no impact ratios.`;
  }
  const below = rows.filter((row) => row.isBelow).length;
  const verdict = below
    ? `${below} ${below > 1 ? "groups are" : "group is"} below`
    : "No group is below";
  return `${verdict} four fifths of the highest rate (${highest.label}, ${
    roughPercent(highest.rate)
  } ` +
    `${byMedian ? "above the median" : comparison.about.phrases.flagged}${
      heads(highest) < SMALL_GROUP ? `, of only ${count(heads(highest))}` : ""
    }). The lowest ratio is ${ratio(lowest.ratio.value)}, for ${lowest.label}.`;
}

export function AdverseImpact() {
  const comparison = useNow();
  const [ll144, setLl144] = useOption("ll144", false);
  const [medianRule, setMedianRule] = useOption("median_rule", true);
  const [excludeSmall, setExcludeSmall] = useOption("exclude_small", false);
  const sections: [string, Selection[]][] = ll144
    ? localLaw144(comparison, medianRule, excludeSmall)
    : [["Group", adverseImpact(comparison)]];
  const byMedian = ll144 && medianRule && !comparison.about.decided;
  const rows = sections.at(-1)?.[1] ?? [];
  const [shown, more] = useFirst(comparison.groups.toSorted((a, b) => a.rank - b.rank), 20);
  const rowOf = new Map(comparison.groups.map((group, index) => [group, rows[index]]));
  const labelled = sections.flatMap(([name, part]) =>
    part.map((row) => ({ ...row, label: ll144 ? `${name}: ${row.label}` : row.label }))
  );
  return (
    <Panel
      name="AdverseImpact"
      lead={lead(comparison, rows, byMedian)}
      table={() => table(comparison, "Group", labelled)}
      hasChart={!ll144}
    >
      <Row>
        <Segmented
          label="Layout"
          value={ll144}
          choices={[[false, "Four-fifths rule"], [true, "Local Law 144"]]}
          onChange={setLl144}
        />
        {ll144 && !comparison.about.decided && (
          <Check
            label={`Above the median, ${+comparison.scale.median.toPrecision(6)}`}
            value={medianRule}
            onChange={setMedianRule}
          />
        )}
        {ll144 && (
          <Check
            label="Leave out categories under 2%"
            value={excludeSmall}
            onChange={setExcludeSmall}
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
            <EstimatesChart
              axis={{
                title: "Selection rate over the highest group's",
                domain: [0, 1.25],
                format: fixed(2),
                ticks: ".9~g",
                centre: FOUR_FIFTHS,
                band: [FOUR_FIFTHS, 1.25],
              }}
              rows={shown.map((group) => {
                const row = rowOf.get(group) as Selection;
                return {
                  label: group.label,
                  series: group,
                  estimate: row.ratio,
                  remark: row.isHighest ? "highest" : row.isBelow ? "✕" : "",
                };
              })}
            />
            {more}
            <DataTable
              table={table(
                comparison,
                "Group",
                shown.map((group) => rowOf.get(group) as Selection),
              )}
              label="Impact ratios"
            />
          </>
        )}
      <p class="fw-small">
        {ll144
          ? "Everyone counts here, whichever groups are picked. "
          : `The rule is at four fifths, and lines are ${level(comparison)} intervals. `}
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
