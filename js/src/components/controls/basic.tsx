/** Native, labelled controls. */

import type { ButtonHTMLAttributes, ComponentChildren } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { clamp, countUpTo, largest, nearest } from "../../core/arrays.ts";
import { usePageOption, useSurroundings } from "../../store/context.ts";
import { usePress } from "../display/dragging.ts";
import { leaveOnWheel } from "./focus.ts";

interface Choice<T> {
  label: string;
  value: T;
  choices: readonly (readonly [T, string])[];
  onChange(value: T): void;
}

/** What only a live view shows: controls, and words about them. */
export function Live(props: { children?: ComponentChildren; otherwise?: ComponentChildren }) {
  return <>{useSurroundings().staticUse ? props.otherwise : props.children}</>;
}

/** A button that also shows something, which a static view keeps. */
export function Press(props: ButtonHTMLAttributes<HTMLButtonElement> & { class?: string }) {
  const { children, style } = props;
  const kind = `fw-press ${props.class ?? ""}`;
  return useSurroundings().staticUse
    ? <span class={kind} style={style}>{children}</span>
    : <button type="button" {...props} class={kind} />;
}

/** A handler of keys, with which Ctrl+Enter or Cmd+Enter hands in what has been written. */
export const onControlEnter = (handIn: () => unknown) => (event: KeyboardEvent): void => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  handIn();
};

export const Row = ({ children }: { children: ComponentChildren }) => (
  <div class="fw-row">{children}</div>
);

