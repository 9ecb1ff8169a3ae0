/** What a false positive costs. The cutoff sweep and the equalizer share this one choice. */

import { useOptions } from "../../store/context.ts";
import { Live, NumberBox } from "./basic.tsx";

export function CostRatio() {
  const [options, setOption] = useOptions("CutoffSweep");
  return (
    <Live
      otherwise={
        <small>A false positive is taken to cost {options.cost_ratio} × a false negative.</small>
      }
    >
      <NumberBox
        label="A false positive costs, in false negatives"
        value={options.cost_ratio}
        min={0}
        onChange={(ratio) => setOption("cost_ratio", ratio)}
      />
    </Live>
  );
}
