import { canKnow } from "../core/metrics.ts";
import { BY_PERCENTILE } from "@python/charts/figure.ts";
import { CRITERIA, NO_VERDICT } from "@python/core/results/gaps/criteria.ts";
import { VERDICTS } from "@python/text/sentences.ts";
import * as wording from "@python/widgets/criteria.ts";
import { useMemo } from "preact/hooks";
import { place } from "../components/display/histogram.tsx";
import { Badge, toleranceText } from "../components/display/marks.tsx";
import { Panel } from "../components/frame/panel.tsx";
import { thin } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import {
  type Criterion,
  criterionNames,
  criterionVerdict,
  judge,
} from "../core/results/gaps/criteria.ts";
import { gaps } from "../core/results/gaps/disparities.ts";
import type { Exact } from "../core/results/exact.ts";
import type { Verdict } from "../core/stats/intervals.ts";
import { useComparison, useExact } from "../store/context.ts";
import { withInterval } from "../text/numbers.ts";
import { metricDigits, ratioFormatOf } from "../text/rounding.ts";
import {
  capitalised,
  confidenceLevel,
  fill,
  firstFew,
  joined,
  listed,
  ofPair,
  scoreIsOff,
  smallNames,
} from "../text/sentences.ts";
import { stopText } from "../text/setting.ts";
import type { Table } from "../text/table.ts";

const title = (criterion: string) => criterion.replaceAll("_", " ");

const isUnknowable = ({ about }: Comparison, criterion: Criterion): boolean =>
  CRITERIA[criterion].some((name: string) => !canKnow(about, name));

function meaning({ about: { phrases } }: Comparison, criterion: Criterion): string {
  return {
    calibration:
      `Asks whether, at any one score, the same share of each group ${phrases.were_positive}. ` +
      "It compares the groups with each other, and not the score with the truth.",
    predictive_parity:
      `Asks whether, of ${phrases.those_flagged}, the same share of each group ${phrases.were_positive}.`,
    error_rate_balance:
      "Asks whether each kind of mistake is as likely in one group as in the other.",
    statistical_parity: `Asks whether the same share of each group ${phrases.were_flagged}.`,
  }[criterion];
}

function evidence(comparison: Comparison, criterion: Criterion, exact: Exact): string[] {
  if (criterion === "calibration") {
    const { ratio, isUneven, isRough } = exact.calibration(comparison.focus);
    const pooled = `Pooled over scores: ratio ${isRough ? "roughly " : ""}${
      withInterval(ratio, ratioFormatOf(comparison))
    }`;
    return isUneven ? [pooled, "The ratio changes along the score, so gaps may cancel."] : [pooled];
  }
  if (isUnknowable(comparison, criterion)) return [wording.CANNOT_BE_KNOWN];
  return CRITERIA[criterion].map((name) => {
    const [{ value, ratio, reason }] = gaps(comparison, name, [comparison.focus]);
    const format = metricDigits(comparison, name).value;
    const rates = `${format(value.value)} against ${
      format(comparison.rate(name, comparison.reference))
    }`;
    return `${comparison.study.metric(name).short_title} ${rates}: ${
      reason || `ratio ${withInterval(ratio, ratioFormatOf(comparison))}`
    }`;
  });
}

export function lead(comparison: Comparison, _: unknown, exact: Exact): string {
  const { focus, reference } = comparison;
  if (focus === reference) return wording.LEAD_ALONE;
  const unknowable = criterionNames(comparison).filter((name) => isUnknowable(comparison, name));
  const findings = Object.entries(VERDICTS).flatMap(([verdict, said]) => {
    const names = criterionNames(comparison).filter((name) => !unknowable.includes(name))
      .filter((name) => criterionVerdict(comparison, name, focus, exact) === verdict).map(title);
    const are = names.length > 1 ? "are" : "is";
    return names.length
      ? [fill(wording.FINDING, { criteria: listed(names), are, verdict: said })]
      : [];
  });
  if (unknowable.length) {
    findings.push(fill(wording.UNKNOWABLE, { criteria: listed(unknowable.map(title)) }));
  }
  const found = fill(wording.LEAD, {
    group: focus.label,
    base: reference.label,
    findings: findings.join("; "),
  });
  const small = smallNames(comparison);
  const outside = comparison.ranked.slice(2).filter((group) =>
    criterionNames(comparison).some((name) =>
      criterionVerdict(comparison, name, group, exact) === "outside"
    )
  ).map(({ label }) => small.get(label) ?? label);
  return joined(
    ofPair(comparison, found),
    outside.length > 0 &&
      fill(wording.OTHERS_OUTSIDE, { groups: firstFew(outside, wording.MOST_IN_LEAD) }),
    comparison.about.outcome !== null && scoreIsOff(comparison),
  );
}

