import { Fold, NumberBox, Row, Select, TextBox } from "../components/controls.tsx";
import { DataTable } from "../components/data_table.tsx";
import { StrataChart } from "../components/estimates.tsx";
import { IntervalBar, Legend } from "../components/marks.tsx";
import { Panel } from "../components/panel.tsx";
import type { Comparison } from "../core/comparison.ts";
import {
  capitalised,
  decimal,
  type Format,
  interval,
  onScale,
  pValue,
  signed,
} from "../text/numbers.ts";
import { impact, meanPenalty } from "../core/results/impact.ts";
import { divide } from "../core/arrays.ts";
import { OUTCOMES } from "../core/counts/pool.ts";
import { level, members, outcomeKey } from "../text/sentences.ts";
import type { Table } from "../text/table.ts";
import type { Outcome, RangePolicy } from "../core/wire.ts";
import { useNow, useOption, useStore, useStyles } from "../store/context.ts";

/** The policy's whole range, and how to write an amount in it. */
export function amounts(
  comparison: Comparison,
): { low: number; high: number; format: Format; unit: string } {
  const { policy, model } = comparison.state;
  const ends = policy.kind === "function"
    ? comparison.moment.penalties.find((p) => p.name === policy.name && p.model === model)?.range ??
      [0, 1]
    : policy.ranges.flatMap(([, ...range]) => range);
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const unit = policy.kind !== "function" && policy.unit ? ` ${policy.unit}` : "";
  return { low, high, format: onScale(high - low), unit };
}

function lead(comparison: Comparison): string {
  const { those_negative, stake } = comparison.about.phrases;
  const { format, unit } = amounts(comparison);
  const { value } = impact(comparison, comparison.focus, 0).delta;
  if (comparison.focus === comparison.reference) {
    return "Δ compares two groups, and only one is chosen.";
  }
  if (Number.isNaN(value)) {
    return `Δ is undefined: one of the groups has none of ${those_negative}.`;
  }
  const size = value
    ? `${format(Math.abs(value))}${unit} ${value > 0 ? "higher" : "lower"} than`
    : "the same as";
  return `Among ${those_negative}, the expected ${stake} for ${
    members(comparison, comparison.focus)
  } is ${size} ` +
    `for ${members(comparison, comparison.reference)}.`;
}

export function impactTable(
  first: string,
  parts: [string, Comparison][],
  onlyFocus = false,
): Table {
  const { format } = amounts(parts[0][1]);
  return {
    columns: [
      [first],
      ["Outcome"],
      ["Mean", format],
      ["Reference", format],
      ["Δ", signed(format)],
      ["Low", format],
      ["High", format],
      ["p", pValue],
      ["Bound", format],
    ],
    rows: parts.flatMap(([stratum, comparison]) =>
      (onlyFocus ? [comparison.focus] : comparison.others).flatMap((group) =>
        OUTCOMES.map((outcome) => {
          const { mean, referenceMean, delta, pValue, bound } = impact(comparison, group, outcome);
          const name = [stratum, !onlyFocus && group.label].filter(Boolean).join(", ");
          const figures = [mean, referenceMean, delta.value, delta.low, delta.high, pValue, bound];
          return [name, comparison.about.phrases[outcomeKey(outcome)], ...figures];
        })
      )
    ),
  };
}

export function ImpactReadout() {
  const comparison = useNow();
  const { policy } = comparison.state;
  const by = policy.kind === "function" ? null : policy.by;
  return (
    <Panel
      name="ImpactReadout"
      lead={lead(comparison)}
      table={() => impactTable("Group", [["", comparison]])}
      hasChart={by !== null}
    >
      <div class="fw-cards">
        {OUTCOMES.map((outcome) => <Delta key={outcome} outcome={outcome} against={outcome} />)}
      </div>
      <PolicyControls />
      {by !== null && <Guidelines by={by} />}
      <Fold title="Compare across outcomes">{() => <AnyPair />}</Fold>
    </Panel>
  );
}

