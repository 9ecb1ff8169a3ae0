import type { Labels } from "@python/types.ts";
import { REACH, STRATEGIES, TIED } from "@python/core/results/alternatives/trade_off.ts";
import * as wording from "@python/widgets/trade_off.ts";
import { useMemo } from "preact/hooks";
import { directLabels, type Figure, figure, line, metricAxis } from "../charts/figure.ts";
import { Chart } from "../components/display/chart.tsx";
import { Live, percentStops, Slider } from "../components/controls/basic.tsx";
import { Equalizer } from "../components/controls/equalizer.tsx";
import { Badge, toleranceText } from "../components/display/marks.tsx";
import { Notice } from "../components/frame/notices.tsx";
import { Panel } from "../components/frame/panel.tsx";
import { clamp } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import { gaps } from "../core/results/gaps/disparities.ts";
import { policyRange } from "../core/results/gaps/impact.ts";
import {
  closestPair,
  forced,
  type Rates,
  slope,
  type Tied,
  tiedRates,
} from "../core/results/alternatives/trade_off.ts";
import { type Verdict, verdict } from "../core/stats/intervals.ts";
import {
  useComparison,
  useOptions,
  usePageOption,
  useStore,
  useSurroundings,
} from "../store/context.ts";
import { signed } from "../text/numbers.ts";
import { amountFormat, metricDigits } from "../text/rounding.ts";
import { fewerStops, fill, listed, ofPair, say, unitSuffix } from "../text/sentences.ts";
import type { Table } from "../text/table.ts";

/** The pair, a moved FPR and FNR, another prevalence, and the rate that is given up. */
type Supposition = [Labels[], [number, number] | null, number | null, Tied | null];

/** The sliders move by whole points, so a supposed rate can come no nearer than this. */
const HALF_STEP = 0.005;

const upper = (rate: string) => rate.toUpperCase();
const STRATEGIES_IN_WORDS = `Each numbered point keeps two rates equal, and gives up the third: ${
  listed(Object.entries(STRATEGIES).map(([name, givenUp]) => `${upper(givenUp)} at ${name}`))
}.`;
const isPossible = (rate: number) => rate >= 0 && rate <= 1;
const ifPossible = (rate: number) => isPossible(rate) ? rate : NaN;

function table(comparison: Comparison): Table {
  const kept = tiedRates(comparison, comparison.reference);
  return {
    columns: [
      ["Group"],
      ["Strategy"],
      ...TIED.map((
        rate,
      ): Table["columns"][0] => [upper(rate), metricDigits(comparison, rate).value]),
    ],
    rows: comparison.groups.flatMap((group) => [
      [group.label, "observed", ...Object.values(tiedRates(comparison, group))],
      ...(group === comparison.reference ? [] : Object.entries(STRATEGIES)).map(
        ([name, givenUp]) => {
          const target = {
            ...kept,
            [givenUp]: ifPossible(forced(givenUp, comparison.rate("prevalence", group), kept)),
          };
          return [group.label, `${name}: give up ${upper(givenUp)}`, ...Object.values(target)];
        },
      ),
    ]),
  };
}

export function lead(comparison: Comparison): string {
  if (comparison.focus === comparison.reference) return wording.LEAD_ALONE;
  const [own, base] = comparison.pair.map((group) =>
    metricDigits(comparison, "prevalence").value(comparison.rate("prevalence", group))
  );
  return ofPair(comparison, say(comparison, wording.LEAD, { own, base }));
}

/** Equation 2.6. What rises above the plot is clipped, and so need only be finite. */
const fprAt = (fnr: number, prevalence: number, ppv: number): number =>
  Math.min(slope(prevalence, clamp(ppv, 1e-6, 1)), 1e4) * (1 - fnr);

export const figures = (comparison: Comparison): Figure[] => [
  plane(comparison, comparison.rate("prevalence", comparison.focus)),
];

