/** A lesson's page: each view takes the place of its snapshot in the text. */

import { signal } from "@preact/signals";
import type { Choices, StoredAudit } from "@python/types.ts";
import { openStore } from "../store/stored.ts";
import { resumeExercise } from "../teaching/kept_answer.ts";
import { mount } from "./mount.tsx";
import { Standalone } from "./standalone.tsx";

export interface Lesson {
  audits: StoredAudit[];
  slots: { view: string; options: Choices; audit: number | null }[];
}

export function startLesson(root: HTMLElement, { audits, slots }: Lesson): void {
  const stores = audits.map(openStore);
  stores.forEach((store, place) => {
    store.isForClass = true;
    store.keepNotesInBrowser(`audit ${place}`);
  });
  root.querySelectorAll<HTMLElement>(".view").forEach((holder, place) => {
    const { view, options, audit } = slots[place];
    const store = audit === null ? undefined : stores[audit];
    holder.replaceChildren();
    mount(
      holder,
      view,
      { store, options: signal(resumeExercise(store, options)), saveOptions() {} },
      <Standalone view={view} isCell />,
    );
  });
}
