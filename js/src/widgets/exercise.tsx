import { LEAST_SHARE } from "@python/core/results/alternatives/trade_off.ts";
import type { ViewOptions } from "@python/types.ts";
import { useEffect, useRef, useState } from "preact/hooks";
import { Row, Segmented } from "../components/controls/basic.tsx";
import { Badge } from "../components/display/marks.tsx";
import { Notice } from "../components/frame/notices.tsx";
import type { Comparison } from "../core/comparison.ts";
import { knownCells } from "../core/counts/cells.ts";
import { type Group, idOf } from "../core/counts/study.ts";
import { asCounted } from "../core/metrics.ts";
import { newNote } from "../notes/entries.ts";
import { useComparison, useLastingState, useOptions, useStore } from "../store/context.ts";
import { messageOf } from "../store/kernel.ts";
import type { Store } from "../store/store.ts";
import { percent, points, pointsAgainst } from "../text/numbers.ts";
import { listed } from "../text/sentences.ts";
import { CutoffSlider } from "./cutoff_slider.tsx";

/** A goal is judged on those with a known outcome, as Python marks it. */
const rateOf = (comparison: Comparison, name: string, group: Group) =>
  asCounted(comparison.study.metric(name), knownCells(comparison.counts(group).weight));
const gapOf = (comparison: Comparison, name: string) =>
  Math.abs(
    rateOf(comparison, name, comparison.focus) - rateOf(comparison, name, comparison.reference),
  );
const inSentence = ({ study }: Comparison, name: string): string =>
  study.metric(name).name_in_sentence;
const PREDICTIONS = [["shrink", "It will shrink"], ["stay", "It will stay about the same"], [
  "grow",
  "It will grow",
]] as const;
const OUTCOMES = { shrink: "shrank", stay: "stayed about the same", grow: "grew" };

type Goal = NonNullable<ViewOptions["Exercise"]["_goal"]>;

const decidesSomething = (comparison: Comparison): boolean =>
  comparison.pair.every((group) =>
    Math.abs(rateOf(comparison, "selection_rate", group) - 0.5) <= 0.5 - LEAST_SHARE + 1e-12
  );

export function meetsGoal(now: Comparison, goal: Goal): boolean {
  const comparison = now.at(goal.scope);
  return decidesSomething(comparison) &&
    goal.metrics.every((name) => gapOf(comparison, name) < goal.gap);
}

function whereKept({ notes, kernel, readerNotes }: Store): string {
  const { file } = notes.peek();
  if (file) return `Kept in ${file}.`;
  if (kernel) {
    return 'Kept only until this cell runs again. To keep it longer, give the audit notes="answers.json".';
  }
  return readerNotes?.hasNoStorage.peek()
    ? "Kept only until this page closes. Download your notes."
    : "Kept in this browser.";
}

