import { useMemo } from "preact/hooks";
import { useNow, useOption } from "../store/context.ts";
import { Segmented } from "./controls.tsx";

const MOST_LINES = 8;

/** The groups to draw as lines, and a switch between the pair and as many as a chart can hold. */
export function useLines() {
  const comparison = useNow();
  const [showsAll, setShowsAll] = useOption("all_lines", false);
  const groups = useMemo(
    () => showsAll ? comparison.ranked.slice(0, MOST_LINES) : comparison.pair,
    [comparison.scope, comparison.focus, showsAll],
  );
  const { length } = comparison.groups;
  const many = length > MOST_LINES ? `${MOST_LINES} of ${length}` : `All ${length}`;
  const choice = length > 2 && (
    <Segmented
      label="Groups drawn"
      value={showsAll}
      choices={[[false, "Two groups"], [true, many]]}
      onChange={setShowsAll}
    />
  );
  return [groups, choice] as const;
}