export function Segmented<T>({ label, value, choices, onChange }: Choice<T>) {
  if (useSurroundings().staticUse) return null;
  return (
    <div class="fw-segmented" role="group" aria-label={label}>
      {choices.map(([choice, text]) => (
        <button
          type="button"
          key={text}
          aria-pressed={choice === value}
          onClick={() => onChange(choice)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}

export function Select<T>(
  { label, value, choices, onChange, name }: Choice<T> & { name?: string },
) {
  if (useSurroundings().staticUse) return null;
  return (
    <label class="fw-field">
      <span>{label}</span>
      <select
        aria-label={name ?? label}
        value={choices.findIndex(([choice]) => choice === value)}
        onChange={(event) => onChange(choices[event.currentTarget.selectedIndex][0])}
      >
        {choices.map(([, text], index) => <option key={index} value={index}>{text}</option>)}
      </select>
    </label>
  );
}

export function Check(
  props: { label: string; value: boolean; onChange(value: boolean): void; lockedBecause?: string },
) {
  if (useSurroundings().staticUse) return null;
  return (
    <label class="fw-field" title={props.lockedBecause}>
      <input
        type="checkbox"
        disabled={!!props.lockedBecause}
        checked={props.value}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      <span>{props.label}</span>
    </label>
  );
}

interface Typed<T> {
  label: string;
  /** The accessible name, where the visible label is short or absent. */
  name?: string;
  value: T;
  onChange(value: T): void;
}

/** Keeps what is being typed to itself, and hands it over on Enter or on leaving. */
function Entry(
  props: Typed<string> & {
    type: "number" | "text";
    onKeyDown?(event: KeyboardEvent): void;
    problem?: string;
    /** The characters to keep room for. */
    room?: number;
  },
) {
  const [draft, setDraft] = useState<string | null>(null);
  if (useSurroundings().staticUse) return null;
  const value = draft ?? props.value;
  const shared = {
    "aria-label": props.name ?? props.label,
    value,
    onInput: (event: Event) => setDraft((event.currentTarget as HTMLInputElement).value),
    onChange: (event: Event) => {
      props.onChange((event.currentTarget as HTMLInputElement).value);
      setDraft(null);
    },
    onBlur: () => setDraft(null),
  };
  return (
    <label class="fw-field">
      {props.label && <span>{props.label}</span>}
      {props.type === "text" ? <input type="text" size={8} {...shared} /> : (
        <input
          type="number"
          step="any"
          {...shared}
          style={{ "--digits": Math.max(value.length, props.room ?? 0) }}
          onKeyDown={props.onKeyDown}
          onWheel={leaveOnWheel}
        />
      )}
      {props.problem && <small class="fw-problem" role="alert">{props.problem}</small>}
    </label>
  );
}

export const TextBox = (props: Typed<string>) => <Entry {...props} type="text" />;

interface Numbers extends Typed<number> {
  min?: number;
  max?: number;
  /** For a share, which people also type as a percentage. */
  isShare?: boolean;
  /** What the box shows, if not the value itself. */
  text?: string;
  /** Where the arrow keys go. Otherwise they move by a hundredth for a share, and else by 1. */
  stops?: readonly number[];
}

export function NumberBox(props: Numbers) {
  const { min = -Infinity, max = Infinity, isShare, stops, value } = props;
  const [problem, setProblem] = useState("");
  // Room for any stop, so that a drag does not resize the box.
  const room = useMemo(() => stops && largest(stops.map((stop) => String(stop).length), 0), [
    stops,
  ]);
  const accept = (text: string) => {
    if (!text.trim() || !Number.isFinite(+text)) return;
    const typed = isShare && +text >= 2 ? +(+text / 100).toPrecision(12) : +text;
    const isAllowed = typed >= min && typed <= max;
    setProblem(isAllowed ? "" : max < Infinity ? `Give ${min} to ${max}.` : `Give ${min} or more.`);
    if (isAllowed) props.onChange(typed);
  };
  const step = (event: KeyboardEvent) => {
    const steps = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!steps || !(stops || isShare)) return;
    event.preventDefault();
    props.onChange(
      stops ? stepAlong(stops, value, steps) : clamp(+(value + steps / 100).toFixed(6), min, max),
    );
  };
  return (
    <Entry
      {...props}
      type="number"
      value={props.text ?? String(value)}
      onChange={accept}
      onKeyDown={step}
      problem={problem}
      room={room}
    />
  );
}

function stepAlong(stops: readonly number[], from: number, steps: number): number {
  const below = countUpTo(stops, from) - 1;
  const start = steps < 0 && stops[below] !== from ? below + 1 : below;
  return stops[clamp(start + steps, 0, stops.length - 1)];
}

interface TrackProps {
  name: string;
  value: number;
  text: string;
  /** Ascending values to stop at. They need not be evenly spaced. */
  stops: readonly number[];
  /** Where the thumb stands, if not at the value itself. */
  place?: number;
  /** The stop for a place along the track; by default the nearest. */
  snap?(place: number): number;
  onMove(value: number, released: boolean): void;
  /** The browser took the touch for a scroll, and whatever it had moved has been put back. */
  onCancel?(): void;
}

const KEY_STEPS: Record<string, number> = {
  ArrowRight: 1,
  ArrowUp: 1,
  ArrowLeft: -1,
  ArrowDown: -1,
  PageUp: 10,
  PageDown: -10,
};

/** A range input whose value is the number itself, so that it lines up with a chart above it. */
export function Track(props: TrackProps) {
  const { name, value, text, stops, snap = (place) => nearest(stops, place), onMove } = props;
  const thumb = props.place ?? value;
  const press = usePress();
  const held = useRef<number | null>(null);
  // The input goes on reporting a finger that scrolls, until that finger lifts.
  const isScrolling = useRef(false);
  const move = (to: number) => onMove(held.current = to, false);
  // A drag that ends where it began fires no change event, so every way of letting go counts.
  const release = () => {
    if (held.current !== null) onMove(held.current, true);
    held.current = null;
    press.end();
  };
  const hear = (input: HTMLInputElement) => {
    const to = snap(input.valueAsNumber);
    const mayYetScroll = press.isDown() && !press.isDrag();
    if (!isScrolling.current && !mayYetScroll) return move(to);
    // The browser moves the thumb as soon as a finger lands. Only a tap or a drag should.
    if (mayYetScroll) held.current = to;
    input.valueAsNumber = thumb;
  };
  const cancel = (event: PointerEvent) => {
    held.current = null;
    isScrolling.current = event.pointerType === "touch";
    press.cancel();
    props.onCancel?.();
  };
  const endScroll = () => isScrolling.current = false;
  const step = (event: KeyboardEvent) => {
    const steps = KEY_STEPS[event.key];
    if (!steps) return;
    event.preventDefault();
    move(stepAlong(stops, held.current ?? value, steps));
  };
  return (
    <input
      type="range"
      aria-label={name}
      aria-valuetext={text}
      min={stops[0]}
      max={stops.at(-1)}
      step="any"
      value={thumb}
      onInput={(event) => hear(event.currentTarget)}
      onKeyDown={step}
      onKeyUp={release}
      onChange={release}
      onPointerDown={(event) => {
        endScroll();
        press.begin(event);
      }}
      onPointerMove={press.follow}
      onPointerUp={release}
      onPointerCancel={cancel}
      onTouchEnd={endScroll}
      onTouchCancel={endScroll}
      onBlur={release}
    />
  );
}

export function Slider(props: TrackProps & { label: ComponentChildren; color?: string }) {
  return (
    <label class="fw-slider" style={props.color && { "--thumb": props.color }}>
      <span>{props.label}</span>
      <Live otherwise={<span />}>
        <Track {...props} />
      </Live>
      <b>{props.text}</b>
    </label>
  );
}

/** Hundredths from one whole percentage to another. */
export const percentStops = (from: number, to: number): number[] =>
  Array.from({ length: to - from + 1 }, (_, step) => (from + step) / 100);

interface FoldProps {
  title: string;
  /** The choice that says whether it is open. */
  name: string;
  children: () => ComponentChildren;
}

/** Content that is not computed until it is opened. */
export function Fold({ title, name, children }: FoldProps) {
  const [isOpen, setOpen] = usePageOption(name, false);
  const content = isOpen && <Later draw={children} />;
  if (useSurroundings().staticUse) {
    return content && (
      <div class="fw-fold">
        <p class="fw-subheading">{title}</p>
        {content}
      </div>
    );
  }
  return (
    <details
      class="fw-fold"
      open={isOpen}
      onToggle={({ currentTarget: { open } }) => open !== isOpen && setOpen(open)}
    >
      <summary>{title}</summary>
      {content}
    </details>
  );
}

const Later = ({ draw }: { draw: () => ComponentChildren }) => <>{draw()}</>;

/** The first few of many items, and a button for the rest. `name` is that of the choice. */
export function useFirst<T>(items: T[], most: number, name: string, noun = "groups") {
  const [showsAll, setShowsAll] = usePageOption(name, false);
  const more = items.length > most && (
    <Live
      otherwise={!showsAll && <small>Only {most} of the {items.length} {noun} are shown.</small>}
    >
      <button type="button" class="fw-link" onClick={() => setShowsAll(!showsAll)}>
        {showsAll ? "Show fewer" : `Show all ${items.length} ${noun}`}
      </button>
    </Live>
  );
  return [showsAll ? items : items.slice(0, most), more] as const;
}
