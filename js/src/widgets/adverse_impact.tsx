import { NOT_SHOWN } from "@python/core/counts/factor.ts";
import { VERDICT_SIGNS } from "@python/charts/estimates.ts";
import { PLAIN_TICKS } from "@python/charts/figure.ts";
import { FLAGGED } from "@python/core/counts/cells.ts";
import { FOUR_FIFTHS, UNKNOWN } from "@python/core/results/selection/adverse_impact.ts";
import { ABOVE, OF_EVERYONE } from "@python/core/results/selection/local_law_144.ts";
import { BENCHMARK_NAMES } from "@python/text/selection.ts";
import { SMALL_GROUP } from "@python/text/sentences.ts";
import type { ViewOptions } from "@python/types.ts";
import * as wording from "@python/widgets/adverse_impact.ts";
import { estimates } from "../charts/estimates.ts";
import { axis, type Figure } from "../charts/figure.ts";
import { Chart } from "../components/display/chart.tsx";
import { Check, Live, Row, Segmented, Select, useFirst } from "../components/controls/basic.tsx";
import { DataTable } from "../components/display/data_table.tsx";
import { Direction } from "../components/controls/direction.tsx";
import { figuresOf } from "../components/estimated/drawn.tsx";
import { askOfSelection, EstimatedSelection } from "../components/estimated/selection.tsx";
import { Notice } from "../components/frame/notices.tsx";
import { Panel } from "../components/frame/panel.tsx";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import { addCells } from "../core/counts/cells.ts";
import { adverseImpact, type Selection } from "../core/results/selection/adverse_impact.ts";
import type { Exact } from "../core/results/exact.ts";
import { localLaw144, selectedAs } from "../core/results/selection/local_law_144.ts";
import {
  useComparison,
  useExact,
  useOptions,
  useStore,
  useSurroundings,
} from "../store/context.ts";
import { leadOf } from "../store/drawn.ts";
import type { Answers } from "../store/answers.ts";
import { count, type Format, pValue } from "../text/numbers.ts";
import { capitalised, confidenceLevel, countHeading, fill } from "../text/sentences.ts";
import { medianRule } from "../text/setting.ts";
import * as words from "../text/selection.ts";
import type { Table } from "../text/table.ts";

type Options = ViewOptions["AdverseImpact"];

function remark(row: Selection, against: string): string {
  const standing = row.isBenchmark ? against : row.isBelow ? "below 4/5" : "";
  return row.note || [standing, row.people < SMALL_GROUP && "small"].filter(Boolean).join(", ");
}

function table(
  comparison: Comparison,
  heading: string,
  rows: Selection[],
  { against, median }: words.Layout,
  format: Format,
): Table {
  const { about, state } = comparison;
  const selected = selectedAs(comparison, median);
  // The lead speaks of those who get the harm, so their share has a column too.
  const isHarm = state.favorable === false;
  const harmed: Table["columns"] = [[capitalised(median ? ABOVE : about.phrases.flagged), format]];
  return {
    columns: [
      [heading],
      [countHeading({ about }), count],
      ...isHarm ? harmed : [],
      [capitalised(selected) + (about.weighted ? ", weighted" : ""), count],
      [median && !isHarm ? "Scoring rate" : "Rate", format],
      ["Ratio", words.impactRatio],
      ["p", pValue],
      ["More for 4/5", count],
      ["For parity", count],
      ["Note"],
    ],
    marksSmallGroups: true,
    rows: rows.map((
      r,
    ) => [
      r.label,
      r.note === NOT_SHOWN ? NOT_SHOWN : r.people,
      ...isHarm ? [1 - r.rate] : [],
      r.note === NOT_SHOWN ? NaN : r.selected,
      r.rate,
      r.ratio,
      r.pValue(),
      r.toFourFifths,
      r.toParity,
      remark(r, against),
    ]),
  };
}

const againstOf = ({ ll144, against }: Options) => ll144 ? "highest" : against;
const medianOf = (options: Options, exact: Exact) =>
  exact.median(options.ll144 && options.median_rule);

const sectionsOf = (
  comparison: Comparison,
  options: Options,
  exact: Exact,
): [string, Selection[]][] =>
  options.ll144
    ? localLaw144(comparison, medianOf(options, exact), options.exclude_small)
    : [["Group", adverseImpact(comparison, options.against)]];

const layoutOf = (options: Options, exact: Exact): words.Layout => (
  { against: againstOf(options), ll144: options.ll144, median: medianOf(options, exact) }
);

export function lead(
  comparison: Comparison,
  options: Options,
  exact: Exact,
  answers: Answers,
): string {
  if (comparison.isEstimated) {
    return leadOf(askOfSelection(comparison, options, answers)?.rows?.[0]);
  }
  return words.lead(comparison, layoutOf(options, exact), sectionsOf(comparison, options, exact));
}

export function figures(
  comparison: Comparison,
  options: Options,
  groups: Group[],
  _exact: Exact,
  answers: Answers,
): Figure[] {
  if (!comparison.isEstimated) return figuresOfKnown(comparison, options, groups);
  return figuresOf(askOfSelection(comparison, options, answers));
}

