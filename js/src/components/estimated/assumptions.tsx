/** What each of the two estimates takes on trust. A report says it once, under its method. */

import * as wording from "@python/text/estimated/words.ts";
import type { Metric } from "@python/types.ts";
import { useStore, useSurroundings } from "../../store/context.ts";

/** By the people whom a rate is taken among, what more it takes on trust. */
const AMONG_SOME: Record<Metric["given"], string> = {
  "": "",
  positive: wording.OF_ERRORS,
  negative: wording.OF_ERRORS,
  flagged: wording.OF_PREDICTIVE_VALUES,
  clear: wording.OF_PREDICTIVE_VALUES,
};

/** A brief one, for the Overview, leaves the limits of the span to the fuller views. */
export function Assumptions({ rate, isBrief }: { rate?: Metric; isBrief?: boolean }) {
  const { isEstimated } = useStore().settled.value;
  if (useSurroundings().staticUse === "section" || !isEstimated) return null;
  return (
    <div class="fw-assumptions fw-small">
      <p>
        <b>{wording.WEIGHTING}</b> {wording.IF_WEIGHTING}
      </p>
      <p>
        <b>{wording.REGRESSION}</b> {wording.IF_REGRESSION}
      </p>
      {!isBrief && <p class="limits">{wording.CAN_MISS} {rate && AMONG_SOME[rate.given]}</p>}
    </div>
  );
}
