import { CELLS } from "@python/core/formula.ts";
import * as wording from "@python/widgets/people.ts";
import { useFirst } from "../components/controls/basic.tsx";
import { Name, Size } from "../components/display/marks.tsx";
import { Panel } from "../components/frame/panel.tsx";
import { range } from "../core/arrays.ts";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import { addCells, type Cells } from "../core/counts/cells.ts";
import { metricAmong } from "../core/results/gaps/direction.ts";
import { whyUndefined } from "../core/results/gaps/disparities.ts";
import { useComparison, useStyles } from "../store/context.ts";
import { count } from "../text/numbers.ts";
import { metricDigits } from "../text/rounding.ts";
import { capitalised, fill, joined, members, metricLead, ofPair, say } from "../text/sentences.ts";

const COLUMNS = 14;
const ACROSS = 14;
const DOWN = 19;
const ZONE = 210;
const FIGURE = "M0-8a2.7 2.7 0 1 0 .01 0zM-4.2 7.5v-5.3a4.2 4 0 0 1 8.4 0v5.3z";

/** A group as a hundred people. Outcomes are rounded first, so a drag never changes them. */
function hundred(comparison: Comparison, group: Group): Cells {
  if (!comparison.pool(group).people) return { tp: 0, fp: 0, fn: 0, tn: 0 };
  const positives = Math.round(100 * comparison.rate("prevalence", group));
  const tp = Math.round(positives * comparison.rate("tpr", group)) || 0;
  const fp = Math.round((100 - positives) * comparison.rate("fpr", group)) || 0;
  return { tp, fp, fn: positives - tp, tn: 100 - positives - fp };
}

/** The rate of the mistake that is counted. */
const mistakeOf = (comparison: Comparison) =>
  metricAmong(comparison, Object.keys(wording.LEADS)) as keyof typeof wording.LEADS;

function fractionOf(comparison: Comparison, name: string, cells: Cells): number[] {
  const { numerator, denominator } = comparison.study.metric(name);
  return [addCells(cells, numerator), addCells(cells, denominator)];
}

/** A rate as figures of the drawing, unless too few are drawn to show it. */
function asDrawn(comparison: Comparison, name: string, group: Group): number[] | undefined {
  const rate = comparison.rate(name, group);
  const [some, among] = fractionOf(comparison, name, hundred(comparison, group));
  const isFaithful = Math.abs(some / among - rate) <= wording.FAITHFUL && (some > 0 || rate === 0);
  return isFaithful ? [some, among] : undefined;
}

export function lead(comparison: Comparison): string {
  const mistake = mistakeOf(comparison);
  const digits = metricDigits(comparison, mistake);
  const drawn = comparison.pair.flatMap((group) => {
    const fraction = asDrawn(comparison, mistake, group);
    const rate = digits.value(comparison.rate(mistake, group));
    return fraction ? [{ some: fraction[0], among: fraction[1], rate }] : [];
  });
  if (drawn.length < comparison.pair.length) return metricLead(comparison, mistake);
  const [own, base] = drawn;
  const named = members(comparison, comparison.focus);
  const who = comparison.about.phrases.people ? named : fill(wording.UNNAMED, { members: named });
  const both = joined(
    say(comparison, wording.LEADS[mistake], { who, ...own }),
    base && say(comparison, wording.AGAINST, base),
  );
  return ofPair(comparison, both, comparison.study.metric(mistake).rests_on);
}

export function People() {
  const comparison = useComparison();
  const [groups, more] = useFirst(comparison.ranked, 2, "all_crowds");
  const { phrases } = comparison.about;
  return (
    <Panel
      name="People"
      lead={lead(comparison)}
      table={() => ({
        columns: [
          ["Of 100 in"],
          ...CELLS.map((cell): [string, typeof count] => [cell.toUpperCase(), count]),
        ],
        rows: comparison.groups.map((
          group,
        ) => [
          group.label,
          ...CELLS.map((cell) =>
            comparison.unlessWithheld(group, hundred(comparison, group)[cell])
          ),
        ]),
      })}
    >
      <div class="fw-cards">{groups.map((group) => <Crowd key={group.id} group={group} />)}</div>
      {more}
      <p class="fw-small">
        Solid figures {phrases.were_positive}; hollow ones{" "}
        {phrases.were_negative}. Mistakes stand in the dashed boxes. Figures are rounded;
        percentages are not.
      </p>
    </Panel>
  );
}

