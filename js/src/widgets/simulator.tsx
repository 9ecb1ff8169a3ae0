import { DownloadLink } from "../components/frame/downloads.tsx";
import { LEAST_SHARE, TIED } from "@python/core/results/alternatives/trade_off.ts";
import { EQUAL } from "@python/core/simulation.ts";
import type { ViewOptions } from "@python/types.ts";
import { useState } from "preact/hooks";
import { Live, percentStops, Slider } from "../components/controls/basic.tsx";
import { Badge, Name } from "../components/display/marks.tsx";
import { divide, range } from "../core/arrays.ts";
import { shareUpTo, simulatedAuc, simulatedCells } from "../core/simulation.ts";
import { useOptions, useStyles } from "../store/context.ts";
import { decimal, inPercent, share } from "../text/numbers.ts";

type Pair = [number, number];
const HARDLY = 0.02;
const GROUPS = [{ label: "Group A", rank: 0 }, { label: "Group B", rank: 1 }];
const SEPARATIONS = range(80).map((step) => (step + 1) / 10);
const PRESETS: [string, Pair, number][] = [
  ["Like COMPAS", [0.51, 0.39], 0.7],
  ["Far apart", [0.6, 0.2], 1.5],
  ["Equal prevalence", [0.4, 0.4], 1.5],
  ["Perfect score", [0.6, 0.2], 8],
];

function ratesOf(prevalence: number, separation: number, cutoff: number) {
  const { tp, fp, fn, tn } = simulatedCells(prevalence, separation, cutoff);
  return {
    fpr: divide(fp, fp + tn),
    fnr: divide(fn, fn + tp),
    ppv: divide(tp, tp + fp),
    flagged: tp + fp,
  };
}

/** Each group's rates, and how they stand against the two criteria. */
export function judged({ prevalence, separation, cutoffs }: ViewOptions["Simulator"]) {
  const rates = GROUPS.map(({ rank }) =>
    ratesOf(prevalence[rank], separation[rank], cutoffs[rank])
  );
  const gap = (name: typeof TIED[number]) => Math.abs(rates[0][name] - rates[1][name]);
  const parity = gap("ppv") <= EQUAL;
  const balance = gap("fpr") <= EQUAL && gap("fnr") <= EQUAL;
  const decides = rates.every(({ flagged }) => Math.abs(flagged - 0.5) <= 0.5 - LEAST_SHARE + 1e-3);
  return { rates, gap, parity, balance, decides, isMet: decides && parity && balance };
}

