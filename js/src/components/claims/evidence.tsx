/** A claim that opens, in place, on the figures that it rests on. */

import { VERDICTS } from "@python/text/sentences.ts";
import type { ComponentChildren } from "preact";
import type { Comparison } from "../../core/comparison.ts";
import type { Claim } from "../../core/results/findings/claim.ts";
import { isOnRates } from "../../core/results/findings/order.ts";
import { evidenceOf, type Written, type WrittenSide } from "../../text/evidence.ts";
import { toleranceRange } from "../../text/numbers.ts";
import { confidenceLevel, countHeading, joined } from "../../text/sentences.ts";
import { Live, Press } from "../controls/basic.tsx";
import { Badge } from "../display/marks.tsx";
import { SideName } from "./two_rates.tsx";

interface Props {
  comparison: Comparison;
  claim: Claim;
  isOpen: boolean;
  onToggle?(): void;
  /** What is always in sight. */
  children: ComponentChildren;
  /** The claim's size and certainty, in words. */
  detail?: string;
  /** The way to a fuller view. */
  link?: ComponentChildren;
}

export function WithEvidence({ isOpen, onToggle, children, ...rest }: Props) {
  return (
    <div class={`fw-claim ${(rest.claim.written ?? rest.claim).verdict}`}>
      <Press aria-expanded={isOpen} onClick={onToggle}>{children}</Press>
      {isOpen && <Evidence {...rest} />}
    </div>
  );
}

export function aboutIntervals(comparison: Comparison, claims: Claim[]): string {
  const range = toleranceRange(comparison.state.tolerance);
  return joined(
    `The ${confidenceLevel(comparison)} intervals allow for the whole search.`,
    claims.some(isOnRates) && `A ratio of ${range} is within tolerance.`,
  );
}

export function VerdictOn({ claim }: { claim: Claim }) {
  const { verdict } = claim.written ?? claim;
  if (verdict === "real") return <span class="fw-badge">real gap</span>;
  return <Badge verdict={verdict} text={VERDICTS[verdict]} />;
}

function Evidence(props: Pick<Props, "comparison" | "claim" | "detail" | "link">) {
  const { comparison, claim, detail, link } = props;
  const { measure, own, other, gap, ratio } = evidenceOf(comparison, claim);
  return (
    <div class="fw-evidence">
      <div class="said">
        {detail && <p>{detail}</p>}
        <p class="fw-row">
          <VerdictOn claim={claim} />
          <Live>{link}</Live>
        </p>
        <Live>
          <small>{aboutIntervals(comparison, [claim])}</small>
        </Live>
      </div>
      <table aria-label="Evidence">
        <thead>
          <tr>
            <td />
            <th scope="col">{countHeading(comparison)}</th>
            <th scope="col">{measure}</th>
          </tr>
        </thead>
        <tbody>
          <SideRow {...own} />
          <SideRow {...other} />
          <ContrastRow {...gap} />
          <ContrastRow {...ratio} />
        </tbody>
      </table>
    </div>
  );
}

const SideRow = (side: WrittenSide) => (
  <tr>
    <th scope="row">
      <SideName {...side} />
    </th>
    <td>{side.counted}</td>
    <Figure {...side} />
  </tr>
);

const ContrastRow = (contrast: Written) => (
  <tr>
    <th scope="row" colSpan={2}>{contrast.name}</th>
    <Figure {...contrast} />
  </tr>
);

const Figure = ({ value, interval }: Written) => (
  <td>
    <b>{value}</b> {interval && <small>({interval})</small>}
  </td>
);
