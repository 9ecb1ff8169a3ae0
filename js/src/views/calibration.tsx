import { useMemo } from "preact/hooks";
import { Chart } from "../components/chart.tsx";
import { Fold } from "../components/controls.tsx";
import { DataTable } from "../components/data_table.tsx";
import { cutoffRules, scoreAxis } from "../components/estimates.tsx";
import { Legend } from "../components/marks.tsx";
import { AnswerStatus } from "../components/notices.tsx";
import { Panel } from "../components/panel.tsx";
import { useLines } from "../components/lines.tsx";
import type { Comparison } from "../core/comparison.ts";
import { bandRates, calibration } from "../core/results/criteria.ts";
import { capitalised, count, decimal, percent, withInterval } from "../text/numbers.ts";
import { wilson } from "../core/stats/intervals.ts";
import { level, members } from "../text/sentences.ts";
import type { Group } from "../core/counts/study.ts";
import { termsOf, termsTable } from "../text/regression_terms.ts";
import { useNow, useStore } from "../store/context.ts";

function rowsOf(comparison: Comparison, groups: Group[]) {
  return groups.flatMap((group) =>
    bandRates(comparison, group).filter((band) => band.n > 0).map((band, order) => {
      const estimate = wilson(band, comparison.z);
      const score = band.from === band.to
        ? `${band.from}`
        : [band.from, band.to].map((x) => +x.toPrecision(4)).join(" to ");
      const tip = `${group.label}, score ${score}: ${withInterval(estimate, percent)} of ${
        count(band.people)
      }`;
      const position = { x: (band.from + band.to) / 2, y: band.p, order };
      return { group: group.label, score, people: band.people, ...estimate, ...position, tip };
    })
  );
}

function lead(comparison: Comparison): string {
  const { ratio } = calibration(comparison, comparison.focus);
  if (comparison.focus === comparison.reference || Number.isNaN(ratio.value)) {
    return `The share who ${comparison.about.phrases.were_positive}, at each score.`;
  }
  return `At the same score, ${
    members(comparison, comparison.focus)
  } ${comparison.about.phrases.were_positive} ` +
    `${decimal(ratio.value)} times as often as ${members(comparison, comparison.reference)}.`;
}

export function Calibration() {
  const comparison = useNow();
  const [groups, choice] = useLines();
  const rows = useMemo(() => rowsOf(comparison, groups), [comparison.scope, groups]);
  const isProbability = comparison.scale.low >= 0 && comparison.scale.high <= 1 &&
    !comparison.about.decided;
  const guide = useMemo(() => isProbability ? [{ x: 0, y: 0 }, { x: 1, y: 1 }] : [], [
    isProbability,
  ]);
  return (
    <Panel
      name="Calibration"
      lead={lead(comparison)}
      hasChart
      table={() => ({
        columns: [["Group"], ["Score"], ["People", count], ["Rate", percent], ["Low", percent], [
          "High",
          percent,
        ]],
        rows: rowsOf(comparison, comparison.groups).map((
          r,
        ) => [r.group, r.score, r.people, r.value, r.low, r.high]),
      })}
    >
      <div class="fw-row spread">
        <Legend series={groups} line />
        {choice}
      </div>
      <Chart
        template="curves"
        label="Outcome rate by score"
        series={groups}
        blanks={{
          ...scoreAxis(comparison, comparison.state.model),
          y_title: capitalised(comparison.about.phrases.positive),
          height: 260,
        }}
        data={{ rows, points: rows, guide, rules: cutoffRules(comparison) }}
      />
      <p class="fw-small">
        Bands are {level(comparison)} intervals. Pooled ratio:{" "}
        {withInterval(calibration(comparison, comparison.focus).ratio, decimal)}.
        {!comparison.scale.band_levels && " Scores are grouped in tenths of the whole audit."}
        {isProbability && " On the dotted line a score equals its outcome rate."}
      </p>
      {!comparison.about.decided && (
        <Fold title="Logistic test of a group term">{() => <LogisticTest />}</Fold>
      )}
    </Panel>
  );
}

function LogisticTest() {
  const answer = useStore().ask("calibration_test");
  return (
    <>
      <AnswerStatus answer={answer} />
      {answer?.rows && (
        <DataTable
          table={termsTable(termsOf(answer))}
          label="Logistic regression"
        />
      )}
      <p class="fw-small">
        The outcome on score, group and their product. A group's own term is its gap in log odds at
        the median score; its product term is a difference in slope.
      </p>
    </>
  );
}
