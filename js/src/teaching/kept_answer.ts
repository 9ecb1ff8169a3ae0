/** On a page with no kernel, an exercise opens with the answer that the browser has kept. */

import type { Choices, ViewOptions } from "@python/types.ts";
import { whatChanged } from "../notes/entries.ts";
import type { Store } from "../store/store.ts";

type Options = ViewOptions["Exercise"];
/** What "Keep my answer" puts among a note's choices. */
type Kept = Pick<Options, "prediction" | "answer"> & { prompt: string };

/** Sets the kept cutoffs, and gives the options to open with. Other views' are left as they are. */
export function resumeExercise(store: Store | undefined, options: Choices): Choices {
  const goal = options._goal as Options["_goal"] | undefined;
  if (!store || !goal) return options;
  for (const note of store.notes.peek().entries.toReversed()) {
    const kept = note.choices?.exercise as Kept | undefined;
    if (kept?.prompt !== goal.prompt || whatChanged(store.study, note)) continue;
    const { cutoffs, group_cutoffs } = note.state;
    store.commit({ cutoffs, group_cutoffs });
    return { ...options, prediction: kept.prediction, answer: kept.answer, _has_moved: true };
  }
  return options;
}
