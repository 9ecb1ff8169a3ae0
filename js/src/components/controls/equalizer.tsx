/** Proposes per-group cutoffs, and shows their price before anything changes. */

import { EQUALIZED, USUAL_GAP } from "@python/core/results/alternatives/equalize.ts";
import { LEGAL_NOTE } from "@python/text/sentences.ts";
import type { Equalized } from "@python/types.ts";
import { useMemo } from "preact/hooks";
import type { Comparison } from "../../core/comparison.ts";
import { OUTCOMES } from "../../core/counts/parts.ts";
import { value } from "../../core/metrics.ts";
import {
  gapToExpect,
  holdingReference,
  remainingGap,
} from "../../core/results/alternatives/equalize.ts";
import { impact } from "../../core/results/gaps/impact.ts";
import { expectedCost, pooledNow } from "../../core/results/alternatives/sweep.ts";
import { useOptions, usePageOption, useStore } from "../../store/context.ts";
import {
  fineShare,
  inPercent,
  pointsAgainst,
  signed,
  thousandths,
  withInterval,
} from "../../text/numbers.ts";
import { amountFormat, sharedDigits } from "../../text/rounding.ts";
import {
  decidesNothing,
  fewerStops,
  joined,
  outcomeName,
  unitSuffix,
} from "../../text/sentences.ts";
import { stopText } from "../../text/setting.ts";
import type { Table } from "../../text/table.ts";
import { CostRatio } from "./cost_ratio.tsx";
import { Fold, Live, NumberBox, Row, Select } from "./basic.tsx";
import { DataTable } from "../display/data_table.tsx";
import { AnswerStatus, Notice } from "../frame/notices.tsx";

export const Equalizer = () => (
  <Fold title="Equalize with a cutoff for each group" name="open_equalizer">
    {() => <Proposal />}
  </Fold>
);

function priceTable(before: Comparison, after: Comparison, withImpact: boolean): Table {
  const { focus, reference, study } = before;
  const format = amountFormat(before);
  const unit = unitSuffix(before);
  const both = (figure: (comparison: Comparison) => string) => [before, after].map(figure);
  return {
    columns: [[`${focus.label} less ${reference.label}`], ["Now", String], ["Proposed", String]],
    rows: [
      ...["selection_rate", "fpr", "fnr", "ppv", "accuracy"].map((name) => {
        const digits = sharedDigits([before, after], name);
        const gapIn = (side: Comparison) => side.rate(name, focus) - side.rate(name, reference);
        return [
          `${study.metric(name).short_title}, points`,
          ...both((side) => signed(digits.size)(gapIn(side))),
        ];
      }),
      ...(withImpact ? OUTCOMES : []).map((y) => [
        `Δ${unit}, ${outcomeName(before, y)}`,
        ...both((comparison) => signed(format)(impact(comparison, focus, y).delta.value)),
      ]),
    ],
  };
}

const cutoffRows = (before: Comparison, after: Comparison, criterion: Equalized): Table["rows"] =>
  before.ranked.map((group) => [
    group.label,
    ...[before, after].map((side) => stopText(side, side.cutoff(group))),
    remainingGap(after, criterion, after.counts(group).weight),
    group === after.reference
      ? ""
      : withInterval(gapToExpect(after, criterion, group), inPercent(1).size),
  ]);

const criterionTitle = ({ study }: Comparison, name: Equalized): string =>
  name === "error_rates" ? "Error rates" : study.metric(name).short_title;

