/** Proposes per-group cutoffs, and shows their price before anything changes. */

import { Fold, NumberBox, Row, Select } from "./controls.tsx";
import { DataTable } from "./data_table.tsx";
import { AnswerStatus, Notice } from "./notices.tsx";
import type { Comparison } from "../core/comparison.ts";
import { holdingReference, remainingGap } from "../core/results/equalize.ts";
import { fixed, percent, points, shortName, signed } from "../text/numbers.ts";
import { impact } from "../core/results/impact.ts";
import { OUTCOMES } from "../core/counts/pool.ts";
import { expectedCost } from "../core/metrics.ts";
import { outcomeKey } from "../text/sentences.ts";
import type { Table } from "../text/table.ts";
import { useOption, useStore } from "../store/context.ts";
import { LEGAL_NOTE } from "../views/cutoff_slider.tsx";
import { CostRatio, pooledNow } from "../views/cutoff_sweep.tsx";
import { amounts } from "../views/impact_readout.tsx";

export const Equalizer = () => (
  <Fold title="Equalize with a cutoff for each group">{() => <Proposal />}</Fold>
);

function priceTable(before: Comparison, after: Comparison): Table {
  const { focus, reference, about } = before;
  const { format, unit } = amounts(before);
  const both = (figure: (comparison: Comparison) => string) => [before, after].map(figure);
  return {
    columns: [[`${focus.label} less ${reference.label}`], ["Now", String], ["Proposed", String]],
    rows: [
      ...["selection_rate", "fpr", "fnr", "ppv", "accuracy"].map((name) => [
        `${shortName(name)}, points`,
        ...both((comparison) =>
          signed(points)(comparison.rate(name, focus) - comparison.rate(name, reference))
        ),
      ]),
      ...OUTCOMES.map((y) => [
        `Δ${unit}, ${about.phrases[outcomeKey(y)]}`,
        ...both((comparison) => signed(format)(impact(comparison, focus, y).delta.value)),
      ]),
    ],
  };
}

function Proposal() {
  const store = useStore();
  const comparison = store.settled.value;
  const [criterion, setCriterion] = useOption("criterion", "error_rates");
  const [within, setWithin] = useOption<number | null>("within", null);
  const [cost_ratio] = useOption("cost_ratio", 1);
  const cheapest = within === null
    ? undefined
    : store.ask("cheapest", { criterion, within, cost_ratio });
  const cutoffs = within === null ? holdingReference(comparison, criterion) : cheapest?.rows &&
    new Map(
      comparison.groups.map((group, index) => [group, Number(cheapest.rows?.[index].cutoff)]),
    );
  const patch = cutoffs && comparison.withCutoffs(cutoffs);
  const after = patch && comparison.at(patch);
  const bound = store.ask("randomised", { criterion, cost_ratio })?.rows?.[0];
  const cost = (side: Comparison) => fixed(3)(expectedCost(pooledNow(side), cost_ratio));
  return (
    <div class={store.isDragging ? "fw-stale" : undefined}>
      <Row>
        <Select
          label="Equalize"
          value={criterion}
          choices={Object.keys(comparison.about.equalized).map((name) =>
            [name, shortName(name)] as const
          )}
          onChange={setCriterion}
        />
        <Select
          label="by"
          name="Method"
          value={within === null}
          choices={[[true, "holding the reference's cutoff"], [false, "least cost, within a gap"]]}
          onChange={(holds) => setWithin(holds ? null : 0.02)}
        />
        {within !== null && (
          <NumberBox
            label="of"
            name="Largest gap"
            value={within}
            min={0}
            max={1}
            onChange={setWithin}
          />
        )}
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
          <div class="fw-grid">
            <DataTable
              label="Proposed cutoffs"
              most={8}
              table={{
                columns: [["Group"], ["Now", String], ["Proposed", String], [
                  "Gap left, points",
                  points,
                ]],
                rows: comparison.ranked.map((group) => [
                  group.label,
                  comparison.cutoff(group),
                  after.cutoff(group),
                  remainingGap(after, criterion, after.counts(group).weight),
                ]),
              }}
            />
            <DataTable label="What changes" table={priceTable(comparison, after)} />
          </div>
          <Row>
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
            <small>
              Cost per person: {cost(comparison)} now, {cost(after)} proposed.
              {typeof bound?.cost === "number" &&
                ` Exact equality costs at least ${fixed(3)(bound.cost)} (accuracy ${
                    percent(Number(bound.accuracy))
                  }), ` +
                  "by Hardt's randomised optimum, in which every cutoff may move."}
            </small>
          </Row>
        </>
      )}
      <p class="fw-small">{LEGAL_NOTE}</p>
    </div>
  );
}
