import { MARGINS } from "@python/core/metrics.ts";
import { GAP_VERDICTS, ROUGHLY } from "@python/text/sentences.ts";
import * as wording from "@python/widgets/calibration.ts";
import { axis, cutoffRules, type Figure, figure, fitted, scoreAxis } from "../charts/figure.ts";
import { Chart } from "../components/display/chart.tsx";
import { Fold, Row } from "../components/controls/basic.tsx";
import { DataTable } from "../components/display/data_table.tsx";
import { useLines } from "../components/controls/lines.tsx";
import { AnswerStatus } from "../components/frame/notices.tsx";
import { Panel } from "../components/frame/panel.tsx";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import { type Band, bandRates, isProbability } from "../core/results/calibration/by_band.ts";
import type { Exact } from "../core/results/exact.ts";
import { wilson } from "../core/stats/intervals.ts";
import { useComparison, useExact, useStore } from "../store/context.ts";
import {
  count,
  decimal,
  fineShare,
  roundedTo,
  thousandths,
  withInterval,
} from "../text/numbers.ts";
import { termsTable } from "../text/regression_terms.ts";
import { ratioFormatOf } from "../text/rounding.ts";
import {
  capitalised,
  confidenceLevel,
  countHeading,
  fill,
  joined,
  ofPair,
  outcomeName,
  say,
  scoreIsOff,
} from "../text/sentences.ts";
import type { Table } from "../text/table.ts";

function scoreText({ from, to }: Band): string {
  return from === to ? roundedTo(15, from) : `${roundedTo(4, from)} to ${roundedTo(4, to)}`;
}

function tooFew(comparison: Comparison): string {
  if (comparison.focus === comparison.reference) return "";
  for (const group of [comparison.focus, comparison.reference]) {
    const { tp, fp, fn, tn } = comparison.counts(group).people;
    const positives = tp + fn;
    const known = positives + fp + tn;
    if (known && positives < wording.FEWEST_WITH_OUTCOME) {
      const figures = { count: count(positives), people: count(known) };
      return say(comparison, wording.LEAD_TOO_FEW, { group: group.label, ...figures });
    }
  }
  return "";
}

export function lead(comparison: Comparison, _: unknown, exact: Exact): string {
  const few = tooFew(comparison);
  if (few) return joined(few, scoreIsOff(comparison));
  const { ratio, verdict, isUneven, isRough } = exact.calibration(comparison.focus);
  if (comparison.focus === comparison.reference || Number.isNaN(ratio.value)) {
    return joined(say(comparison, wording.LEAD_UNDEFINED, {}), scoreIsOff(comparison));
  }
  const found = say(comparison, isUneven ? wording.LEAD_UNEVEN : wording.LEAD, {
    ratio: (isRough ? ROUGHLY : "") + ratioFormatOf(comparison)(ratio.value),
  });
  return joined(
    ofPair(comparison, found, [MARGINS.positive]),
    !isRough && GAP_VERDICTS[verdict],
    scoreIsOff(comparison),
  );
}

function points(comparison: Comparison, group: Group) {
  return bandRates(comparison, group).flatMap((band, order) => {
    const rate = wilson(band, comparison.z);
    const tip = fill(wording.TIP, {
      group: group.label,
      score: scoreText(band),
      rate: withInterval(rate, fineShare),
      people: count(band.people),
    });
    const position = { x: band.meanScore, y: band.p, low: rate.low, high: rate.high };
    return band.people ? [{ group: group.label, order, ...position, tip }] : [];
  });
}

export function figures(comparison: Comparison, _: unknown, groups: Group[]): Figure[] {
  const rows = comparison.cached(
    ["calibration", groups.map(({ id }) => id)],
    (comparison) => groups.flatMap((group) => points(comparison, group)),
  );
  const x = scoreAxis(comparison, comparison.state.model);
  const heights = rows.map(({ y }) => y);
  // On an axis by percentile, the line of equal score and rate bends at each edge.
  const guide = isProbability(comparison) ? x.domain.map((score) => ({ x: score, y: score })) : [];
  if (isProbability(comparison)) heights.push(...comparison.scale.bands.slice(1, -1));
  const y = fitted(
    axis(capitalised(outcomeName(comparison, 1)), [0, 1]),
    heights,
    rows.flatMap(({ low, high }) => [low, high]),
  );
  return [figure({
    family: "curves",
    label: wording.LABEL,
    series: groups,
    x,
    y,
    data: { rows, points: rows, guide, rules: cutoffRules(comparison, groups) },
    height: wording.HEIGHT,
  })];
}

