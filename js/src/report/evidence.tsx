/** Each finding with the figures that it rests on, and then what was not found. */

import type { ReportEvidence } from "@python/types.ts";
import { WithEvidence } from "../components/claims/evidence.tsx";
import { TwoRates } from "../components/claims/two_rates.tsx";
import type { Comparison } from "../core/comparison.ts";
import { Context, useSurroundings } from "../store/context.ts";
import { decodeClaim } from "../wire/claims.ts";
import { Items } from "./brief.tsx";

export function Evidence(props: { comparison: Comparison; evidence: ReportEvidence }) {
  const { comparison, evidence: { findings, rest, remarks } } = props;
  const surroundings = useSurroundings();
  return (
    <Context.Provider value={{ ...surroundings, staticUse: "section" }}>
      {findings.map(({ heading, headline, detail, claim: sent }) => {
        const claim = decodeClaim(sent);
        return (
          <section key={heading} class="finding">
            <h3>{heading}</h3>
            <WithEvidence comparison={comparison} claim={claim} detail={detail} isOpen>
              <TwoRates comparison={comparison} claim={claim} />
              <span class="headline">{headline}</span>
            </WithEvidence>
          </section>
        );
      })}
      {rest && <p class="fw-small">{rest}</p>}
      {findings.length > 0 && remarks.length > 0 && (
        <h3>The other comparisons, which do not undo these findings</h3>
      )}
      <Items items={remarks} />
    </Context.Provider>
  );
}
