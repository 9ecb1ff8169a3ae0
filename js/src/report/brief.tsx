/** The first page. Python wrote every word of it. */

import type { ReportBrief } from "@python/types.ts";
import { TwoRates } from "../components/claims/two_rates.tsx";
import type { Comparison } from "../core/comparison.ts";
import { decodeClaim } from "../wire/claims.ts";
import { Entries } from "./entries.tsx";

export function Brief({ comparison, brief }: { comparison: Comparison; brief: ReportBrief }) {
  return (
    <div class="fw-brief">
      <h2>What was audited</h2>
      <Entries entries={brief.audited} />
      <h2>Conclusion</h2>
      <p class="verdict">{brief.verdict}</p>
      {brief.claim && (
        <figure>
          <figcaption>{brief.headline}</figcaption>
          <TwoRates comparison={comparison} claim={decodeClaim(brief.claim)} />
          <p>{brief.detail}</p>
        </figure>
      )}
      <Items items={brief.others} />
      {brief.untold.length > 0 && <h2>What could not be told</h2>}
      <Items items={brief.untold} />
      <h2>The main caveat</h2>
      <p>{brief.caveat}</p>
    </div>
  );
}

export const Items = ({ items }: { items: string[] }) =>
  items.length ? <ul class="items">{items.map((item) => <li key={item}>{item}</li>)}</ul> : null;
