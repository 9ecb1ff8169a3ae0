import type { Factor, Patch, State } from "@python/types.ts";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Check, NumberBox, Row, Select, useFirst } from "../components/controls/basic.tsx";
import { Direction } from "../components/controls/direction.tsx";
import { Name, Size, toleranceText } from "../components/display/marks.tsx";
import { Notice } from "../components/frame/notices.tsx";
import type { Comparison } from "../core/comparison.ts";
import { type Group, idOf } from "../core/counts/study.ts";
import { usePageOption, useStore, useSurroundings } from "../store/context.ts";

const MOST_CHIPS = 6;

function comparing({ grouping }: Comparison, chosen: Group[]): Patch {
  const groups = [...grouping.values()].filter((group) => chosen.includes(group));
  return { groups: groups.length === grouping.size ? null : groups.map(({ labels }) => labels) };
}

/** Each column alone, each pair, and all of them crossed. */
function crossings(names: string[], current: string[]): string[][] {
  const pairs = names.flatMap((first, index) =>
    names.slice(index + 1).map((next) => [first, next])
  );
  const all = [...names.map((name) => [name]), ...pairs, names, current];
  return [...new Map(all.map((columns) => [idOf(columns), columns])).values()];
}

interface Props {
  children?: ComponentChildren;
  /** What asks for the direction while it is not stated. Open settings hold it, to save room. */
  question?: ComponentChildren;
}