/** Local Law 144's layout is shown as tables, and so are unknown groups, which have no ratio. */
function figuresOfKnown(comparison: Comparison, options: Options, groups: Group[]): Figure[] {
  if (options.ll144) return [];
  const { against } = options;
  const found = adverseImpact(comparison, options.against);
  const selectionOf = (group: Group) => found[comparison.groups.indexOf(group)];
  const known = groups.filter((group) => selectionOf(group).note !== UNKNOWN);
  const rows = (known.length ? known : groups).map((group) => {
    const { interval, isBenchmark, isBelow } = selectionOf(group);
    const remark = isBenchmark ? against : isBelow ? VERDICT_SIGNS.outside : "";
    return { label: group.label, series: group, estimate: interval(), remark };
  });
  const title = fill(wording.AXIS_TITLE, {
    selected: selectedAs(comparison),
    benchmark: BENCHMARK_NAMES[against],
  });
  const end = wording.AXIS_ENDS[against];
  return [
    estimates(rows, axis(title, [0, end], PLAIN_TICKS), words.impactRatio, FOUR_FIFTHS, [
      FOUR_FIFTHS,
      end,
    ]),
  ];
}

/** Local Law 144's layout has every group column, and so needs one known group in each. */
function useOptionsInForce() {
  const [options, setOption] = useOptions("AdverseImpact");
  const { study } = useStore();
  const offersLaw = study.about.estimated === null && !study.overlaps();
  return { options: { ...options, ll144: offersLaw && options.ll144 }, setOption, offersLaw };
}

export const AdverseImpact = () =>
  useStore().settled.value.isEstimated
    ? <EstimatedSelection choices={<Choices />} />
    : <SelectionOfKnownGroups />;

function SelectionOfKnownGroups() {
  const comparison = useComparison();
  const exact = useExact();
  const { options } = useOptionsInForce();
  const sections = sectionsOf(comparison, options, exact);
  const median = medianOf(options, exact);
  const { ll144 } = options;
  const against = againstOf(options);
  const [shown, more] = useFirst(comparison.ranked, 20, "all_groups");
  const layout = layoutOf(options, exact);
  const digits = words.selectionDigits(comparison, layout, sections);
  const tableOf = (heading: string, rows: Selection[]) =>
    table(comparison, heading, rows, layout, digits.value);
  const labelled = sections.flatMap(([name, part]) =>
    part.map((row) => ({ ...row, label: ll144 ? `${name}: ${row.label}` : row.label }))
  );
  return (
    <Panel
      name="AdverseImpact"
      lead={words.lead(comparison, layout, sections)}
      table={() => tableOf("Group", labelled)}
      rule={medianRule(comparison, median)}
    >
      <Live>
        <Choices />
      </Live>
      {median && (
        <Notice>
          {medianRule(comparison, median)}. The cutoff does not apply here. The share above the
          median is what the law calls the scoring rate.
          {options.median_rule === "filtered" && median.whose === OF_EVERYONE &&
            " This page holds no median for this filter."}
          {sections[0][1].every(({ counts }) => !addCells(counts.people, FLAGGED)) &&
            " Nobody is above the median."}
        </Notice>
      )}
      {ll144
        ? sections.map(([name, part]) => (
          <DataTable key={name} table={tableOf(name, part)} label={`Impact ratios by ${name}`} />
        ))
        : (
          <>
            <Chart figure={figuresOfKnown(comparison, options, shown)[0]} />
            <DataTable
              table={tableOf(
                "Group",
                shown.map((group) => sections[0][1][comparison.groups.indexOf(group)]),
              )}
              label="Impact ratios"
            />
            {more}
          </>
        )}
      <p class="fw-small">
        {ll144
          ? "Everyone counts here, whichever groups are picked. "
          : `The upright line is at four fifths. The others are ${
            confidenceLevel(comparison)
          } intervals. `}
        {against === "highest"
          ? "The highest group is partly the luckiest, and p allows for that. "
          : "p tests each rate against the reference's, one at a time. "}
        “More” is how many further favourable decisions would close the gap. These are figures, not
        legal advice.
      </p>
    </Panel>
  );
}

function Choices() {
  const { about, state } = useComparison();
  const { options, setOption, offersLaw } = useOptionsInForce();
  const medians: [Options["median_rule"], string][] = [[true, "everyone's median"], [
    false,
    "the cutoff",
  ]];
  if (state.where.length || options.median_rule === "filtered") {
    medians.splice(1, 0, ["filtered", "the filter's median"]);
  }
  return (
    <Row>
      {!useSurroundings().isExplorer && <Direction />}
      {offersLaw && (
        <Segmented
          label="Layout"
          value={options.ll144}
          choices={[[false, "Four-fifths rule"], [true, "Local Law 144"]]}
          onChange={(chosen) => setOption("ll144", chosen)}
        />
      )}
      {!options.ll144 && (
        <Select<Options["against"]>
          label="Against"
          value={options.against}
          choices={[["highest", "the highest"], ["reference", "the reference"]]}
          onChange={(chosen) => setOption("against", chosen)}
        />
      )}
      {options.ll144 && !about.decided && !about.stages.length && (
        <Select
          label="Select by"
          value={options.median_rule}
          choices={medians}
          onChange={(chosen) => setOption("median_rule", chosen)}
        />
      )}
      {options.ll144 && (
        <Check
          label="Leave out categories under 2%"
          value={options.exclude_small}
          onChange={(chosen) => setOption("exclude_small", chosen)}
        />
      )}
    </Row>
  );
}
