import { GAP_VERDICTS } from "@python/text/sentences.ts";
import type { Choices, ViewOptions } from "@python/types.ts";
import * as wording from "@python/widgets/subgroups.ts";
import { useMemo } from "preact/hooks";
import { WithEvidence } from "../components/claims/evidence.tsx";
import { SideName, useColorOf } from "../components/claims/two_rates.tsx";
import { Fold, Live, NumberBox, Row, Select, useFirst } from "../components/controls/basic.tsx";
import { rateChoices } from "../components/controls/metric_picker.tsx";
import { IntervalBar } from "../components/display/marks.tsx";
import { Panel } from "../components/frame/panel.tsx";
import type { Comparison } from "../core/comparison.ts";
import { shownRate } from "../core/results/gaps/direction.ts";
import type { Exact } from "../core/results/exact.ts";
import { asGiven, type Claim, excess, isReal, rateOf } from "../core/results/findings/claim.ts";
import { keyOf } from "../core/results/findings/conditions.ts";
import { find, type Findings } from "../core/results/findings/ranking.ts";
import {
  explanations,
  liveDepth,
  type Search,
  search,
  type Subgroup,
  worstOff,
} from "../core/results/findings/subgroups.ts";
import { MARKED_SUBGROUP } from "../core/state/evidence.ts";
import { useLastingState, useOptions, usePageOption, useStore } from "../store/context.ts";
import { evidenceOf, rowName } from "../text/evidence.ts";
import { peopleOf, ratesOf } from "../text/claim_words.ts";
import { ofClaim } from "../text/findings.ts";
import { count, fixed, signed } from "../text/numbers.ts";
import { metricDigits } from "../text/rounding.ts";
import { confidenceLevel, fill, joined, unknowable } from "../text/sentences.ts";
import type { Table } from "../text/table.ts";

type Options = ViewOptions["Subgroups"];

/** How many to show where none is clearly worse off. */
const NEAREST = 3;

function searched(comparison: Comparison, options: Options): Search {
  const { study, state } = comparison;
  const metric = study.metric(options.metric ?? shownRate(comparison));
  return search(
    comparison,
    metric,
    liveDepth(study, options.depth),
    options.min_size,
    state.confidence,
    options.worse,
  );
}

const sideOf = ({ sign }: Search) => sign > 0 ? "higher" : "lower";

/** A subgroup that is a finding is shown as that finding, so that the two cannot disagree. */
function findingOn(findings: Findings, found: Search, { conditions }: Subgroup): Claim | undefined {
  return [...findings.claims, ...findings.further].find(({ metric, who, against, isSpared }) =>
    !against && !isSpared && metric === found.metric.name && keyOf(who) === keyOf(conditions)
  );
}

function claimOf(comparison: Comparison, found: Search, subgroup: Subgroup): Claim {
  return asGiven(comparison, {
    kind: "subgroup",
    metric: found.metric.name,
    who: subgroup.conditions,
    own: rateOf(found.metric, subgroup.counts, found.z),
    other: rateOf(found.metric, subgroup.restCounts, found.z),
  });
}

/** The subgroup that a finding's link has pointed to, if this search has it. */
const markedIn = (found: Search, options: Choices): Subgroup | undefined =>
  found.subgroups.find(({ conditions }) => keyOf(conditions) === options[MARKED_SUBGROUP]);

