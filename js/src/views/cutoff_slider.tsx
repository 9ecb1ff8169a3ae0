import { Check, NumberBox, Track, useFirst } from "../components/controls.tsx";
import { Histogram, Ticks } from "../components/histogram.tsx";
import { Notice } from "../components/notices.tsx";
import { nearest } from "../core/arrays.ts";
import { rule, sign } from "../text/sentences.ts";
import type { Group } from "../core/counts/study.ts";
import { useNow, useOption, useStore } from "../store/context.ts";
import { useState } from "preact/hooks";

export const LEGAL_NOTE = "Different cutoffs by protected group are unlawful in US employment " +
  "testing, and may be elsewhere. These are figures, not legal advice.";

/** `only` limits the per-group sliders to those groups. */
export function CutoffSlider({ only }: { only?: Group[] }) {
  const [store, c] = [useStore(), useNow()];
  const [wantsEach, setWantsEach] = useOption("per_group", false);
  const [snapped, setSnapped] = useState<{ typed: number; to: number } | null>(null);
  const [shown, more] = useFirst(only ?? c.ranked, 6);
  const perGroup = wantsEach || c.overrides.size > 0;
  if (c.about.decided) return <p class="fw-rule">{rule(c)}. There is no cutoff to move.</p>;

  const type = (typed: number, group?: Group) => {
    const known = (group ? [group] : c.groups).every((g) => c.pool(g).below(typed, c.moment.pins));
    const to = known || store.kernel ? typed : nearest(c.scale.stops, typed);
    setSnapped(to === typed ? null : { typed, to });
    store.commit(c.withCutoff(to, group));
  };
  const box = (group?: Group) => (
    <NumberBox
      label=""
      name={group ? `Exact cutoff for ${group.label}` : "Exact cutoff"}
      value={group ? c.asked(group) : c.shared}
      onChange={(typed) => type(typed, group)}
    />
  );
  const track = (group?: Group) => {
    const value = group ? c.asked(group) : c.shared;
    return (
      <Track
        name={group ? `Cutoff for ${group.label}` : `Cutoff on ${c.state.model}`}
        value={value}
        text={`${c.about.phrases.acted} when ${sign(c)} ${value}`}
        stops={c.scale.stops}
        onMove={(to, released) => store.move(store.settled.peek().withCutoff(to, group), released)}
      />
    );
  };
  const waiting = c.groups.find((group) => c.cutoff(group) !== c.asked(group));

  return (
    <div class={perGroup ? "fw-cutoff several" : "fw-cutoff"} data-view="CutoffSlider">
      <div class="fw-row spread">
        <p class="fw-rule" title={rule(c)}>{rule(c)}</p>
        <div class="fw-row">
          {!perGroup && box()}
          <Check
            label="One per group"
            value={perGroup}
            onChange={(wanted) => {
              setWantsEach(wanted);
              if (!wanted && c.overrides.size) store.commit(c.withOverrides(new Map()));
            }}
          />
        </div>
      </div>
      {perGroup
        ? (
          <div class="each">
            {shown.map((group) => (
              <div key={group.id} class="one">
                <div>
                  <Histogram c={c} groups={[group]} />
                  {track(group)}
                  <Ticks scale={c.scale} />
                </div>
                {box(group)}
              </div>
            ))}
          </div>
        )
        : (
          <>
            <Histogram c={c} groups={c.pair} />
            {track()}
            <Ticks scale={c.scale} />
          </>
        )}
      {perGroup && <p class="fw-small">{more} {LEGAL_NOTE}</p>}
      {waiting && (
        <Notice>
          Python is counting {c.asked(waiting)}. Until then the figures are for {c.cutoff(waiting)}.
        </Notice>
      )}
      {snapped && c.groups.some((group) => c.asked(group) === snapped.to) && (
        <Notice>
          This page has no counts at {snapped.typed}, so the cutoff moved to {snapped.to}.
        </Notice>
      )}
    </div>
  );
}