function Proposal() {
  const store = useStore();
  const comparison = store.settled.value;
  const [criterion, setCriterion] = usePageOption<Equalized>("criterion", "error_rates");
  const [within, setWithin] = usePageOption<number | null>("within", null);
  const [wanted, setMaximize] = usePageOption<string | null>("maximize", null);
  const formulas = comparison.about.formulas.map(([name]) => name);
  const maximize = formulas.find((name) => name === wanted && within !== null) ?? null;
  const [{ show_impact }] = useOptions("TradeOff");
  const [{ cost_ratio }] = useOptions("CutoffSweep");
  const cheapest = within === null
    ? undefined
    : store.ask("cheapest", { criterion, within, cost_ratio, maximize });
  const cutoffs = within === null ? holdingReference(comparison, criterion) : cheapest?.rows &&
    new Map(
      comparison.groups.map((group, index) => [group, cheapest.rows?.[index].cutoff ?? NaN]),
    );
  const patch = cutoffs && comparison.withCutoffs(cutoffs);
  const after = patch && comparison.at(patch);
  const rows = useMemo(
    () => after ? cutoffRows(comparison, after, criterion) : [],
    [comparison, criterion, JSON.stringify(patch)],
  );
  const bound = store.ask("randomised", { criterion, cost_ratio })?.rows?.[0];
  const cost = (side: Comparison) => thousandths(expectedCost(pooledNow(side), cost_ratio));
  const gain = (side: Comparison) =>
    thousandths(value(side.study.metric(maximize ?? "accuracy"), pooledNow(side)));
  return (
    <div class={store.isDragging ? "fw-stale" : undefined}>
      <Row>
        <Select
          label="Equalize"
          value={criterion}
          choices={(Object.keys(EQUALIZED) as Equalized[]).map((name) =>
            [name, criterionTitle(comparison, name)] as const
          )}
          onChange={setCriterion}
        />
        <Select<boolean | string>
          label="by"
          name="Method"
          value={maximize ?? within === null}
          choices={[
            [true, "holding the reference's cutoff"],
            // Only Python can search for these.
            ...!store.kernel && within === null ? [] : [
              [false, "least cost, within a gap"] as const,
              ...formulas.map((name) => [name, `most ${name}, within a gap`] as const),
            ],
          ]}
          onChange={(method) => {
            setMaximize(typeof method === "string" ? method : null);
            setWithin(method === true ? null : within ?? USUAL_GAP);
          }}
        />
        {within !== null && (
          <NumberBox
            label="of"
            name="Largest gap"
            value={within}
            min={0}
            max={1}
            isShare
            onChange={setWithin}
          />
        )}
        <Live
          otherwise={
            <small>
              Equalizing {criterionTitle(comparison, criterion)}, {within === null
                ? "holding the reference's cutoff"
                : `at ${maximize ? `most ${maximize}` : "least cost"}, within ${
                  pointsAgainst(0)(within)
                } points`}.
            </small>
          }
        />
        <CostRatio />
      </Row>
      {within === null
        ? !cutoffs && (
          <Notice>
            The reference has no such rate at its cutoff, so there is nothing to match.
          </Notice>
        )
        : <AnswerStatus answer={cheapest} />}
      {after && (
        <>
          {decidesNothing(comparison, after) && (
            <Notice>{decidesNothing(comparison, after)}</Notice>
          )}
          <div>
            <DataTable
              label="Proposed cutoffs"
              most={8}
              table={{
                columns: [["Group"], ["Now", String], ["Proposed", String], [
                  "Gap left, points",
                  inPercent(1).size,
                ], ["On new people", String]],
                rows,
              }}
            />
            <DataTable label="What changes" table={priceTable(comparison, after, show_impact)} />
          </div>
          <Row>
            <Live>
              <button
                type="button"
                class="primary"
                onClick={() =>
                  store.commit(
                    after.withCutoffs(new Map(comparison.groups.map((g) => [g, after.cutoff(g)]))),
                  )}
              >
                Apply these cutoffs
              </button>
            </Live>
            <small>
              {maximize &&
                `${comparison.study.metric(maximize).title}: ${gain(comparison)} now, ${
                  gain(after)
                } proposed. `}
              Cost per person: {cost(comparison)} now, {cost(after)} proposed.
              {typeof bound?.cost === "number" &&
                ` Exact equality costs at least ${thousandths(bound.cost)} (accuracy ${
                    fineShare(Number(bound.accuracy))
                  }), ` +
                  "by Hardt's randomised optimum, in which every cutoff may move."}
            </small>
          </Row>
        </>
      )}
      <p class="fw-small">
        The cutoffs are fitted to these very people, so expect the wider gap on new ones.{" "}
        {joined(within === null && fewerStops(comparison), LEGAL_NOTE)}
      </p>
    </div>
  );
}
