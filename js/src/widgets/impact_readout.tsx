import { PLAIN_TICKS } from "@python/charts/figure.ts";
import { NOISE } from "@python/core/arrays.ts";
import { MARGINS } from "@python/core/metrics.ts";
import { FLAGGED_GIVEN } from "@python/text/rounding.ts";
import { OUTCOME_NAMES } from "@python/text/sentences.ts";
import type { RangePolicy } from "@python/types.ts";
import * as wording from "@python/widgets/impact_readout.ts";
import { byStratum } from "../charts/estimates.ts";
import { axis, type Figure } from "../charts/figure.ts";
import { Chart } from "../components/display/chart.tsx";
import { Fold, Live, NumberBox, Row, Select, TextBox } from "../components/controls/basic.tsx";
import { DataTable } from "../components/display/data_table.tsx";
import { IntervalBar } from "../components/display/marks.tsx";
import { Panel } from "../components/frame/panel.tsx";
import { divide } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import { type Outcome, OUTCOMES } from "../core/counts/parts.ts";
import { quoted } from "../core/counts/names.ts";
import type { Group } from "../core/counts/study.ts";
import { isBenefit, wrongedOutcome } from "../core/results/gaps/direction.ts";
import { hasNoRange, impact, meanPenalty, policyRange } from "../core/results/gaps/impact.ts";
import type { Estimate } from "../core/stats/intervals.ts";
import { useComparison, usePageOption, useStore, useStyles } from "../store/context.ts";
import { finest, interval, pValue, roundedTo, signed } from "../text/numbers.ts";
import { amountFormat, deltaDigits, ratioFormatOf } from "../text/rounding.ts";
import {
  capitalised,
  confidenceLevel,
  fill,
  listed,
  ofPair,
  outcomeName,
  say,
  thoseWith,
  unitSuffix,
} from "../text/sentences.ts";
import type { Table } from "../text/table.ts";

export function lead(comparison: Comparison): string {
  const outcome = wrongedOutcome(comparison);
  const { delta: { value: delta } } = impact(
    comparison,
    comparison.focus,
    outcome,
  );
  const those = thoseWith(comparison, outcome);
  if (comparison.focus === comparison.reference) return wording.LEAD_ALONE;
  if (Number.isNaN(delta)) {
    const hasBoth = comparison.pair.every((group) => comparison.pool(group).total(outcome).people);
    return hasBoth ? wording.LEAD_NO_RANGE : fill(wording.LEAD_UNDEFINED, { those });
  }
  const digits = deltaDigits(comparison, outcome);
  const inPoints = hasNoRange(comparison);
  const isEven = Math.abs(delta) <= NOISE;
  const side = isEven ? "equal" : delta > 0 ? "above" : "below";
  const amount = digits.size(Math.abs(delta)) + unitSuffix(comparison);
  const size = fill((inPoints ? wording.IN_POINTS : wording.IN_AMOUNTS)[side], { amount });
  const found = say(comparison, inPoints ? wording.LEAD_IN_POINTS : wording.LEAD, {
    those,
    size,
    than: isEven ? "as" : "than",
  });
  return ofPair(comparison, found, [MARGINS[OUTCOME_NAMES[outcome]]]);
}

const rangesFollow = ({ state: { policy } }: Comparison): string | null =>
  policy.kind === "function" ? null : policy.by;

/** The paper's Figure 4. With one range for everyone, Δ is shown as cards alone. */
export function figures(comparison: Comparison, _: unknown, groups: Group[]): Figure[] {
  const by = rangesFollow(comparison);
  if (by === null) return [];
  return OUTCOMES.map((outcome) => {
    const strata = comparison.labelledStrata(by).map(([label, stratum]): [string, Estimate[]] => [
      label,
      groups.map((group) => meanPenalty(stratum, group, outcome)),
    ]);
    const title = say(comparison, wording.MEAN_TITLE, {
      outcome: outcomeName(comparison, outcome),
    });
    const y = axis(title, policyRange(comparison), PLAIN_TICKS);
    return byStratum(by, strata, groups, y, amountFormat(comparison), outcome === 0);
  });
}

export function impactTable(
  first: string,
  parts: [string, Comparison][],
  onlyFocus = false,
): Table {
  const [[, anyPart]] = parts;
  const inPoints = hasNoRange(anyPart);
  const byOutcome = OUTCOMES.map((y) => finest(parts.map(([, part]) => deltaDigits(part, y))));
  type Row = Table["rows"][0];
  const digits = ([, outcome]: Row) => byOutcome[outcome === outcomeName(anyPart, 0) ? 0 : 1];
  const format = (value: number, row: Row) => digits(row).value(value);
  const size = (gap: number, row: Row) => inPoints ? format(gap, row) : digits(row).size(gap);
  return {
    columns: [
      [first],
      ["Outcome"],
      ["Mean", format],
      ["Reference", format],
      ["Δ", (gap, row) => signed((each) => size(each, row))(gap)],
      ["Low", size],
      ["High", size],
      ["p", pValue],
      ["Bound", format],
    ],
    rows: parts.flatMap(([stratum, comparison]) =>
      (onlyFocus ? [comparison.focus] : comparison.others).flatMap((group) =>
        OUTCOMES.map((outcome) => {
          const { mean, referenceMean, delta, pValue, bound } = impact(comparison, group, outcome);
          const names = [stratum, onlyFocus ? "" : group.label].filter(Boolean);
          const figures = [mean, referenceMean, delta.value, delta.low, delta.high, pValue, bound];
          const name = names.length > 1 ? names.map((each) => quoted(each)).join(", ") : names[0];
          return [name, outcomeName(comparison, outcome), ...figures];
        })
      )
    ),
  };
}