/** It quotes the marked subgroup first, or else the worst off last. */
function leadOf(
  comparison: Comparison,
  options: Options,
  found: Search,
  findings: Findings,
): string {
  if (found.metric.why_unknowable) return unknowable(found.metric);
  const { subgroups, metric } = found;
  if (!subgroups.length) return fill(wording.LEAD_EMPTY, { least: options.min_size });
  const sure = subgroups.filter(({ sureGap }) => sureGap > 0).length;
  const summary = fill(sure ? wording.LEAD : wording.LEAD_NONE, {
    searched: count(subgroups.length),
    count: fill(sure > 1 ? wording.SEVERAL : wording.ONE, { count: count(sure) }),
    side: sideOf(found),
    metric: metric.title.toLowerCase(),
  });
  const marked = markedIn(found, { ...options });
  if (marked) {
    const claim = findingOn(findings, found, marked) ?? claimOf(comparison, found, marked);
    return joined(ofClaim(comparison, claim).headline, GAP_VERDICTS[claim.verdict], summary);
  }
  const roots = [...explanations(found)].filter(([, cause]) => !cause);
  const worst = worstOff(found, roots.map(([root]) => root));
  return joined(
    summary,
    !!worst && ofClaim(comparison, claimOf(comparison, found, worst)).headline,
  );
}

export const lead = (comparison: Comparison, options: Options, exact: Exact): string =>
  leadOf(comparison, options, searched(comparison, options), find(comparison, exact));

/** A row of the table is written as its subgroup's line in the list is. */
function digitsOf(comparison: Comparison, metric: string, row: Table["rows"][0]) {
  const [own, rest, , low, high] = row.slice(2).map(Number);
  return metricDigits(comparison, metric, ratesOf(own, rest, { low, high }));
}

const table = (comparison: Comparison, { subgroups, metric }: Search): Table => ({
  columns: [
    ["Subgroup"],
    ["Counted", count],
    ...[metric.short_title, "Everyone else"].map((name): Table["columns"][0] => [
      name,
      (rate, row) => digitsOf(comparison, metric.name, row).value(rate),
    ]),
    ...["Gap", "Gap low", "Gap high"].map((name): Table["columns"][0] => [
      name,
      (gap, row) => signed(digitsOf(comparison, metric.name, row).size)(gap),
    ]),
    ["Excess", fixed(0)],
  ],
  rows: subgroups.map((each) => {
    const { size, own, rest, difference: { value, low, high }, excess } = each;
    return [
      rowName(comparison, each.conditions),
      size,
      own.value,
      rest.value,
      value,
      low,
      high,
      excess,
    ];
  }),
});