/** As a task it keeps back its presets and its reason, which are the answer. */
export function Simulator({ isTask = false }) {
  const styleOf = useStyles();
  const [options, setOption] = useOptions("Simulator");
  const { prevalence, separation, cutoffs } = options;
  const [isHeld, setHeld] = useState(false);
  const { rates, gap, parity, balance, decides } = judged(options);
  const why = prevalence[0] === prevalence[1]
    ? "the groups have the same prevalence"
    : rates.every(({ fpr, fnr }) => Math.max(fpr, fnr) < HARDLY)
    ? "the score is all but perfect at these cutoffs"
    : rates.every(({ fpr }) => fpr < HARDLY)
    ? `these cutoffs flag hardly anyone wrongly, at the price of missing ${
      share(rates[0].fnr)
    } of those with the outcome`
    : "the prevalences are so close that the gaps hide within the one point allowed";
  // A tenth of a point, since the rates count as equal within one.
  const digits = inPercent(1);
  const apart = (name: typeof TIED[number]) =>
    digits.size(Math.abs(rates[0][name] - rates[1][name]));
  const lead = !decides
    ? "Flagging almost nobody, or almost everybody, decides nothing. Move the cutoffs back in."
    : parity && balance
    ? `Both criteria hold${isTask ? "" : `, because ${why}`}.`
    : balance
    ? `The error rates balance, but a flag means different things: PPV differs by ${
      apart("ppv")
    } points.`
    : parity
    ? "A flag means the same in both groups, but their error rates differ."
    : "Neither criterion holds. Can you make both hold at once?";

  const slider = (
    rank: number,
    label: string,
    name: keyof typeof options,
    stops: number[],
    text: string,
  ) => (
    <Slider
      label={label}
      name={`${label} for ${GROUPS[rank].label}`}
      color={styleOf(rank).color}
      value={options[name][rank]}
      text={text}
      stops={stops}
      onMove={(to, released) => {
        setHeld(!released);
        setOption(name, options[name].with(rank, to) as Pair, released);
      }}
      onCancel={() => setHeld(false)}
    />
  );
  return (
    <div class="fw-simulator" data-view="Simulator">
      <p class="fw-lead" role="status" aria-busy={isHeld}>{lead}</p>
      <Live>
        <div class="fw-chips" role="group" aria-label="Presets">
          {!isTask && PRESETS.map(([name, shares, apart]) => (
            <button
              type="button"
              key={name}
              aria-pressed={String([shares, apart, apart]) === String([prevalence, separation])}
              onClick={() => {
                setOption("prevalence", shares);
                setOption("separation", [apart, apart]);
                setOption("cutoffs", [50, 50]);
              }}
            >
              {name}
            </button>
          ))}
        </div>
      </Live>
      <div class="fw-cards">
        {GROUPS.map((group) => {
          const { rank } = group;
          return (
            <div key={rank} class="fw-card">
              <b>
                <Name of={group} />
              </b>
              <Densities
                prevalence={prevalence[rank]}
                separation={separation[rank]}
                cutoff={cutoffs[rank]}
                color={styleOf(rank).color}
              />
              {slider(rank, "Cutoff", "cutoffs", range(101), String(cutoffs[rank]))}
              {slider(
                rank,
                "Prevalence",
                "prevalence",
                percentStops(5, 95),
                share(prevalence[rank]),
              )}
              {slider(
                rank,
                "Separation",
                "separation",
                SEPARATIONS,
                `AUC ${decimal(simulatedAuc(separation[rank]))}`,
              )}
            </div>
          );
        })}
      </div>
      <ul class="fw-card fw-checks">
        {(["ppv", "fpr", "fnr"] as const).map((name) => (
          <li key={name} data-rate={name}>
            <span>
              {name === "ppv" ? "Predictive parity" : "Error rate balance"}: {name.toUpperCase()}
              {" "}
              <b>{digits.value(rates[0][name])}</b> against <b>{digits.value(rates[1][name])}</b>
            </span>
            <Badge
              verdict={gap(name) <= EQUAL ? "within" : "outside"}
              text={gap(name) <= EQUAL ? "equal" : `${apart(name)} pts apart`}
            />
          </li>
        ))}
      </ul>
      <p class="fw-small">
        The filled curve is those with the outcome, and the outlined one those without. People to
        the right of the line are flagged. Equal means within one point.
      </p>
      <Live>
        <div class="fw-tools">
          <DownloadLink view="Simulator" />
        </div>
      </Live>
    </div>
  );
}

function Densities(
  props: { prevalence: number; separation: number; cutoff: number; color: string },
) {
  const { prevalence, separation, cutoff, color } = props;
  const curve = (outcome: number) => {
    const size = outcome ? prevalence : 1 - prevalence;
    const height = (score: number) =>
      size *
      (shareUpTo(score + 0.5, outcome, separation) - shareUpTo(score - 0.5, outcome, separation));
    return `M0 40${
      range(101).map((score) => `L${score} ${40 - 1000 * height(score)}`).join("")
    }V40`;
  };
  return (
    <svg class="fw-densities" viewBox="0 0 100 40" preserveAspectRatio="none" aria-hidden="true">
      <rect x={cutoff} width={100 - cutoff} height="40" fill="currentColor" opacity="0.07" />
      <path d={curve(1)} fill={color} opacity="0.6" />
      <path d={curve(0)} fill="none" stroke={color} stroke-width="2" />
      <path d={`M${cutoff} 0V40`} stroke="currentColor" stroke-width="2" />
    </svg>
  );
}
