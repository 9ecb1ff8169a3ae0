/** The choices that the view of gaps has, whether groups are known or estimated. */

import type { Mode } from "../../core/results/gaps/disparities.ts";
import { useOptions } from "../../store/context.ts";
import { Check, Segmented } from "./basic.tsx";

export function ShowAs() {
  const [{ mode }, setOption] = useOptions("Disparities");
  return (
    <Segmented<Mode>
      label="Show as"
      value={mode}
      choices={[["value", "Value"], ["difference", "Difference"], ["ratio", "Ratio"]]}
      onChange={(chosen) => setOption("mode", chosen)}
    />
  );
}

export function AllowForAll() {
  const [{ simultaneous }, setOption] = useOptions("Disparities");
  return (
    <Check
      label="Allow for all comparisons"
      value={simultaneous}
      onChange={(chosen) => setOption("simultaneous", chosen)}
    />
  );
}