/** `prevalence` is the focus's, real or supposed. */
function plane(comparison: Comparison, prevalence: number): Figure {
  const { focus, reference, pair, study } = comparison;
  const kept = tiedRates(comparison, reference);
  const regions = wording.WEDGES.flatMap((delta) =>
    [0, 1].map((x) => ({
      group: focus.label,
      delta,
      x,
      low: fprAt(x, prevalence, kept.ppv + delta),
      high: fprAt(x, prevalence, kept.ppv - delta),
    }))
  );
  const rows = pair.flatMap((group) => {
    const own = group === reference ? comparison.rate("prevalence", group) : prevalence;
    return line(group.label, [0, 1].map((x) => ({ x, y: fprAt(x, own, kept.ppv) })));
  });
  const marks = pair.map((group) => {
    const { fnr, fpr, ppv } = tiedRates(comparison, group);
    const tip = fill(wording.TIP, {
      group: group.label,
      fnr: metricDigits(comparison, "fnr").value(fnr),
      fpr: metricDigits(comparison, "fpr").value(fpr),
      ppv: metricDigits(comparison, "ppv").value(ppv),
    });
    return { group: group.label, x: fnr, y: fpr, tip };
  });
  const targets = Object.entries(STRATEGIES).flatMap(([text, givenUp]) => {
    const target = { ...kept, [givenUp]: forced(givenUp, prevalence, kept) };
    return isPossible(target[givenUp]) ? [{ text, x: target.fnr, y: target.fpr }] : [];
  });
  const x = metricAxis(study.metric("fnr"));
  const y = metricAxis(study.metric("fpr"));
  // Each line is named where it enters the plot.
  const starts = rows.filter((row) => !row.x).map((row) => ({
    group: row.group,
    x: 1 - 1 / Math.max(row.y, 1),
    y: Math.min(row.y, 1),
  }));
  return figure({
    family: "plane",
    label: wording.LABEL,
    series: pair,
    x,
    y,
    data: { regions, rows, points: marks, targets, labels: directLabels(starts, x, y) },
    has_key: false,
    height: wording.HEIGHT,
  });
}

/** The verdict that every other view gives. */
function observedVerdict(comparison: Comparison, rate: Tied): Verdict {
  const [{ ratio }] = gaps(comparison, rate, [comparison.focus]);
  return verdict(ratio, comparison.state.tolerance);
}

/** A supposed rate has no sampling error, so its ratio alone is set against the tolerance. */
function supposedVerdict({ state }: Comparison, own: number, base: number): Verdict {
  const ratio = own === base ? 1 : own / base;
  return verdict({ low: ratio, high: ratio }, state.tolerance);
}

export function TradeOff() {
  const comparison = useComparison();
  const whose = [comparison.focus, comparison.reference].map(({ labels }) => labels);
  const [stored, suppose] = usePageOption<Supposition | null>("supposition", null);
  // What was supposed for other groups is not supposed for these.
  const [, moved = null, supposed = null, strategy = null] =
    stored && String(stored[0]) === String(whose) ? stored : [];

  const observed = tiedRates(comparison, comparison.focus);
  const kept = tiedRates(comparison, comparison.reference);
  const prevalence = supposed ?? comparison.rate("prevalence", comparison.focus);
  const target = (givenUp: Tied): Rates => ({
    ...kept,
    [givenUp]: ifPossible(forced(givenUp, prevalence, kept)),
  });
  const at = strategy
    ? target(strategy)
    : { ...observed, ...moved && { fpr: moved[0], fnr: moved[1] } };
  const probe = { ...at, ppv: strategy ? at.ppv : forced("ppv", prevalence, at) };
  const moveTo = ({ fpr = probe.fpr || 0, fnr = probe.fnr || 0 }, released: boolean) =>
    suppose([whose, [fpr, fnr], supposed, null], released);

  const isObserved = !moved && supposed === null && !strategy;
  const isAsObserved = useSurroundings().staticUse && isObserved;
  const drawn = plane(comparison, prevalence);
  const data = { ...drawn.data, probe: [{ x: probe.fnr, y: probe.fpr }] };
  const slider = (
    label: string,
    value: number,
    stops: number[],
    onMove: (to: number, released: boolean) => void,
  ) => (
    <Slider
      label={label}
      name={`Suppose ${label}`}
      value={value || 0}
      text={metricDigits(comparison, label.toLowerCase()).value(value)}
      stops={stops}
      onMove={onMove}
    />
  );

  return (
    <Panel name="TradeOff" lead={lead(comparison)} table={() => table(comparison)}>
      {Number.isNaN(kept.ppv + kept.fpr + kept.fnr + observed.fpr + observed.fnr) && (
        <Notice>
          A rate is undefined here: a group lacks one outcome, or the reference has nobody{" "}
          {comparison.about.phrases.acted}.
        </Notice>
      )}
      <div class="fw-split">
        <div>
          <Chart
            figure={{ ...drawn, data }}
            onDrag={(fnr, fpr, released) => moveTo({ fnr, fpr }, released)}
          />
          <p class="fw-small">
            On its line, a group has the reference's PPV. In the shaded wedges{" "}
            {comparison.focus.label} is within 5, 10 and 12.5 points of it.{" "}
            <Live otherwise={STRATEGIES_IN_WORDS}>Drag the ring.</Live>
          </p>
        </div>
        <div class="fw-card fw-suppose">
          <div class="fw-row spread">
            <b>{isAsObserved ? "As observed" : "Suppose"}, for {comparison.focus.label}</b>
            <Live>
              <button type="button" class="fw-link" onClick={() => suppose(null)}>Reset</button>
            </Live>
          </div>
          <Live>
            {slider(
              "FPR",
              probe.fpr,
              percentStops(0, 100),
              (fpr, released) => moveTo({ fpr }, released),
            )}
            {slider(
              "FNR",
              probe.fnr,
              percentStops(0, 100),
              (fnr, released) => moveTo({ fnr }, released),
            )}
          </Live>
          {slider(
            "Prevalence",
            prevalence,
            percentStops(1, 99),
            (to, released) => suppose([whose, moved, to, strategy], released),
          )}
          <ul class="fw-checks">
            {TIED.map((rate) => {
              const gap = probe[rate] - kept[rate];
              const digits = metricDigits(comparison, rate);
              const found = isObserved
                ? observedVerdict(comparison, rate)
                : supposedVerdict(comparison, probe[rate], kept[rate]);
              const isEqual = gap === 0 ||
                (!isObserved && found === "within" && Math.abs(gap) <= HALF_STEP);
              return (
                <li key={rate} data-rate={rate}>
                  <span>
                    <small>{rate === "ppv" ? "Predictive parity" : "Error rate balance"}</small>
                    {upper(rate)} <b>{digits.value(probe[rate])}</b> against{" "}
                    {digits.value(kept[rate])}
                  </span>
                  <Badge
                    verdict={found}
                    text={Number.isNaN(gap)
                      ? "no value"
                      : isEqual
                      ? "equal"
                      : `${signed(digits.size)(gap)} pts`}
                  />
                </li>
              );
            })}
          </ul>
          <p class="fw-small">
            Each mark is the verdict on a ratio, against {toleranceText(comparison)}.
          </p>
          <Live>
            <small>To keep two equal, give up:</small>
            <div class="strategies" role="group" aria-label="Strategy">
              {Object.entries(STRATEGIES).map(([name, givenUp]) => (
                <button
                  type="button"
                  key={name}
                  aria-pressed={strategy === givenUp}
                  onClick={() => suppose([whose, moved, supposed, givenUp])}
                >
                  {name}. {upper(givenUp)}
                </button>
              ))}
            </div>
          </Live>
          {strategy && (
            <Price givenUp={strategy} needed={probe[strategy]} isReal={supposed === null} />
          )}
        </div>
      </div>
      {!comparison.about.decided && !comparison.overlaps && <Equalizer />}
    </Panel>
  );
}

