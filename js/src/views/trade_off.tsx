import { useEffect, useMemo, useState } from "preact/hooks";
import { Chart } from "../components/chart.tsx";
import { percentStops, Slider } from "../components/controls.tsx";
import { Badge, Legend } from "../components/marks.tsx";
import { Notice } from "../components/notices.tsx";
import { Panel } from "../components/panel.tsx";
import type { Comparison } from "../core/comparison.ts";
import { percent, points, roughPercent, signed } from "../text/numbers.ts";
import { clamp } from "../core/arrays.ts";
import { members } from "../text/sentences.ts";
import type { Table } from "../text/table.ts";
import {
  closestPair,
  forced,
  type Rates,
  REACH,
  slope,
  STRATEGIES,
  TIED,
  type Tied,
  tiedRates,
} from "../core/results/trade_off.ts";
import { useNow, useStore } from "../store/context.ts";
import { Equalizer } from "../components/equalizer.tsx";
import { amounts } from "./impact_readout.tsx";

const DELTAS = [0.125, 0.1, 0.05];
const upper = (rate: string) => rate.toUpperCase();
const isPossible = (rate: number) => rate >= 0 && rate <= 1;

function table(comparison: Comparison): Table {
  const kept = tiedRates(comparison, comparison.reference);
  return {
    columns: [
      ["Group"],
      ["Strategy"],
      ...TIED.map((rate): Table["columns"][0] => [upper(rate), percent]),
    ],
    rows: comparison.groups.flatMap((group) => [
      [group.label, "observed", ...Object.values(tiedRates(comparison, group))],
      ...(group === comparison.reference ? [] : STRATEGIES).map(([name, givenUp]) => {
        const target = {
          ...kept,
          [givenUp]: forced(givenUp, comparison.rate("prevalence", group), kept),
        };
        return [group.label, `${name}: give up ${upper(givenUp)}`, ...Object.values(target)];
      }),
    ]),
  };
}

/** A line or wedge of equation 2.6, from FNR 0 to 1. Vega clips what rises above the plot. */
const along = <T,>(make: (x: number) => T): T[] => [0, 1].map(make);