const wrongedFirst = (comparison: Comparison): readonly Outcome[] =>
  isBenefit(comparison) ? OUTCOMES.toReversed() : OUTCOMES;

/** For the Overview: what Δ is, its two values, and the way to the whole view. */
export function DeltaInBrief() {
  const store = useStore();
  const comparison = useComparison();
  const { focus, reference } = comparison;
  const inPoints = hasNoRange(comparison);
  const [low, high] = policyRange(comparison).map((end) => roundedTo(6, end));
  const range = `${low} to ${high}${unitSuffix(comparison)}`;
  const title = inPoints ? "Gap in being {acted}" : "Gap in expected {stake}";
  const [wronged] = wrongedFirst(comparison);
  const isUndefined = focus === reference ||
    Number.isNaN(impact(comparison, focus, wronged).delta.value);
  return (
    <div class="fw-card fw-delta-in-brief">
      <p>
        <b>{say(comparison, title, {})}</b>
        <small>{isUndefined ? lead(comparison) : `${focus.label} minus ${reference.label}`}</small>
      </p>
      {focus !== reference &&
        wrongedFirst(comparison).map((outcome) => (
          <div key={outcome} class="fw-delta" data-outcome={`${outcome}${outcome}`}>
            <small>{capitalised(thoseWith(comparison, outcome))}</small>
            <DeltaFigure outcome={outcome} against={outcome} hasInterval={outcome === wronged} />
          </div>
        ))}
      <button
        type="button"
        class="fw-link onward"
        onClick={() => store.commit({ tab: "ImpactReadout" })}
      >
        {inPoints ? "Set the stakes" : `Supposing ${range}`}
      </button>
    </div>
  );
}

export function ImpactReadout() {
  const comparison = useComparison();
  const by = rangesFollow(comparison);
  const table = () => impactTable("Group", [["", comparison]]);
  return (
    <Panel
      name="ImpactReadout"
      lead={lead(comparison)}
      table={table}
      printed={by === null && comparison.others.length > 1 && table}
    >
      <div class="fw-cards">
        {wrongedFirst(comparison).map((outcome) => (
          <Delta key={outcome} outcome={outcome} against={outcome} />
        ))}
      </div>
      <Live>
        <PolicyControls />
      </Live>
      {by !== null && <Guidelines by={by} />}
      <Fold title="Compare across outcomes, and the method" name="open_across_outcomes">
        {() => (
          <>
            <AnyPair />
            <Method />
          </>
        )}
      </Fold>
    </Panel>
  );
}

/** The focus's outcome, and the reference's. */
interface Outcomes {
  outcome: Outcome;
  against: Outcome;
}

const digitsFor = (comparison: Comparison, { outcome, against }: Outcomes) =>
  finest([outcome, against].map((y) => deltaDigits(comparison, y)));

function DeltaFigure({ outcome, against, hasInterval }: Outcomes & { hasInterval: boolean }) {
  const comparison = useComparison();
  const inPoints = hasNoRange(comparison);
  const digits = digitsFor(comparison, { outcome, against });
  const { delta } = impact(comparison, comparison.focus, outcome, against);
  const ends = interval(delta, digits.size);
  return (
    <div class="figure">
      <b>Δ {signed(digits.size)(delta.value)}</b>
      <span>{inPoints ? " points" : unitSuffix(comparison)}</span>
      {hasInterval && <small>{ends && `${confidenceLevel(comparison)} interval: ${ends}`}</small>}
    </div>
  );
}

function Delta({ outcome, against }: Outcomes) {
  const comparison = useComparison();
  const { phrases } = comparison.about;
  const [low, high] = policyRange(comparison);
  const inPoints = hasNoRange(comparison);
  const digits = digitsFor(comparison, { outcome, against });
  const { mean, referenceMean, delta } = impact(
    comparison,
    comparison.focus,
    outcome,
    against,
  );
  const ratio = divide(
    comparison.rate(FLAGGED_GIVEN[outcome], comparison.focus),
    comparison.rate(FLAGGED_GIVEN[against], comparison.reference),
  );
  const [own, base] = [outcome, against].map((y) => outcomeName(comparison, y));
  const reach = (high - low) / (outcome === against ? 2 : 1) || 1;
  return (
    <div
      class="fw-card fw-delta"
      data-outcome={`${outcome}${against}`}
      style={{ "--group": useStyles()(comparison.focus.rank).color }}
    >
      <small>
        {outcome === against
          ? capitalised(thoseWith(comparison, outcome))
          : `${comparison.focus.label}, ${own}, against ${comparison.reference.label}, ${base}`}
      </small>
      <DeltaFigure outcome={outcome} against={against} hasInterval />
      <IntervalBar estimate={delta} domain={[-reach, reach]} tick={0} />
      <small class="likely">
        {Number.isNaN(ratio) ? "“Times as likely” is undefined here." : (
          <>
            <b>{ratioFormatOf(comparison)(ratio)} times as likely</b> to be {phrases.acted}
            {inPoints
              ? `: ${digits.value(mean)} against ${digits.value(referenceMean)}.`
              : `. Means ${digits.value(mean)} and ${digits.value(referenceMean)}.`}
          </>
        )}
      </small>
    </div>
  );
}

