import { groupName } from "../core/counts/names.ts";
import { EVERYONE_ELSE } from "@python/text/findings.ts";
import type { ViewOptions } from "@python/types.ts";
import * as wording from "@python/widgets/subgroups.ts";
import { useMemo } from "preact/hooks";
import {
  Fold,
  Live,
  NumberBox,
  Press,
  Row,
  Select,
  useFirst,
} from "../components/controls/basic.tsx";
import { IntervalBar } from "../components/display/marks.tsx";
import { Panel } from "../components/frame/panel.tsx";
import type { Comparison } from "../core/comparison.ts";
import { shownRate } from "../core/results/gaps/direction.ts";
import {
  explanations,
  liveDepth,
  type Search,
  search,
  type Subgroup,
  worstOff,
} from "../core/results/findings/subgroups.ts";
import { patchToShow } from "../core/state/evidence.ts";
import { useOptions, useStore } from "../store/context.ts";
import { named, rateHeadline } from "../text/findings.ts";
import { count, fixed, percent, points, signed, withInterval } from "../text/numbers.ts";
import { capitalised, confidenceLevel, fill } from "../text/sentences.ts";
import type { Table } from "../text/table.ts";

type Options = ViewOptions["Subgroups"];

/** How many to show where none is clearly worse off. */
const NEAREST = 3;

function searched(comparison: Comparison, options: Options): Search {
  const { study, state } = comparison;
  const metric = study.metric(options.metric ?? shownRate(comparison));
  return search(
    comparison,
    metric,
    liveDepth(study, options.depth),
    options.min_size,
    state.confidence,
    options.worse,
  );
}

const sideOf = ({ sign }: Search) => sign > 0 ? "higher" : "lower";

function leadOf(comparison: Comparison, options: Options, found: Search): string {
  const roots = [...explanations(found, comparison.z)].filter(([, cause]) => !cause);
  const { subgroups, metric } = found;
  const worst = worstOff(found, roots.map(([root]) => root));
  if (!subgroups.length) return fill(wording.LEAD_EMPTY, { least: options.min_size });
  const sought = {
    searched: count(subgroups.length),
    side: sideOf(found),
    metric: metric.title.toLowerCase(),
  };
  if (!worst) return fill(wording.LEAD_NONE, sought);
  const sure = subgroups.filter(({ sureGap }) => sureGap > 0).length;
  const who = named(comparison, worst.conditions);
  return fill(wording.LEAD, {
    ...sought,
    count: fill(sure > 1 ? wording.SEVERAL : wording.ONE, { count: count(sure) }),
    worst: capitalised(
      rateHeadline(comparison, metric.name, who, worst.own.value, EVERYONE_ELSE, worst.rest.value),
    ),
  });
}

export const lead = (comparison: Comparison, options: Options): string =>
  leadOf(comparison, options, searched(comparison, options));

const nameOf = ({ study }: Comparison, { conditions }: Subgroup): string =>
  groupName(conditions.map(([column, code]) => study.factors[column].names[code]));

const table = (comparison: Comparison, { subgroups, metric }: Search): Table => ({
  columns: [
    ["Subgroup"],
    ["Counted", count],
    [metric.short_title, percent],
    ["Everyone else", percent],
    ...["Gap", "Gap low", "Gap high"].map((name): Table["columns"][0] => [name, signed(points)]),
    ["Excess", fixed(0)],
  ],
  rows: subgroups.map((each) => {
    const { size, own, rest, difference: { value, low, high }, excess } = each;
    return [nameOf(comparison, each), size, own.value, rest.value, value, low, high, excess];
  }),
});

export function Subgroups() {
  const store = useStore();
  const comparison = store.settled.value;
  const [options, setOption] = useOptions("Subgroups");
  const [found, explained, said] = useMemo(() => {
    const result = searched(comparison, options);
    return [result, [...explanations(result, comparison.z)], leadOf(comparison, options, result)];
  }, [comparison, options.metric, options.depth, options.min_size, options.worse]);
  const roots = explained.filter(([, cause]) => !cause).map(([subgroup]) => subgroup);
  const [shown, more] = useFirst(
    roots.length ? roots : found.subgroups.slice(0, NEAREST),
    wording.MOST_ROWS,
    "all_subgroups",
    "subgroups",
  );
  const depth = liveDepth(comparison.study, options.depth);
  return (
    <Panel
      name="Subgroups"
      lead={said}
      table={() => table(comparison, found)}
    >
      <Row>
        <Select
          label="Metric"
          value={found.metric.name}
          choices={comparison.about.metrics.filter(({ is_rate }) => is_rate).map((
            { name, title },
          ) => [name, title] as const)}
          onChange={(name) => {
            setOption("metric", name);
            // The side that was worse on one rate need not be on the next.
            setOption("worse", null);
          }}
        />
        <Select<Options["worse"]>
          label="Worse is"
          value={sideOf(found)}
          choices={[["higher", "higher"], ["lower", "lower"]]}
          onChange={(side) => setOption("worse", side)}
        />
        <NumberBox
          label="At least"
          name="Fewest people counted"
          value={options.min_size}
          min={1}
          onChange={(least) => setOption("min_size", Math.round(least))}
        />
      </Row>
      {!roots.length && shown.length > 0 && (
        <p class="fw-subheading">The nearest, which chance could explain</p>
      )}
      <ol class={store.isDragging ? "fw-subgroups fw-stale" : "fw-subgroups"}>
        {shown.map((root) => {
          const within = explained.filter(([, cause]) => cause === root).map(([subgroup]) =>
            subgroup
          );
          return (
            <li key={String(root.conditions)}>
              <Line subgroup={root} metric={found.metric.name} />
              {within.length > 0 && (
                <Fold
                  title={`${within.length} within ${nameOf(comparison, root)}`}
                  name={`open_subgroup_${roots.indexOf(root)}`}
                >
                  {() =>
                    within.map((each) => (
                      <Line
                        key={String(each.conditions)}
                        subgroup={each}
                        metric={found.metric.name}
                      />
                    ))}
                </Fold>
              )}
            </li>
          );
        })}
      </ol>
      {more}
      <p class="fw-small">
        Each is set against everyone else (the tick), and the surest gap comes first. The{" "}
        {confidenceLevel(comparison)} intervals hold over the whole search, of up to {depth}{" "}
        {depth > 1 ? "columns" : "column"} at a time. <Live>Click one to set the audit to it.</Live>
      </p>
    </Panel>
  );
}

function Line({ subgroup, metric }: { subgroup: Subgroup; metric: string }) {
  const store = useStore();
  const comparison = store.settled.value;
  const { conditions, own, rest, difference, excess, size, sureGap } = subgroup;
  return (
    <Press
      class={sureGap > 0 ? "fw-subgroup outside" : "fw-subgroup inconclusive"}
      onClick={() =>
        store.commit({ ...patchToShow(comparison, conditions), metric, tab: "Disparities" })}
    >
      <b>{nameOf(comparison, subgroup)}</b>
      <IntervalBar estimate={own} tick={rest.value} />
      <span>
        <b>{percent(own.value)}</b> of {count(size)}, against {percent(rest.value)}
      </span>
      <small>
        {withInterval(difference, signed(points))}{" "}
        points{excess > 0 && `; about ${fixed(0)(excess)} more affected`}
      </small>
    </Press>
  );
}