function table(comparison: Comparison, exact: Exact): Table {
  const names = criterionNames(comparison);
  const verdictOn = (name: Criterion, group: Group) =>
    isUnknowable(comparison, name) ? NO_VERDICT : criterionVerdict(comparison, name, group, exact);
  return {
    columns: [["Group"], ...names.map((name): [string] => [capitalised(title(name))])],
    rows: comparison.others.map((
      group,
    ) => [group.label, ...names.map((name) => verdictOn(name, group))]),
  };
}

export function Criteria() {
  const comparison = useComparison();
  const exact = useExact();
  return (
    <Panel
      name="Criteria"
      lead={lead(comparison, {}, exact)}
      table={() => table(comparison, exact)}
      printed={comparison.others.length > 1 && (() => table(comparison, exact))}
    >
      {comparison.focus !== comparison.reference && (
        <div class="fw-cards">
          {criterionNames(comparison).map((criterion) => (
            <div key={criterion} class="fw-card fw-criterion" data-criterion={criterion}>
              <div class="fw-row spread">
                <b>{capitalised(title(criterion))}</b>
                <Badge
                  verdict={criterionVerdict(comparison, criterion, comparison.focus, exact)}
                  text={isUnknowable(comparison, criterion) ? NO_VERDICT : undefined}
                />
              </div>
              <p>{meaning(comparison, criterion)}</p>
              {evidence(comparison, criterion, exact).map((line, index) => (
                <small key={index}>{line}</small>
              ))}
              {criterion === "calibration"
                ? (
                  <div class="fw-strip">
                    <div aria-hidden="true">
                      <span
                        class={criterionVerdict(comparison, criterion, comparison.focus, exact)}
                        style={{ flex: 1 }}
                      />
                    </div>
                    <small>The same at every cutoff</small>
                  </div>
                )
                : !comparison.about.decided && !isUnknowable(comparison, criterion) && (
                  <Strip criterion={criterion} />
                )}
            </div>
          ))}
        </div>
      )}
      <p class="fw-small">
        A criterion is within tolerance when the {confidenceLevel(comparison)}{" "}
        interval of its ratio lies inside{" "}
        {toleranceText(comparison)}. That is a statement about one criterion, not a finding that the
        score is fair.
        {!comparison.about.decided && " Each strip gives the verdict at every shared cutoff."}
        {comparison.scale.percentile_axis && ` Cutoffs are ${BY_PERCENTILE}.`}
      </p>
    </Panel>
  );
}

/** Some neighbouring stops. The outer ones lie beyond the scores, and so go unquoted. */
function spanOf(comparison: Comparison, first: number, last: number): string {
  const { stops } = comparison.scale;
  const [from, to] = [first, last].map((stop) => stopText(comparison, stop));
  if (first === last) return from;
  if (first === stops[0]) return last === stops.at(-1) ? "anywhere" : `up to ${to}`;
  return last === stops.at(-1) ? `${from} or more` : `${from} to ${to}`;
}

/** The verdict at each cutoff, as runs of equal verdicts. */
function Strip({ criterion }: { criterion: Criterion }) {
  const comparison = useComparison();
  const runs = useMemo(() => {
    const stops = thin(comparison.scale.stops, 250);
    const found: { verdict: Verdict; first: number; last: number; from: number; to: number }[] = [];
    stops.forEach((stop, index) => {
      const verdict = judge(
        comparison,
        criterion,
        comparison.pool(comparison.focus).counts(stop),
        comparison.pool(comparison.reference).counts(stop),
      );
      const to = place(comparison.scale, (stop + (stops[index + 1] ?? stop)) / 2);
      const run = found.at(-1);
      if (run?.verdict === verdict) Object.assign(run, { last: stop, to });
      else found.push({ verdict, first: stop, last: stop, from: run?.to ?? 0, to });
    });
    return found;
  }, [comparison.scope, comparison.focus, comparison.state.tolerance]);
  const holds = runs.filter(({ verdict }) => verdict === "within")
    .map(({ first, last }) => spanOf(comparison, first, last));
  const text = holds.length
    ? `Within where the cutoff is ${holds.slice(0, 3).join(", ")}${holds.length > 3 ? ", …" : ""}`
    : "Within at no cutoff";
  return (
    <div class="fw-strip">
      <div aria-hidden="true">
        {runs.map(({ verdict, first, last, from, to }) => (
          <span
            key={first}
            class={verdict}
            title={`${spanOf(comparison, first, last)}: ${verdict}`}
            style={{ width: `${to - from}%` }}
          />
        ))}
        <i
          style={{ left: `${place(comparison.scale, comparison.cutoff(comparison.reference))}%` }}
        />
      </div>
      <small>{text}</small>
    </div>
  );
}