function Price({ givenUp, needed, isReal }: { givenUp: Tied; needed: number; isReal: boolean }) {
  const store = useStore();
  const comparison = useComparison();
  const held = comparison.cutoff(comparison.reference);
  const pair = useMemo(() => closestPair(comparison, comparison.focus, givenUp), [
    comparison.scope,
    comparison.focus,
    givenUp,
    held,
  ]);
  const gap = needed - comparison.rate(givenUp, comparison.reference);
  const [low, high] = policyRange(comparison);
  const format = amountFormat(comparison);
  const unit = unitSuffix(comparison);
  const { phrases } = comparison.about;
  const { policy } = comparison.state;
  const [{ show_impact }] = useOptions("TradeOff");
  const delta = givenUp === "ppv"
    ? "Δ is zero for both outcomes."
    : `Δ is ${signed(format)((high - low) * (givenUp === "fpr" ? gap : -gap))}${unit} for ` +
      `${givenUp === "fpr" ? phrases.those_negative : phrases.those_positive}.`;
  const [own, base] = [pair.cutoff, pair.referenceCutoff].map((each) =>
    comparison.cutoffText(each)
  );
  const cutoffs = new Map([[comparison.focus, pair.cutoff], [
    comparison.reference,
    pair.referenceCutoff,
  ]]);
  return (
    <p class="fw-price" role="status">
      {isPossible(needed)
        ? `${upper(givenUp)} would have to be ${
          metricDigits(comparison, givenUp).value(needed)
        }, against ${metricDigits(comparison, givenUp).value(needed - gap)}. `
        : `No ${upper(givenUp)} from 0% to 100% goes with the other two, so no score can do this. `}
      {show_impact && isPossible(needed) && policy.kind === "minmax" && policy.by === null &&
        `${delta} `}
      {isReal && (pair.gap <= REACH
        ? (
          <>
            Cutoffs of {own} for {comparison.focus.label} and {base} for{" "}
            {comparison.reference.label} keep the other two within {100 * REACH}{" "}
            points{pair.referenceCutoff === held ? "" : ", at other rates than these"}.{" "}
            <Live>
              <button
                type="button"
                class="fw-link"
                onClick={() =>
                  store.commit({
                    ...comparison.withCutoffs(cutoffs),
                    focus: comparison.focus.labels,
                  })}
              >
                Use them
              </button>
            </Live>
          </>
        )
        : isPossible(needed) && (fewerStops(comparison)
          ? "No pair of this page's cutoffs reaches it. Python's trade_off() searches more."
          : "No pair of cutoffs reaches it: it needs a different score."))}
    </p>
  );
}
