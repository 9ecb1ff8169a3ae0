import { useMemo } from "preact/hooks";
import { place } from "../components/histogram.tsx";
import { Badge, toleranceText } from "../components/marks.tsx";
import { Panel } from "../components/panel.tsx";
import type { Comparison } from "../core/comparison.ts";
import { calibration, criterionNames, criterionVerdict, judge } from "../core/results/criteria.ts";
import { gaps } from "../core/results/disparities.ts";
import { capitalised, decimal, listed, percent, shortName, withInterval } from "../text/numbers.ts";
import type { Verdict } from "../core/stats/intervals.ts";
import { thin } from "../core/arrays.ts";
import { level } from "../text/sentences.ts";
import type { Table } from "../text/table.ts";
import { useNow } from "../store/context.ts";

const title = (criterion: string) => criterion.replaceAll("_", " ");

function meaning({ about: { phrases: p } }: Comparison, criterion: string): string {
  return {
    calibration: `Asks whether, at any one score, the same share of each group ${p.were_positive}.`,
    predictive_parity:
      `Asks whether, of ${p.those_flagged}, the same share of each group ${p.were_positive}.`,
    error_rate_balance:
      "Asks whether each kind of mistake is as likely in one group as in the other.",
    statistical_parity: `Asks whether the same share of each group ${p.were_flagged}.`,
  }[criterion] ?? "";
}

function evidence(c: Comparison, criterion: string): string[] {
  if (criterion === "calibration") {
    return [`Pooled over scores: ratio ${withInterval(calibration(c, c.focus).ratio, decimal)}`];
  }
  return c.about.criteria[criterion].map((name) => {
    const [{ value, ratio, reason }] = gaps(c, name, [c.focus]);
    const rates = `${percent(value.value)} against ${percent(c.rate(name, c.reference))}`;
    return `${shortName(name)} ${rates}: ${reason || `ratio ${withInterval(ratio, decimal)}`}`;
  });
}

function lead(c: Comparison): string {
  if (c.focus === c.reference) return "Criteria compare two groups, and only one is chosen.";
  const verdicts = Map.groupBy(criterionNames(c), (name) => criterionVerdict(c, name, c.focus));
  const parts = (["within", "outside", "inconclusive"] as const).flatMap((verdict) => {
    const names = verdicts.get(verdict)?.map(title);
    const said = verdict === "inconclusive" ? verdict : `${verdict} tolerance`;
    return names ? [`${listed(names)} ${names.length > 1 ? "are" : "is"} ${said}`] : [];
  });
  return `For ${c.focus.label} against ${c.reference.label}, ${parts.join("; ")}.`;
}

function table(c: Comparison): Table {
  const names = criterionNames(c);
  return {
    columns: [["Group"], ...names.map((name): [string] => [capitalised(title(name))])],
    rows: c.others.map((
      group,
    ) => [group.label, ...names.map((name) => criterionVerdict(c, name, group))]),
  };
}

export function Criteria() {
  const c = useNow();
  return (
    <Panel
      name="Criteria"
      lead={lead(c)}
      longestLead={`For ${c.focus.label} against ${c.reference.label}, ${
        criterionNames(c).join(" is within tolerance; ")
      }.`}
      table={() => table(c)}
    >
      {c.focus !== c.reference && (
        <div class="fw-cards">
          {criterionNames(c).map((criterion) => (
            <div key={criterion} class="fw-card fw-criterion" data-criterion={criterion}>
              <div class="fw-row spread">
                <b>{capitalised(title(criterion))}</b>
                <Badge verdict={criterionVerdict(c, criterion, c.focus)} />
              </div>
              <p>{meaning(c, criterion)}</p>
              {evidence(c, criterion).map((line, index) => <small key={index}>{line}</small>)}
              {criterion === "calibration"
                ? (
                  <div class="fw-strip">
                    <div aria-hidden="true">
                      <span class={criterionVerdict(c, criterion, c.focus)} style={{ flex: 1 }} />
                    </div>
                    <small>The same at every cutoff</small>
                  </div>
                )
                : !c.about.decided && <Strip criterion={criterion} />}
            </div>
          ))}
        </div>
      )}
      <p class="fw-small">
        A criterion is within tolerance when the {level(c)} interval of its ratio lies inside{" "}
        {toleranceText(c)}. That is a statement about one criterion, not a finding that the score is
        fair.
        {!c.about.decided && " Each strip gives the verdict at every shared cutoff."}
      </p>
    </Panel>
  );
}

/** The verdict at each cutoff, as runs of equal verdicts. */
function Strip({ criterion }: { criterion: string }) {
  const c = useNow();
  const runs = useMemo(() => {
    const stops = thin(c.scale.stops, 250);
    const found: { verdict: Verdict; first: number; last: number; from: number; to: number }[] = [];
    stops.forEach((stop, index) => {
      const verdict = judge(
        c,
        criterion,
        c.pool(c.focus).counts(stop),
        c.pool(c.reference).counts(stop),
      );
      const to = place(c.scale, (stop + (stops[index + 1] ?? stop)) / 2);
      const run = found.at(-1);
      if (run?.verdict === verdict) Object.assign(run, { last: stop, to });
      else found.push({ verdict, first: stop, last: stop, from: run?.to ?? 0, to });
    });
    return found;
  }, [c.scope, c.focus, c.state.tolerance]);
  const holds = runs.filter(({ verdict }) => verdict === "within")
    .map(({ first, last }) => first === last ? `${first}` : `${first} to ${last}`);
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
            title={`${first} to ${last}: ${verdict}`}
            style={{ width: `${to - from}%` }}
          />
        ))}
        <i style={{ left: `${place(c.scale, c.cutoff(c.reference))}%` }} />
      </div>
      <small>{text}</small>
    </div>
  );
}