function Delta({ outcome, against }: { outcome: Outcome; against: Outcome }) {
  const comparison = useNow();
  const { phrases } = comparison.about;
  const { low, high, format, unit } = amounts(comparison);
  const { mean, referenceMean, delta, bound } = impact(
    comparison,
    comparison.focus,
    outcome,
    against,
  );
  const flagged = ["fpr", "tpr"];
  const ratio = divide(
    comparison.rate(flagged[outcome], comparison.focus),
    comparison.rate(flagged[against], comparison.reference),
  );
  const [own, base] = [outcome, against].map((y) => phrases[outcomeKey(y)]);
  const reach = (high - low) / (outcome === against ? 2 : 1) || 1;
  return (
    <div
      class="fw-card fw-delta"
      data-outcome={`${outcome}${against}`}
      style={{ "--group": useStyles()(comparison.focus.rank).color }}
    >
      <small>
        {outcome === against
          ? capitalised(phrases[`those_${outcomeKey(outcome)}`])
          : `${comparison.focus.label}, ${own}, against ${comparison.reference.label}, ${base}`}
      </small>
      <div class="figure">
        <b>Δ {signed(format)(delta.value)}</b>
        <span>{unit}</span>
        <small>
          {interval(delta, format) && `${level(comparison)}: ${interval(delta, format)}`}
        </small>
      </div>
      <IntervalBar estimate={delta} domain={[-reach, reach]} tick={0} band={[-bound, bound]} />
      <small class="likely">
        {Number.isNaN(ratio) ? "“Times as likely” is undefined here." : (
          <>
            <b>{decimal(ratio)} times as likely</b> to be {phrases.acted}.
          </>
        )}
      </small>
      <small
        class="likely"
        title="No policy with this range can give a larger gap: the range times the total variation between the two groups' scores."
      >
        Means {format(mean)} and {format(referenceMean)}. {Number.isNaN(bound)
          ? "The bound needs one cutoff and one range."
          : `Total-variation bound ±${format(bound)} (shaded).`}
      </small>
    </div>
  );
}

function AnyPair() {
  const comparison = useNow();
  const [[own, base], setPair] = useOption<[Outcome, Outcome]>("pair", [0, 1]);
  const choices = OUTCOMES.map((y) => [y, comparison.about.phrases[outcomeKey(y)]] as const);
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
  const { low, high } = amounts(comparison);
  const ranged: RangePolicy = policy.kind === "function"
    ? { kind: "minmax", by: null, ranges: [["", low, high]], unit: "", scale: null }
    : policy;
  const change = (patch: Partial<RangePolicy>) => store.commit({ policy: { ...ranged, ...patch } });
  const kinds: [string, string][] = [
    ["minmax", `MinMax: the most if ${comparison.about.phrases.flagged}`],
    ["interpolation", "Interpolation: in step with the score"],
  ];
  if (policy.kind === "function") kinds.push(["function", `Your function ${policy.name}`]);
  return (
    <div class="fw-row under">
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

/** The paper's Figure 4. */
function Guidelines({ by }: { by: string }) {
  const comparison = useNow();
  const { low, high, format, unit } = amounts(comparison);
  const strata = comparison.strata(by);
  const parts = strata.map((label): [string, Comparison] => [label, comparison.stratum(by, label)]);
  const ranges = comparison.state.policy.kind === "function" ? [] : comparison.state.policy.ranges;
  return (
    <>
      <p class="fw-small">
        The range follows {by}:{" "}
        {ranges.map(([name, from, to]) => `${name} ${from}–${to}`).join(", ")}
        {unit}.
      </p>
      <Legend series={comparison.pair} />
      <div class="fw-grid">
        {OUTCOMES.map((outcome) => (
          <StrataChart
            key={outcome}
            by={by}
            strata={strata}
            series={comparison.pair}
            title={`Mean ${comparison.about.phrases.stake}, ${
              comparison.about.phrases[outcomeKey(outcome)]
            }`}
            domain={[low, high]}
            format={format}
            ticks=".9~g"
            estimates={parts.map(([, part]) =>
              comparison.pair.map((group) => meanPenalty(part, group, outcome))
            )}
          />
        ))}
      </div>
      <DataTable table={impactTable(by, parts, true)} label={`Δ by ${by}, with Welch's test`} />
    </>
  );
}
