import { Source } from "../components/frame/panel.tsx";
import { LEGAL_NOTE } from "@python/text/sentences.ts";
import { BY_DEFAULT } from "@python/text/setting.ts";
import type { Patch } from "@python/types.ts";
import { useState } from "preact/hooks";
import { useCapacity } from "../components/controls/capacity.tsx";
import { Check, NumberBox, Track, useFirst } from "../components/controls/basic.tsx";
import {
  Histogram,
  HistogramKey,
  onTrack,
  StaticHistogram,
  stopAt,
  Ticks,
} from "../components/display/histogram.tsx";
import { Notice } from "../components/frame/notices.tsx";
import { nearest } from "../core/arrays.ts";
import type { Group } from "../core/counts/study.ts";
import {
  useComparison,
  useOptions,
  usePageOption,
  useStore,
  useSurroundings,
} from "../store/context.ts";
import { roundedTo } from "../text/numbers.ts";
import { isCutoffOurs, rule, signAndCutoff } from "../text/setting.ts";

/** `only` limits the per-group sliders to those groups. */
export function CutoffSlider(
  { only, isBesideTables }: { only?: Group[]; isBesideTables?: boolean },
) {
  const store = useStore();
  const comparison = useComparison();
  const [options, setOption] = useOptions("CutoffSlider");
  const [snapped, setSnapped] = useState<{ typed: number; to: number } | null>(null);
  const [shown, more] = useFirst(only ?? comparison.ranked, 6, "_all_sliders");
  const [capacity, reached] = useCapacity();
  const { staticUse, isExplorer } = useSurroundings();
  const [isUnfolded, setUnfolded] = usePageOption("_open_cutoff_options", false);
  if (staticUse) {
    return (
      <>
        <StaticHistogram />
        <Source />
      </>
    );
  }
  // Nobody can be given a group's cutoff unless they are known to be in it, and in no other.
  const offersPerGroup = !comparison.isEstimated && !comparison.overlaps;
  const perGroup = offersPerGroup && (options.per_group || comparison.overrides.size > 0);
  if (comparison.about.decided) {
    return <p class="fw-rule fixed">{rule(comparison)}. There is no cutoff to move.</p>;
  }

  const change = (to: number, group?: Group): Patch => {
    const settled = store.settled.peek();
    // The sliders stand in the order of the pair, so moving a group's own keeps that pair.
    const keepsPair = group && !only && settled.others.length > 1;
    return { ...settled.withCutoff(to, group), ...keepsPair && { focus: settled.focus.labels } };
  };
  const type = (typed: number, group?: Group) => {
    const known = (group ? [group] : comparison.groups).every((g) =>
      comparison.pool(g).below(typed, comparison.current.extra_counts)
    );
    const to = known || store.kernel ? typed : nearest(comparison.scale.stops, typed);
    setSnapped(to === typed ? null : { typed, to });
    store.commit(change(to, group));
  };
  const last = signAndCutoff(comparison, comparison.shared).cutoff;
  const box = (group?: Group) =>
    !comparison.bandNames.size && (
      <NumberBox
        label=""
        name={group ? `Exact cutoff for ${group.label}` : "Exact cutoff"}
        value={group ? comparison.asked(group) : comparison.shared}
        text={group ? undefined : last}
        stops={comparison.scale.stops}
        onChange={(typed) => type(typed, group)}
      />
    );
  const mover = (group?: Group) => (to: number, released: boolean) =>
    store.move(change(to, group), released);
  const track = (group?: Group) => {
    const value = group ? comparison.asked(group) : comparison.shared;
    const { sign, cutoff } = signAndCutoff(comparison, value);
    return (
      <Track
        name={group ? `Cutoff for ${group.label}` : `Cutoff on ${comparison.state.model}`}
        value={value}
        text={`${comparison.about.phrases.acted} when ${sign} ${cutoff}`}
        stops={comparison.scale.stops}
        place={onTrack(comparison.scale, value)}
        snap={(place) => stopAt(comparison, place)}
        onMove={mover(group)}
      />
    );
  };
  const { stops, low, high } = comparison.scale;
  const stray = comparison.groups.map((group) => comparison.asked(group))
    .find((cutoff) => cutoff < stops[0] || cutoff > stops[stops.length - 1]);
  const waiting = comparison.groups.find((group) =>
    comparison.cutoff(group) !== comparison.asked(group)
  );
  const showsOptions = !isExplorer || isUnfolded || perGroup;
  // The box ends the sentence, where it holds the number that the sentence would end with.
  const stated = rule(comparison);
  const endsInBox = !perGroup && !comparison.bandNames.size && stated.endsWith(` ${last}`);

  return (
    <div class={perGroup ? "fw-cutoff several" : "fw-cutoff"} data-view="CutoffSlider">
      <div class="fw-row spread">
        <div class="stated">
          <p class="fw-rule">
            {endsInBox ? stated.slice(0, -last.length) : stated}
            {endsInBox && <span class="fw-unseen">{last}</span>}
          </p>{" "}
          {!perGroup && box()}{" "}
          {/* It stays until the drag is released, so that nothing under it moves meanwhile. */}
          {isCutoffOurs(store.settled.value) && <small>{BY_DEFAULT}</small>}
        </div>
        <div class="fw-row">
          {isExplorer && !perGroup && (
            <button
              type="button"
              class="fw-link"
              aria-expanded={isUnfolded}
              onClick={() => setUnfolded(!isUnfolded)}
            >
              Cutoff options
            </button>
          )}
          {showsOptions && !perGroup && capacity}
          {showsOptions && offersPerGroup && (
            <Check
              label="One per group"
              value={perGroup}
              onChange={(wanted) => {
                setOption("per_group", wanted);
                setUnfolded(true); // Or this box would go away with the focus in it.
                if (!wanted && comparison.overrides.size) {
                  store.commit(
                    comparison.withOverrides(new Map()),
                  );
                }
              }}
            />
          )}
        </div>
      </div>
      {perGroup
        ? (
          <div class="each">
            {shown.map((group) => (
              <div key={group.id} class="one">
                <div>
                  <Histogram comparison={comparison} groups={[group]} onMove={mover(group)} />
                  {track(group)}
                  <Ticks comparison={comparison} />
                </div>
                {box(group)}
              </div>
            ))}
          </div>
        )
        : (
          <>
            <Histogram
              comparison={comparison}
              groups={comparison.pair}
              isBesideTables={isBesideTables}
              onMove={mover()}
            />
            {track()}
            <Ticks comparison={comparison} />
          </>
        )}
      {comparison.about.outcome !== null && <HistogramKey comparison={comparison} />}
      {reached && showsOptions && (
        <div class={store.isDragging ? "fw-unsettled" : undefined}>
          <Notice>{reached}</Notice>
        </div>
      )}
      {stray !== undefined && (
        <Notice>
          A cutoff of {stray} flags {stray < low ? "everyone" : "nobody"}: {comparison.state.model}
          {" "}
          runs from {roundedTo(6, low)} to {roundedTo(6, high)}.
        </Notice>
      )}
      {perGroup && <p class="fw-small">{more} {LEGAL_NOTE}</p>}
      {waiting && (
        <Notice>
          {store.kernel
            ? `Python is counting ${comparison.asked(waiting)}. Until then`
            : `This page has no counts at ${comparison.asked(waiting)}, so`} the figures are for
          {" "}
          {comparison.cutoff(waiting)}.
        </Notice>
      )}
      {snapped && comparison.groups.some((group) => comparison.asked(group) === snapped.to) && (
        <Notice>
          This page has no counts at {snapped.typed}, so the cutoff moved to {snapped.to}.
        </Notice>
      )}
    </div>
  );
}
