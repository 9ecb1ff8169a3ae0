/** Sets the cutoff from how many people can be taken: "5%" or "200". */

import { FLAGGED } from "@python/core/counts/cells.ts";
import { NOISE } from "@python/core/arrays.ts";
import { IGNORED_FIELDS } from "@python/wire/questions.ts";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Comparison } from "../../core/comparison.ts";
import { addCells } from "../../core/counts/cells.ts";
import { pooledAt, pooledNow } from "../../core/results/alternatives/sweep.ts";
import { useStore } from "../../store/context.ts";
import { messageOf } from "../../store/kernel.ts";
import { count, fineShare } from "../../text/numbers.ts";
import { TextBox } from "./basic.tsx";

const SHARE = /^(\d+(?:[.,]\d+)?) ?%$/;
const PEOPLE = /^(\d+|\d{1,3}(?:,\d{3})+)(?: people)?$/;
const HOW = "Type a share, such as 5%, or a number of people, such as 200.";

/** How many people the text asks for, or NaN. */
function peopleIn(text: string, everyone: number): number {
  const [share, people] = [SHARE, PEOPLE].map((form) => form.exec(text.trim())?.[1]);
  if (share) return +share.replace(",", ".") / 100 * everyone;
  return people ? +people.replaceAll(",", "") : NaN;
}

function lowestStopWithin(comparison: Comparison, people: number): number {
  const { stops } = comparison.scale;
  const fits = (stop: number) => addCells(pooledAt(comparison, stop), FLAGGED) <= people + NOISE;
  return stops.find(fits) ?? stops[stops.length - 1];
}

function whatWasReached(comparison: Comparison, people: number, isExact: boolean): string {
  const cells = pooledNow(comparison);
  const flagged = addCells(cells, FLAGGED);
  const everyone = addCells(cells);
  const found = `This cutoff takes ${count(flagged)} of ${count(everyone)} (${
    fineShare(flagged / everyone)
  }).`;
  if (Math.min(people, everyone) - flagged < 1) return found;
  const cause = isExact
    ? "Equal scores are never split"
    : "This page has counts at some cutoffs only";
  return `${found} ${cause}, and the next one would take more than ${
    count(Math.floor(people + NOISE))
  }.`;
}

/** Changes when the same number of people could need another cutoff. */
const scopeOf = (comparison: Comparison): string => comparison.keyIgnoring(IGNORED_FIELDS.capacity);

/** The control, and what it has to say. */
export function useCapacity() {
  const store = useStore();
  const comparison = store.settled.value;
  const [typed, setTyped] = useState<string | null>(null);
  const [result, setResult] = useState<{ people: number; cutoff: number; scope: string } | string>(
    "",
  );
  // The box takes the button's place, and so its focus.
  const holder = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => holder.current?.querySelector("input")?.focus(), [typed === null]);
  const take = async (text: string) => {
    const now = store.settled.peek();
    const people = peopleIn(text, addCells(pooledNow(now)));
    setTyped(text);
    if (Number.isNaN(people)) return setResult(text.trim() && HOW);
    setResult("");
    try {
      const reply = now.scale.complete ? undefined : await store.kernel?.request("capacity", {
        target: "flagged",
        amount: people,
        state: now.state,
      });
      const cutoff = reply?.rows[0].cutoff ?? lowestStopWithin(now, people);
      store.commit(store.settled.peek().withOneCutoff(cutoff));
      setResult({ people, cutoff, scope: scopeOf(now) });
    } catch (error) {
      setResult(messageOf(error));
    }
  };
  const isStillTrue = typeof result === "string" ||
    (result.scope === scopeOf(comparison) &&
      comparison.groups.every((group) => store.now.value.asked(group) === result.cutoff));
  const control = typed === null
    ? (
      <button type="button" class="fw-link" onClick={() => (setTyped(""), setResult(HOW))}>
        Top…
      </button>
    )
    : (
      <span ref={holder}>
        <TextBox
          label="Top"
          name="Take the top share or number of people"
          value={isStillTrue ? typed : ""}
          onChange={take}
        />
      </span>
    );
  if (typeof result === "string") return [control, result] as const;
  const isInForce = result.scope === scopeOf(comparison) &&
    comparison.groups.every((group) => comparison.cutoff(group) === result.cutoff);
  const isExact = comparison.scale.complete || !!store.kernel;
  return [control, isInForce ? whatWasReached(comparison, result.people, isExact) : ""] as const;
}