export function Exercise() {
  const store = useStore();
  const now = useComparison();
  const [{ _goal: goal, prediction, answer, _has_moved }, setOption] = useOptions("Exercise");
  const [hints, setHints] = useLastingState("hints", 0);
  const [status, setStatus] = useState("");
  const lastKept = useRef("");
  const cutoffs = JSON.stringify([now.state.cutoffs, now.state.group_cutoffs]);
  const seen = useRef(cutoffs);
  useEffect(() => {
    if (prediction && !_has_moved && cutoffs !== seen.current) setOption("_has_moved", true);
    seen.current = cutoffs;
  }, [cutoffs]);
  if (!goal) return null;
  const { group_by = [], model } = goal.scope;
  if (idOf(now.state.group_by) !== idOf(group_by) || now.state.model !== model) {
    return (
      <Notice>
        This exercise is about {model} by {listed(group_by)}. Set the audit back to that.
      </Notice>
    );
  }

  const comparison = now.at(goal.scope);
  const watch = inSentence(comparison, goal.watch);
  const start = goal.watch_start ?? NaN;
  const watched = gapOf(comparison, goal.watch);
  const decides = decidesSomething(comparison);
  const isMet = meetsGoal(now, goal);
  const happened = Math.abs(watched - start) < 0.01 ? "stay" : watched > start ? "grow" : "shrink";
  const result = `The ${watch} gap ${OUTCOMES[happened]}: from ${points(start)} to ${
    points(watched)
  } points.`;
  const keep = async () => {
    const text = `${goal.prompt}\nPrediction: the ${watch} gap will ${prediction}.\n` +
      `Goal ${isMet ? "met" : "not met"}. ${result}\nAnswer: ${answer}`;
    if (lastKept.current === text + cutoffs) return;
    lastKept.current = text + cutoffs;
    try {
      setOption("answer", answer);
      await store.changeNotes({
        op: "add",
        note: newNote(now, text, store.draft.peek().author, null, {
          exercise: { prompt: goal.prompt, prediction, answer },
        }),
      });
      setStatus(whereKept(store));
    } catch (error) {
      lastKept.current = "";
      setStatus(`Not kept: ${messageOf(error)}`);
    }
  };
  const line = (name: string, isGoal: boolean) => (
    <li key={name} data-rate={name}>
      <span>
        {comparison.study.metric(name).short_title} gap{" "}
        <b>{pointsAgainst(goal.gap)(gapOf(comparison, name))}</b>{" "}
        points ({comparison.pair.map((group) => percent(rateOf(comparison, name, group))).join(
          " against ",
        )})
      </span>
      {isGoal
        ? (
          <Badge
            verdict={gapOf(comparison, name) < goal.gap ? "within" : "outside"}
            text={`goal: under ${+(100 * goal.gap).toFixed(2)}`}
          />
        )
        : <small>was {points(start)}</small>}
    </li>
  );

  return (
    <div class="fw-exercise" data-view="Exercise">
      <p class="fw-lead">{goal.prompt}</p>
      <p>
        <b>1. Predict.</b> The {watch} gap between {comparison.focus.label} and{" "}
        {comparison.reference.label} starts at {points(start)} points. What will it do once the{" "}
        {listed(goal.metrics.map((name) => inSentence(comparison, name)))}{" "}
        {goal.metrics.length > 1 ? "gaps are" : "gap is"} under {+(100 * goal.gap).toFixed(2)}{" "}
        {goal.gap === 0.01 ? "point" : "points"}?
      </p>
      <fieldset disabled={prediction !== "" && _has_moved}>
        <Segmented<typeof prediction>
          label="Prediction"
          value={prediction}
          choices={PREDICTIONS}
          onChange={(chosen) => setOption("prediction", chosen)}
        />
      </fieldset>
      {prediction && (
        <>
          <p>
            <b>2. Try it.</b>
          </p>
          <CutoffSlider only={comparison.pair} />
          <ul class="fw-card fw-checks">
            {goal.metrics.map((name) => line(name, true))}
            {!goal.metrics.includes(goal.watch) && line(goal.watch, false)}
          </ul>
          <p class="fw-feedback" role="status" aria-busy={store.isDragging}>
            {isMet
              ? `Goal met. ${result} ${
                happened === prediction
                  ? "That is what you predicted."
                  : "You predicted otherwise: why?"
              }`
              : decides
              ? "Not there yet."
              : `Flagging under ${100 * LEAST_SHARE}% of a group, or sparing under ${
                100 * LEAST_SHARE
              }%, decides nothing and does not count.`}
          </p>
          {goal.hints.slice(0, hints).map((hint) => <Notice key={hint}>{hint}</Notice>)}
          {hints < goal.hints.length && (
            <button
              type="button"
              class="fw-link"
              onClick={() => setHints(hints + 1)}
            >
              Show a hint
            </button>
          )}
          <p>
            <b>3. Explain.</b>
          </p>
          <textarea
            aria-label="Your answer"
            value={answer}
            onInput={(event) => {
              setStatus("");
              setOption("answer", event.currentTarget.value, false);
            }}
            onChange={(event) => setOption("answer", event.currentTarget.value)}
          />
          {(store.kernel || store.readerNotes) && (
            <Row>
              <button type="button" class="primary" disabled={!answer.trim()} onClick={keep}>
                Keep my answer
              </button>
              <small role="status">{status}</small>
            </Row>
          )}
        </>
      )}
    </div>
  );
}