export function TradeOff() {
  const comparison = useNow();
  const [moved, setMoved] = useState<{ fpr: number; fnr: number } | null>(null);
  const [supposed, setSupposed] = useState<number | null>(null);
  const [strategy, setStrategy] = useState<Tied | null>(null);
  const reset = () => [setMoved, setSupposed, setStrategy].forEach((set) => set(null));
  useEffect(reset, [comparison.scope, comparison.focus]);

  const [observed, kept] = [
    tiedRates(comparison, comparison.focus),
    tiedRates(comparison, comparison.reference),
  ];
  const [actual, basePrevalence] = [comparison.focus, comparison.reference].map((group) =>
    comparison.rate("prevalence", group)
  );
  const prevalence = supposed ?? actual;
  const target = (givenUp: Tied): Rates => ({
    ...kept,
    [givenUp]: forced(givenUp, prevalence, kept),
  });
  const at = strategy ? target(strategy) : { ...observed, ...moved };
  const probe = { ...at, ppv: strategy ? at.ppv : forced("ppv", prevalence, at) };
  const moveTo = (patch: Partial<Rates>) => {
    setMoved({ fpr: clamp(probe.fpr, 0, 1), fnr: clamp(probe.fnr, 0, 1), ...patch });
    setStrategy(null);
  };

  const lead = comparison.focus === comparison.reference
    ? "The trade-off is between two groups, and only one is chosen."
    : `${roughPercent(actual)} of ${
      members(comparison, comparison.focus)
    } ${comparison.about.phrases.were_positive}, against ` +
      `${roughPercent(basePrevalence)} of ${
        members(comparison, comparison.reference)
      }. Unless those are equal, a score ` +
      "that makes mistakes cannot give both the same PPV, FPR and FNR.";
  const rise = (p: number, ppv: number, x: number) =>
    Math.min(slope(p, clamp(ppv, 1e-6, 1)), 1e4) * (1 - x);
  const data = {
    regions: DELTAS.flatMap((delta) =>
      along((x) => ({
        group: comparison.focus.label,
        delta,
        x,
        low: rise(prevalence, kept.ppv + delta, x),
        high: rise(prevalence, kept.ppv - delta, x),
      }))
    ),
    rows: comparison.pair.flatMap((group) =>
      along((x) => ({
        group: group.label,
        x,
        order: x,
        y: rise(group === comparison.reference ? basePrevalence : prevalence, kept.ppv, x),
      }))
    ),
    points: comparison.pair.map((group) => {
      const { fnr: x, fpr: y, ppv } = tiedRates(comparison, group);
      return {
        group: group.label,
        x,
        y,
        tip: `${group.label}: FNR ${percent(x)}, FPR ${percent(y)}, PPV ${percent(ppv)}`,
      };
    }),
    targets: STRATEGIES.map(([text, givenUp]) => ({
      text,
      x: target(givenUp).fnr,
      y: target(givenUp).fpr,
    })),
    probe: [{ x: probe.fnr, y: probe.fpr }],
  };
  const slider = (label: string, value: number, stops: number[], onMove: (to: number) => void) => (
    <Slider
      label={label}
      name={`Suppose ${label}`}
      value={value || 0}
      text={percent(value)}
      stops={stops}
      onMove={onMove}
    />
  );

  return (
    <Panel name="TradeOff" lead={lead} table={() => table(comparison)} hasChart>
      {Number.isNaN(kept.ppv + kept.fpr + kept.fnr + observed.fpr + observed.fnr) && (
        <Notice>
          A rate is undefined here: a group lacks one outcome, or the reference has nobody{" "}
          {comparison.about.phrases.acted}.
        </Notice>
      )}
      <div class="fw-split">
        <div>
          <Legend series={comparison.pair} line />
          <Chart
            template="plane"
            label="False positive rate against false negative rate"
            series={comparison.pair}
            blanks={{
              x_title: "False negative rate",
              y_title: "False positive rate",
              x_domain: [0, 1],
              x_format: ".0%",
              height: 330,
            }}
            data={data}
            onDrag={(fnr, fpr) => moveTo({ fnr, fpr })}
          />
          <p class="fw-small">
            On its line, a group has the reference's PPV. In the shaded wedges{" "}
            {comparison.focus.label} is within 5, 10 and 12.5 points of it. Drag the ring.
          </p>
        </div>
        <div class="fw-card fw-suppose">
          <div class="fw-row spread">
            <b>Suppose, for {comparison.focus.label}</b>
            <button type="button" class="fw-link" onClick={reset}>Reset</button>
          </div>
          {slider("FPR", probe.fpr, percentStops(0, 100), (fpr) => moveTo({ fpr }))}
          {slider("FNR", probe.fnr, percentStops(0, 100), (fnr) => moveTo({ fnr }))}
          {slider("Prevalence", prevalence, percentStops(1, 99), setSupposed)}
          <ul class="fw-checks">
            {TIED.map((rate) => {
              const gap = probe[rate] - kept[rate];
              const holds = Math.abs(gap) <= REACH;
              return (
                <li key={rate} data-rate={rate}>
                  <span>
                    <small>{rate === "ppv" ? "Predictive parity" : "Error rate balance"}</small>
                    {upper(rate)} <b>{percent(probe[rate])}</b> against {percent(kept[rate])}
                  </span>
                  <Badge
                    verdict={Number.isNaN(gap) ? "inconclusive" : holds ? "within" : "outside"}
                    text={holds ? "equal" : `${signed(points)(gap)} pts`}
                  />
                </li>
              );
            })}
          </ul>
          <small>To keep two equal (within {100 * REACH} points), give up:</small>
          <div class="strategies" role="group" aria-label="Strategy">
            {STRATEGIES.map(([name, givenUp]) => (
              <button
                type="button"
                key={name}
                aria-pressed={strategy === givenUp}
                onClick={() => setStrategy(givenUp)}
              >
                {name}. {upper(givenUp)}
              </button>
            ))}
          </div>
          {strategy && (
            <Price givenUp={strategy} needed={probe[strategy]} isReal={supposed === null} />
          )}
        </div>
      </div>
      {!comparison.about.decided && <Equalizer />}
    </Panel>
  );
}

function Price({ givenUp, needed, isReal }: { givenUp: Tied; needed: number; isReal: boolean }) {
  const [store, comparison] = [useStore(), useNow()];
  const held = comparison.cutoff(comparison.reference);
  const pair = useMemo(() => closestPair(comparison, comparison.focus, givenUp), [
    comparison.scope,
    comparison.focus,
    givenUp,
    held,
  ]);
  const gap = needed - comparison.rate(givenUp, comparison.reference);
  const { low, high, format, unit } = amounts(comparison);
  const { phrases } = comparison.about;
  const { policy } = comparison.state;
  const delta = givenUp === "ppv"
    ? "Δ is zero for both outcomes."
    : `Δ is ${signed(format)((high - low) * (givenUp === "fpr" ? gap : -gap))}${unit} for ` +
      `${givenUp === "fpr" ? phrases.those_negative : phrases.those_positive}.`;
  const cutoffs = new Map([[comparison.focus, pair.cutoff], [
    comparison.reference,
    pair.referenceCutoff,
  ]]);
  return (
    <p class="fw-price" role="status">
      {isPossible(needed)
        ? `${upper(givenUp)} would have to be ${percent(needed)}, against ${
          percent(needed - gap)
        }. `
        : `No score can do this: ${upper(givenUp)} would have to be ${percent(needed)}. `}
      {isPossible(needed) && policy.kind === "minmax" && policy.by === null && `${delta} `}
      {isReal && (pair.gap <= REACH
        ? (
          <>
            Cutoffs of {pair.cutoff} for {comparison.focus.label} and {pair.referenceCutoff} for
            {" "}
            {comparison.reference.label} keep the other two equal{pair.referenceCutoff === held
              ? ""
              : ", at other rates than these"}.{" "}
            <button
              type="button"
              class="fw-link"
              onClick={() => store.commit(comparison.withCutoffs(cutoffs))}
            >
              Use them
            </button>
          </>
        )
        : "No pair of cutoffs reaches it: it needs a different score.")}
    </p>
  );
}