function table(comparison: Comparison): Table {
  return {
    columns: [
      ["Group"],
      ["Score"],
      [countHeading(comparison), count],
      ["Rate", fineShare],
      ["Low", fineShare],
      ["High", fineShare],
    ],
    rows: comparison.groups.flatMap((group) =>
      bandRates(comparison, group).filter((band) => band.people).map((band) => {
        const { value, low, high } = wilson(band, comparison.z);
        return [group.label, scoreText(band), band.people, value, low, high];
      })
    ),
  };
}

export function Calibration() {
  const comparison = useComparison();
  const exact = useExact();
  const { ratio, isRough } = exact.calibration(comparison.focus);
  const [groups, choice] = useLines();
  return (
    <Panel
      name="Calibration"
      lead={lead(comparison, {}, exact)}
      table={() => table(comparison)}
    >
      {choice && <Row>{choice}</Row>}
      <Chart figure={figures(comparison, {}, groups)[0]} />
      <p class="fw-small">
        Bands are {confidenceLevel(comparison)} intervals.
        {comparison.others.length > 0 &&
          ` Pooled ratio: ${isRough ? ROUGHLY : ""}${
            withInterval(ratio, ratioFormatOf(comparison))
          }.`}
        {!comparison.scale.band_levels &&
          " Each point is a tenth of the whole audit, at about the group's own mean score there."}
        {isProbability(comparison) && " On the dotted line a score equals its outcome rate."}
      </p>
      {isProbability(comparison) && <Summary />}
      {!comparison.about.decided && (
        <Fold title="Logistic test of a group term" name="open_calibration_test">
          {() => <LogisticTest />}
        </Fold>
      )}
    </Panel>
  );
}

const SUMMARY = [
  ["observed_expected", "Observed over expected", decimal],
  ["intercept", "Intercept", decimal],
  ["slope", "Slope", decimal],
  ["brier", "Brier score", thousandths],
] as const;
const ENDS = ["", "_low", "_high"] as const;

function Summary() {
  const store = useStore();
  const comparison = store.settled.value;
  const answer = store.ask("calibration_summary", {});
  const found = answer?.rows;
  if (!found) return <AnswerStatus answer={answer} />;
  const columns = SUMMARY.flatMap(([, title, format]) =>
    ENDS.map((end): Table["columns"][0] => [title + end.replace("_", " "), format])
  );
  const rows = comparison.ranked.map((group) => {
    const own = found[comparison.groups.indexOf(group)];
    return [
      group.label,
      ...SUMMARY.flatMap(([name]) => ENDS.map((end) => own[`${name}${end}`] ?? NaN)),
    ];
  });
  const notes = [...new Set(found.map(({ note }) => note && `${capitalised(note)}.`))];
  return (
    <>
      <DataTable
        table={{ columns: [["Group"], ...columns], rows }}
        label="Is the probability right?"
        most={8}
      />
      <p class="fw-small">
        A right probability has a ratio of 1, an intercept of 0 and a slope of 1. A ratio under 1
        means that the scores are too high, and a slope under 1 that they are too extreme.{" "}
        {joined(...notes)}
      </p>
    </>
  );
}

function LogisticTest() {
  const answer = useStore().ask("calibration_test", {});
  return (
    <>
      <AnswerStatus answer={answer} />
      {answer?.rows && (
        <DataTable
          table={termsTable(answer.rows)}
          label="Logistic regression"
        />
      )}
      <p class="fw-small">
        The outcome on score, group and their product. A group's own term is its gap in log odds at
        the median score; its product term is a difference in slope.
        {answer?.rows?.[0].note && ` In this fit: ${answer.rows[0].note}.`}
      </p>
    </>
  );
}