export function GroupPicker({ children, question }: Props) {
  // No cutoff shows here, so a drag need not redraw it.
  const store = useStore();
  const comparison = store.settled.value;
  const { isExplorer } = useSurroundings();
  const chosen = store.chosen.value.state;
  const isPinned = chosen.metric_chosen || (chosen.focus !== null && comparison.others.length > 1);
  const hasRates = comparison.about.has_decision;
  const isAsked = Boolean(question) && chosen.favorable === null;
  const { groups: columns, covariates, models } = comparison.study.layout;
  const bySize = [...comparison.grouping.values()].sort((a, b) => a.rank - b.rank);
  const [chips, more] = useFirst(bySize, MOST_CHIPS, "_all_chips");
  const [isOpen, setOpen] = usePageOption("_open_settings", false);
  // Per-group cutoffs cannot follow into another grouping, so the way back stays on offer.
  const [before, setBefore] = useState<State | null>(null);
  const compared = new Set(comparison.groups);
  const choices = (groups: Group[]) => groups.map((group) => [group, group.label] as const);
  const toggle = (group: Group) => {
    const kept = bySize.filter((each) => compared.has(each) !== (each === group));
    if (kept.length) store.commit(comparing(comparison, kept));
  };
  const follow = () => store.commit({ focus: null, metric_chosen: false });
  // The Explorer shows only the pair, and keeps these three with its settings.
  const twoOrAll = comparison.grouping.size > 2 && (
    <button
      type="button"
      class="fw-link"
      onClick={() =>
        store.commit(
          comparing(comparison, compared.size < bySize.length ? bySize : comparison.pair),
        )}
    >
      {compared.size < bySize.length ? "Compare all" : "Only these two"}
    </button>
  );
  const everyGroup = (
    <div class="fw-chips" role="group" aria-label="Groups to compare">
      {chips.map((group) => (
        <button
          type="button"
          key={group.id}
          aria-pressed={compared.has(group)}
          onClick={() => toggle(group)}
        >
          <Name of={group} />
          <Size of={group} within={comparison} />
        </button>
      ))}
      {more}
      {isExplorer && twoOrAll}
    </div>
  );
  const grouping = (
    <>
      {models.length > 1 && (
        <Select
          label="Model"
          value={comparison.state.model}
          choices={models.map(({ name }) => [name, name] as const)}
          onChange={(model) => store.commit({ model })}
        />
      )}
      {columns.length > 1 && (
        <Select
          label="Group by"
          value={idOf(comparison.state.group_by)}
          choices={crossings(columns.map(({ name }) => name), comparison.state.group_by)
            .map((names) => [idOf(names), names.join(" × ")] as const)}
          onChange={(id) => {
            if (comparison.state.group_cutoffs.length) {
              setBefore(chosen);
            }
            store.commit({ group_by: JSON.parse(id) });
          }}
        />
      )}
    </>
  );
  const settings = covariates.length ? "Filter and settings" : "Settings";
  return (
    <div class="fw-picker" data-view="GroupPicker">
      {!isExplorer && everyGroup}
      <Row>
        {!isExplorer && grouping}
        {comparison.others.length > 0 && (
          <Select
            label="Compare"
            value={comparison.focus}
            choices={choices(comparison.others)}
            onChange={({ labels }) => store.commit({ focus: labels })}
          />
        )}
        <Select
          label={comparison.others.length ? "with" : "Reference"}
          name="Reference"
          value={comparison.reference}
          choices={choices(comparison.groups)}
          onChange={(group) =>
            store.commit({
              reference: group.labels,
              focus: group === comparison.focus ? comparison.reference.labels : chosen.focus,
            })}
        />
        {isPinned && (
          <button type="button" class="fw-link" onClick={follow}>Follow the findings</button>
        )}
        {!isExplorer && twoOrAll}
        <button
          type="button"
          class="fw-link"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          {isExplorer ? "Groups and settings" : settings}
        </button>
        {children}
      </Row>
      {before && !comparison.state.group_cutoffs.length && (
        <Notice>
          The cutoffs set by {before.group_by.join(" × ")} no longer apply.{" "}
          <button
            type="button"
            class="fw-link"
            onClick={() => {
              const { group_by, groups, reference, focus, group_cutoffs } = before;
              store.commit({ group_by, groups, reference, focus, group_cutoffs });
              setBefore(null);
            }}
          >
            Go back to them
          </button>
        </Notice>
      )}
      {!isOpen && question}
      {isOpen && isExplorer && <Row>{grouping}{everyGroup}</Row>}
      {isOpen && (
        <div class="fw-card fw-settings">
          {question}
          {covariates.map((factor) => <Filter key={factor.name} factor={factor} />)}
          <Row>
            {!isAsked && <Direction />}
            {hasRates && (
              <NumberBox
                label="Tolerance (ratio)"
                value={comparison.state.tolerance}
                min={0.01}
                max={1}
                isShare
                onChange={(tolerance) => store.commit({ tolerance })}
              />
            )}
            <NumberBox
              label="Confidence"
              value={comparison.state.confidence}
              min={0.5}
              max={0.9999}
              isShare
              onChange={(confidence) => store.commit({ confidence })}
            />
            {hasRates && (
              <small>
                A gap is tolerated if one rate is {toleranceText(comparison)} times the other.
              </small>
            )}
          </Row>
        </div>
      )}
    </div>
  );
}

function Filter({ factor: { name, labels, names } }: { factor: Factor }) {
  const store = useStore();
  const { where } = store.settled.value.state;
  const kept = new Map(where).get(name) ?? labels;
  const keep = (next: string[]) => {
    const others = where.filter(([other]) => other !== name);
    store.commit({ where: next.length < labels.length ? [...others, [name, next]] : others });
  };
  return (
    <div class="fw-row" role="group" aria-label={`Filter by ${name}`}>
      <b>{name}</b>
      {labels.map((label, code) => (
        <Check
          key={label}
          label={names[code].value}
          value={kept.includes(label)}
          lockedBecause={String(kept) === label ? "A filter must keep somebody." : undefined}
          onChange={() => keep(labels.filter((each) => kept.includes(each) !== (each === label)))}
        />
      ))}
      {kept.length < labels.length && (
        <button
          type="button"
          class="fw-link"
          onClick={() => keep(labels)}
        >
          All
        </button>
      )}
    </div>
  );
}