function Method() {
  const comparison = useComparison();
  const bounds = OUTCOMES.map((outcome) => {
    const { bound } = impact(comparison, comparison.focus, outcome);
    return Number.isNaN(bound)
      ? ""
      : `±${deltaDigits(comparison, outcome).value(bound)} for ${thoseWith(comparison, outcome)}`;
  }).filter(Boolean);
  return (
    <p class="fw-small">
      “All or nothing” is the paper's MinMax policy, and “in step with the score” its Interpolation.
      {" "}
      {bounds.length
        ? `Total-variation bound: no policy with this range gives a Δ beyond ${listed(bounds)}.`
        : "The total-variation bound needs one cutoff and one range."}
    </p>
  );
}

function AnyPair() {
  const comparison = useComparison();
  const [[own, base], setPair] = usePageOption<[Outcome, Outcome]>("pair", [0, 1]);
  const choices = OUTCOMES.map((y) => [y, outcomeName(comparison, y)] as const);
  return (
    <>
      <Row>
        <Select
          label={comparison.focus.label}
          value={own}
          choices={choices}
          onChange={(y) => setPair([y, base])}
        />
        <Select
          label={`against ${comparison.reference.label}`}
          value={base}
          choices={choices}
          onChange={(y) => setPair([own, y])}
        />
      </Row>
      <Delta outcome={own} against={base} />
    </>
  );
}

function PolicyControls() {
  const store = useStore();
  const comparison = store.settled.value;
  const { policy } = comparison.state;
  const [low, high] = policyRange(comparison);
  const ranged: RangePolicy = policy.kind === "function"
    ? { kind: "minmax", by: null, ranges: [["", low, high]], unit: "", scale: null }
    : policy;
  const change = (patch: Partial<RangePolicy>) => store.commit({ policy: { ...ranged, ...patch } });
  const kinds: [string, string][] = [
    ["minmax", "All or nothing"],
    ["interpolation", "In step with the score"],
  ];
  if (policy.kind === "function") kinds.push(["function", `Your function ${policy.name}`]);
  return (
    <div class="fw-row under">
      {!hasNoRange(comparison) && (
        <small class="fw-invitation">
          {say(
            comparison,
            "The policy turns each score into a {stake}, and Δ is the gap in its mean.",
            {},
          )}
        </small>
      )}
      {hasNoRange(comparison) && (
        <small class="fw-invitation">
          What does it mean to be {comparison.about.phrases.acted}? Give a range, such as 0 to{" "}
          {isBenefit(comparison) ? "5000 dollars" : "24 months"}, to see Δ in that unit.
        </small>
      )}
      <Select
        label="Policy"
        value={policy.kind as string}
        choices={kinds}
        onChange={(kind) => change({ kind: kind as RangePolicy["kind"], scale: null })}
      />
      {policy.kind !== "function" && policy.by === null && (
        <>
          <NumberBox
            label="from"
            name="Range from"
            value={low}
            onChange={(to) => change({ ranges: [["", to, Math.max(to, high)]] })}
          />
          <NumberBox
            label="to"
            name="Range to"
            value={high}
            onChange={(to) => change({ ranges: [["", Math.min(low, to), to]] })}
          />
        </>
      )}
      {policy.kind !== "function" && (
        <TextBox
          label="unit"
          value={policy.unit}
          onChange={(unit) => change({ unit })}
        />
      )}
    </div>
  );
}

function Guidelines({ by }: { by: string }) {
  const comparison = useComparison();
  const ranges = comparison.state.policy.kind === "function" ? [] : comparison.state.policy.ranges;
  return (
    <>
      <p class="fw-small">
        The range follows {by}: {ranges.map(([label, from, to]) =>
          `${from}–${to} for ${quoted(comparison.study.stratumNamed(by, label))}`
        ).join(", ")}
        {unitSuffix(comparison)}.
      </p>
      <div class="fw-grid">
        {figures(comparison, {}, comparison.pair).map((panel) => (
          <Chart key={panel.label} figure={panel} />
        ))}
      </div>
      <DataTable
        table={impactTable(by, comparison.labelledStrata(by), true)}
        label={`Δ by ${by}, with Welch's test`}
      />
    </>
  );
}