function Crowd({ group }: { group: Group }) {
  const comparison = useComparison();
  const { phrases } = comparison.about;
  const { color } = useStyles()(group.rank);
  const { tp, fp, fn, tn } = hundred(comparison, group);
  const height = (people: number) => Math.max(Math.ceil(people / COLUMNS), 1) * DOWN + 26;
  const [chosen, spared] = comparison.state.favorable
    ? ["selected", "passed over"]
    : ["flagged", "cleared"];
  const bands = [
    {
      total: tp + fn,
      flagged: tp,
      top: 20,
      solid: true,
      texts: [`${fn} missed`, `${tp} rightly ${chosen}`],
    },
    {
      total: fp + tn,
      flagged: fp,
      top: 24 + height(tp + fn),
      solid: false,
      texts: [`${tn} rightly ${spared}`, `${fp} wrongly ${chosen}`],
    },
  ];
  return (
    <div class="fw-card fw-crowd">
      <div class="title">
        <Name of={group} />
        <Size of={group} within={comparison} />
      </div>
      <svg
        viewBox={`0 0 ${2 * ZONE + 6} ${bands[1].top + height(fp + tn) + 2}`}
        role="img"
        aria-label={bands.flatMap(({ texts }) => texts).join(", ")}
      >
        {[phrases.clear, phrases.flagged].map((text, side) => (
          <text key={side} x={side * (ZONE + 4) + 7} y="13" font-weight="600">
            {capitalised(text)}
          </text>
        ))}
        {bands.map(({ total, flagged, top, solid, texts }) => (
          <g key={top > 20} transform={`translate(1 ${top})`}>
            {texts.map((text, side) => (
              <g key={side} transform={`translate(${side * (ZONE + 4)})`}>
                <rect
                  width={ZONE}
                  height={height(total)}
                  rx="5"
                  class={solid === !side ? "mistake" : undefined}
                />
                <text x="6" y="15">{text}</text>
              </g>
            ))}
            {range(total).map((person) => {
              const isFlagged = person >= total - flagged;
              const seat = isFlagged ? total - 1 - person : person;
              const x = (isFlagged ? ZONE + 4 : 0) + 13 + ACROSS * (seat % COLUMNS);
              const y = 32 + DOWN * Math.floor(seat / COLUMNS);
              return (
                <path
                  key={person}
                  d={FIGURE}
                  stroke={color}
                  fill={solid ? color : "none"}
                  style={{ transform: `translate(${x}px, ${y}px)` }}
                />
              );
            })}
          </g>
        ))}
      </svg>
      <Fraction
        group={group}
        name={mistakeOf(comparison)}
        place={mistakeOf(comparison) === "fnr" ? "the top row" : "the bottom row"}
      />
      <Fraction group={group} name="ppv" place="the right column" />
    </div>
  );
}

/** A rate as figures of the drawing, or as real people where too few are drawn to show it. */
function Fraction({ group, name, place }: { group: Group; name: string; place: string }) {
  const comparison = useComparison();
  const metric = comparison.study.metric(name);
  const rate = comparison.rate(name, group);
  const { phrases } = comparison.about;
  const drawn = asDrawn(comparison, name, group);
  const [some, all] = (drawn ?? fractionOf(comparison, name, comparison.counts(group).weight)).map(
    count,
  );
  const among = metric.given === "flagged"
    ? phrases.acted
    : `who ${phrases[`were_${metric.given || "negative"}`]}`;
  const said = `${some} of the ${all} ${among} ${phrases[`were_${metric.event || "flagged"}`]}`;
  return (
    <p>
      <b>{metric.short_title} {metricDigits(comparison, name).value(rate)}</b>
      {Number.isNaN(rate)
        ? `: ${whyUndefined(comparison, name, group)}.`
        : drawn
        ? `, ${place}: ${said}.`
        : `: too few to draw. In the whole group, ${said}.`}
    </p>
  );
}
