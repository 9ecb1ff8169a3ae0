/** A claim's two figures as bars or dots, each with its name. */

import { NEUTRAL_RANK } from "@python/charts/palette.ts";
import { clamp } from "../../core/arrays.ts";
import type { Comparison } from "../../core/comparison.ts";
import type { Claim } from "../../core/results/findings/claim.ts";
import { type Conditions, conditionsOf, keyOf } from "../../core/results/findings/conditions.ts";
import { isOnRates } from "../../core/results/findings/order.ts";
import { policyRange } from "../../core/results/gaps/impact.ts";
import { useStyles } from "../../store/context.ts";
import { evidenceOf, type WrittenSide } from "../../text/evidence.ts";
import { IntervalBar } from "../display/marks.tsx";

/** The colour of the compared group that some people belong to. With no one such group, none. */
export function useColorOf(comparison: Comparison) {
  const styleOf = useStyles();
  return (people: Conditions): string | undefined => {
    const levels = new Set(people.map((condition) => keyOf([condition])));
    const holder = comparison.groups.find((group) =>
      conditionsOf(comparison, group).every((condition) => levels.has(keyOf([condition])))
    );
    return holder && styleOf(holder.rank).color;
  };
}

export const SideName = ({ name, isSmall }: Pick<WrittenSide, "name" | "isSmall">) => (
  <span class="name">
    {name} {isSmall && <em>small</em>}
  </span>
);

export function TwoRates({ comparison, claim }: { comparison: Comparison; claim: Claim }) {
  const colorOf = useColorOf(comparison);
  const grey = useStyles()(NEUTRAL_RANK).color;
  const { own, other } = evidenceOf(comparison, claim);
  const otherGroup = claim.metric === "calibration" ? undefined : claim.against;
  // Bars start at nothing and the longer fills the room, so that twice the rate looks like twice.
  const start = claim.metric === "delta" ? policyRange(comparison)[0] : 0;
  const end = Math.max(claim.own.value, claim.other.value);
  const bar = (value: number) => (
    <i style={{ width: `${100 * clamp((value - start) / (end - start), 0, 1)}%` }} />
  );
  // An amount such as a rate of interest has no natural start, so Python places dots for it.
  const dot = ([value, low, high]: number[]) => <IntervalBar estimate={{ value, low, high }} />;
  const row = (side: WrittenSide, which: "own" | "other", color: string) => (
    <>
      <SideName {...side} />
      <span class="room" style={{ "--group": color }}>
        {claim.written && !isOnRates(claim) && !claim.kind.endsWith("change")
          ? dot(claim.written[which].places)
          : bar(claim[which].value)}
      </span>
      <b>{side.value}</b>
    </>
  );
  return (
    // The sentence beside it says the same.
    <span class="fw-two-rates" aria-hidden="true">
      {row(own, "own", colorOf(claim.who) ?? "var(--ink)")}
      {row(other, "other", colorOf(otherGroup ?? []) ?? grey)}
    </span>
  );
}
