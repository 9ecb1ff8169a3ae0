import type { StoredAudit } from "@python/types.ts";
import { unpacked } from "../wire/counts.ts";
import { Store } from "./store.ts";

/** The store of an audit that came with its page. */
export function openStore({ about, layout, counts, current, notes, answers }: StoredAudit): Store {
  const store = new Store(unpacked(about, layout, counts), current, notes);
  store.answers.keep(store.chosen.peek(), answers);
  return store;
}
