/** Python works out every stage for every group. This picks the one in force, and draws them. */

import { FEWEST_BANDS } from "@python/core/results/stages/funnel.ts";
import type { FunnelRatio } from "@python/types.ts";
import { OTHER_MODEL } from "@python/widgets/funnel.ts";
import { Row } from "../components/controls/basic.tsx";
import { useLines } from "../components/controls/lines.tsx";
import { MarkedName, toleranceText } from "../components/display/marks.tsx";
import { AnswerStatus } from "../components/frame/notices.tsx";
import { Panel } from "../components/frame/panel.tsx";
import type { Comparison } from "../core/comparison.ts";
import type { Group } from "../core/counts/study.ts";
import { isBenefit } from "../core/results/gaps/direction.ts";
import type { Answer, Answers } from "../store/answers.ts";
import { useComparison, useStore, useStyles } from "../store/context.ts";
import { leadOf, receivedTable } from "../store/drawn.ts";

type Drawn = NonNullable<Answer<"funnel">["rows"]>[0];
type Stage = Drawn["stages"][0];

const OF_STAGES = { step: "Stage", share: "Passed so far", own: "Ratio at this stage" };
const OF_TIERS = { step: "Tier", share: "In it or above", own: "Ratio at this step" };

const hasStages = ({ bandNames }: Comparison): boolean => bandNames.size >= FEWEST_BANDS;

const asked = (comparison: Comparison, answers: Answers) =>
  hasStages(comparison)
    ? answers.ask(comparison, "funnel", {
      tolerance: comparison.state.tolerance,
      favorable: isBenefit(comparison),
    })
    : undefined;

const isInForce = (comparison: Comparison, stage: Stage): boolean =>
  comparison.groups.every((group) => comparison.asked(group) === stage.cutoff);

const lineOf = ({ groups }: Comparison, stage: Stage, group: Group) =>
  stage.groups[groups.findIndex(({ id }) => id === group.id)];

/** Of the focus, at the stage in force or else at the last. */
function inFocus(comparison: Comparison, { stages }: Drawn) {
  const stage = stages.find((each) => isInForce(comparison, each)) ?? stages[stages.length - 1];
  return lineOf(comparison, stage, comparison.focus);
}

export function lead(comparison: Comparison, _options: unknown, _exact: unknown, answers: Answers) {
  if (!hasStages(comparison)) return OTHER_MODEL;
  const drawn = asked(comparison, answers)?.rows?.[0];
  return leadOf(drawn && inFocus(comparison, drawn));
}

/** An answer has a line for each group that was compared, so an earlier one cannot stand in. */
export function useFunnel() {
  const store = useStore();
  const answer = asked(store.settled.value, store.answers);
  return { answer, drawn: answer?.rows?.[0] };
}

/** The detail is of the whole, and waits for the release so that nothing under it moves. */
export function useWords(drawn: Drawn | undefined) {
  const [now, settled] = [useComparison(), useStore().settled.value];
  if (!drawn) return { headline: "", detail: "" };
  return { headline: inFocus(now, drawn).headline, detail: inFocus(settled, drawn).detail };
}

function Ratio({ value, interval, is_beyond }: FunnelRatio) {
  return (
    <td class="ratio">
      <b>{value}</b>{" "}
      {is_beyond && <span class="beyond" role="img" aria-label="beyond the tolerance">✕</span>}{" "}
      <small>{interval}</small>
    </td>
  );
}

export function Narrowing({ drawn, groups }: { drawn: Drawn; groups: Group[] }) {
  const comparison = useComparison();
  const styleOf = useStyles();
  const headings = comparison.about.stages.length ? OF_STAGES : OF_TIERS;
  const lines = (stage: Stage) => groups.map((group) => lineOf(comparison, stage, group));
  const row = (stage: Stage, group: Group, place: number) => {
    const { entered, passed, share, own, overall } = lineOf(comparison, stage, group);
    return (
      <tr key={group.id}>
        {place === 0 && <th scope="rowgroup" rowSpan={groups.length}>{stage.name}</th>}
        <th scope="row">
          <MarkedName of={group} />
        </th>
        <td class="share">{share}</td>
        <td class="bar" style={{ "--group": styleOf(group.rank).color }}>
          <div>
            <i style={{ width: `${100 * passed}%` }} />
            <i class="stopped" style={{ width: `${100 * (entered - passed)}%` }} />
          </div>
        </td>
        <Ratio {...own} />
        <Ratio {...overall} />
      </tr>
    );
  };
  const hasBeyond = drawn.stages.flatMap(lines)
    .some(({ own, overall }) => own.is_beyond || overall.is_beyond);
  return (
    <div class="fw-card fw-funnel">
      <table aria-label="Each group narrowing">
        <thead>
          <tr>
            <th scope="col">{headings.step}</th>
            <th scope="col">
              <span class="fw-unseen">Group</span>
            </th>
            <th scope="col" colSpan={2}>{headings.share}</th>
            <th scope="col">{headings.own}</th>
            <th scope="col">Running ratio</th>
          </tr>
        </thead>
        {drawn.stages.map((stage) => (
          <tbody key={stage.name} aria-current={isInForce(comparison, stage) ? "step" : undefined}>
            {groups.map((group, place) =>
              row(stage, group, place)
            )}
          </tbody>
        ))}
      </table>
      {hasBeyond && (
        <small>
          <span class="beyond">✕</span> Beyond the tolerated {toleranceText(comparison)}
        </small>
      )}
    </div>
  );
}

export function Funnel() {
  const comparison = useComparison();
  const { answer, drawn } = useFunnel();
  const [groups, choiceOfGroups] = useLines();
  const words = useWords(drawn);
  const headline = hasStages(comparison) ? words.headline : OTHER_MODEL;
  return (
    <div aria-busy={hasStages(comparison) && !answer}>
      <Panel name="Funnel" lead={headline} table={() => receivedTable(drawn?.table)}>
        {drawn && (
          <>
            <p class="fw-detail">{words.detail}</p>
            {choiceOfGroups && <Row>{choiceOfGroups}</Row>}
            <Narrowing drawn={drawn} groups={groups} />
            <p class="fw-small">{drawn.key}</p>
          </>
        )}
        {hasStages(comparison) && <AnswerStatus answer={answer} />}
      </Panel>
    </div>
  );
}