export function Subgroups() {
  const store = useStore();
  const comparison = store.settled.value;
  const findings = store.findings.value;
  const [options, setOption] = useOptions("Subgroups");
  const [mark, setMark] = usePageOption(MARKED_SUBGROUP, "");
  const [found, explained, said] = useMemo(() => {
    const result = searched(comparison, options);
    const said = leadOf(comparison, options, result, findings);
    return [result, [...explanations(result)], said];
  }, [comparison, findings, options.metric, options.depth, options.min_size, options.worse, mark]);
  const roots = explained.filter(([, cause]) => !cause).map(([subgroup]) => subgroup);
  const marked = markedIn(found, { ...options });
  const inOrder = roots.length ? roots : found.subgroups.slice(0, NEAREST);
  const [shown, more] = useFirst(
    marked ? [marked, ...inOrder.filter((subgroup) => subgroup !== marked)] : inOrder,
    wording.MOST_ROWS,
    "all_subgroups",
    "subgroups",
  );
  const depth = liveDepth(comparison.study, options.depth);
  const searchAgain: typeof setOption = (name, value) => {
    setMark("");
    setOption(name, value);
  };
  // All rows share one axis, from zero to the furthest that any of them reaches.
  const drawn = [...shown, ...explained.map(([subgroup]) => subgroup)];
  const axisEnd = Math.max(...drawn.map(({ own, rest }) => Math.max(own.high, rest.value)));
  const line = (subgroup: Subgroup) => (
    <Line
      key={keyOf(subgroup.conditions)}
      comparison={comparison}
      found={found}
      subgroup={subgroup}
      finding={findingOn(findings, found, subgroup)}
      axisEnd={axisEnd}
      isMarked={subgroup === marked}
    />
  );
  return (
    <Panel name="Subgroups" lead={said} table={() => table(comparison, found)}>
      <Row>
        <Select
          label="Metric"
          value={found.metric.name}
          choices={rateChoices(comparison, found.metric.name)}
          onChange={(name) => {
            searchAgain("metric", name);
            // The side that was worse on one rate need not be on the next.
            setOption("worse", null);
          }}
        />
        <Select<Options["worse"]>
          label="Worse is"
          value={sideOf(found)}
          choices={[["higher", "higher"], ["lower", "lower"]]}
          onChange={(side) => searchAgain("worse", side)}
        />
        <NumberBox
          label="At least"
          name="Fewest people counted"
          value={options.min_size}
          min={1}
          onChange={(least) => searchAgain("min_size", Math.round(least))}
        />
      </Row>
      {!roots.length && shown.length > 0 && (
        <p class="fw-subheading">The nearest, which chance could explain</p>
      )}
      <ol class={store.isDragging ? "fw-subgroups fw-stale" : "fw-subgroups"}>
        {shown.map((root) => {
          const within = explained
            .filter(([subgroup, cause]) => cause === root && subgroup !== marked)
            .map(([subgroup]) => subgroup);
          return (
            <li key={keyOf(root.conditions)} aria-current={root === marked || undefined}>
              {line(root)}
              {within.length > 0 && (
                <Fold
                  title={`${within.length} within ${rowName(comparison, root.conditions)}`}
                  name={`open_subgroup_${roots.indexOf(root)}`}
                >
                  {() => within.map(line)}
                </Fold>
              )}
            </li>
          );
        })}
      </ol>
      {more}
      <p class="fw-small">
        Each is set against everyone else (the tick), and the surest gap comes{" "}
        {marked ? "next after the marked one" : "first"}. The {confidenceLevel(comparison)}{" "}
        intervals hold over the whole search, of up to {depth} {depth > 1 ? "columns" : "column"}
        {" "}
        at a time.
      </p>
    </Panel>
  );
}

interface LineProps {
  comparison: Comparison;
  found: Search;
  subgroup: Subgroup;
  /** Its claim, if it is one of the findings. */
  finding?: Claim;
  axisEnd: number;
  /** Its evidence then starts open. */
  isMarked: boolean;
}

function Line({ comparison, found, subgroup, finding, axisEnd, isMarked }: LineProps) {
  const claim = finding ?? claimOf(comparison, found, subgroup);
  const { own, other, gap } = evidenceOf(comparison, claim);
  const color = useColorOf(comparison)(claim.who) ?? "var(--ink)";
  const name = `evidence of ${isMarked ? "the marked " : ""}subgroup ${keyOf(claim.who)}`;
  const [isOpen, setOpen] = useLastingState(name, isMarked);
  return (
    <WithEvidence
      comparison={comparison}
      claim={claim}
      isOpen={isOpen}
      onToggle={() => setOpen(!isOpen)}
      detail={finding ? ofClaim(comparison, finding).detail : sizeOf(comparison, claim)}
    >
      <b>
        <SideName {...own} />
      </b>
      <span class="rate-among" style={{ "--group": color }}>
        <IntervalBar estimate={claim.own} tick={claim.other.value} domain={[0, axisEnd]} />
        <span>
          <b>{own.value}</b>, against {other.value}
          <Live
            otherwise={!isOpen && <small>{own.counted}; {gap.value} points ({gap.interval})</small>}
          />
        </span>
      </span>
    </WithEvidence>
  );
}

function sizeOf(comparison: Comparison, claim: Claim): string {
  if (!isReal(claim)) return "Chance could explain this gap.";
  // Weights may be on any scale, so they give no number of people.
  if (comparison.about.weighted) return "This gap is more than chance explains.";
  const people = peopleOf(comparison);
  return `About ${
    fixed(0)(excess(claim))
  } ${people} would fare differently at everyone else's rate.`;
}
