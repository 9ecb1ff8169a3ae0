/** Each finding with its evidence, and what its link would open. */

import type { StoredAudit } from "@python/types.ts";
import { type FullerView, fullerView } from "../src/core/state/evidence.ts";
import { exactFigures } from "../src/store/exact.ts";
import type { Store } from "../src/store/store.ts";
import { openStore } from "../src/store/stored.ts";
import { evidenceOf } from "../src/text/evidence.ts";
import { inWords } from "../src/text/findings.ts";
import { declared, type ViewName } from "../src/wire/catalogue.ts";
import { shownBy } from "./views.ts";

const exactOf = (store: Store) => exactFigures(store.settled.value, store.answers);

/** Who is compared, and how each of them is decided. */
const decisions = (store: Store) =>
  store.settled.value.bucketCounts.toSorted(([a], [b]) => a - b)
    .map(([bucket, counts]) => [bucket, counts.people]);

export function everyEvidence(audit: StoredAudit) {
  const store = openStore(audit);
  const comparison = store.settled.value;
  const said = inWords(comparison, store.findings.value);
  return said.flatMap(({ claim, headline }) => {
    if (!claim) return [];
    const fuller = fullerView(comparison, claim);
    const link = fuller ? followed(store, fuller) : null;
    return [{ headline, evidence: evidenceOf(comparison, claim), link }];
  });
}

function followed(store: Store, { view, patch, choices }: FullerView) {
  const before = decisions(store);
  store.commit(patch);
  const options = { ...declared(view).defaults, ...choices };
  const { lead } = shownBy(
    view as ViewName,
    store.settled.value,
    options,
    exactOf(store),
    store.answers,
  );
  const opened = { view, lead, error: store.error.value, before, after: decisions(store) };
  store.undo();
  return opened;
}
