import { useComparison, usePageOption } from "../../store/context.ts";
import { Segmented } from "./basic.tsx";

const MOST_LINES = 8;

/** The groups to draw as lines, and a switch between the pair and as many as a chart can hold. */
export function useLines() {
  const comparison = useComparison();
  const [showsAll, setShowsAll] = usePageOption("all_lines", false);
  const groups = showsAll ? comparison.ranked.slice(0, MOST_LINES) : comparison.pair;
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
