/** A claim as Python sent it. What is not finite came as text, which `Number` reads. */

import type { SentClaim, SentQuantity, SentSide } from "@python/types.ts";
import type { Claim, ClaimKind, Side } from "../core/results/findings/claim.ts";
import type { Estimate } from "../core/stats/intervals.ts";

export const decodeClaim = (sent: SentClaim): Claim => ({
  kind: sent.kind as ClaimKind,
  metric: sent.metric,
  isSpared: sent.is_spared,
  who: sent.who,
  against: sent.against ?? undefined,
  own: side(sent.own),
  other: side(sent.other),
  gap: estimate(sent.gap),
  ratio: estimate(sent.ratio),
  verdict: sent.verdict,
  verdictAlone: sent.verdict_alone,
  sureGap: Number(sent.sure_gap),
  lacksDirection: sent.has_direction === false,
  written: sent.written,
});

const estimate = ({ value, low, high }: SentQuantity): Estimate => (
  { value: Number(value), low: Number(low), high: Number(high) }
);

const side = (sent: SentSide): Side => ({
  ...estimate(sent),
  count: Number(sent.count),
  outOf: Number(sent.out_of),
  people: Number(sent.people),
  outcomeRate: Number(sent.outcome_rate),
});
