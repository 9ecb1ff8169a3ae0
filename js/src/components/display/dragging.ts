/** Dragging a slider or inside a picture, in a way that leaves a finger free to scroll. */

import { signal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { useSurroundings } from "../../store/context.ts";

/** How far a finger goes sideways before it drags. Upwards, the browser takes it for a scroll. */
const SIDEWAYS = 8;

/** Whether any slider or picture is held. Some move a view's own choices, which no store sees. */
const isPressed = signal(false);

/**
 * The ends of an axis that is fitted to its values. During a drag it keeps still, and gives way
 * only where a mark would leave it. It is fitted again on release.
 */
export function useHeldDomain<End extends number | string>(domain: readonly End[]): readonly End[] {
  const held = useRef(domain);
  const { store } = useSurroundings();
  const isTwoNumbers = (ends: readonly End[]) => ends.length === 2 && typeof ends[0] === "number";
  if (
    (isPressed.value || store?.isDragging) && isTwoNumbers(domain) && isTwoNumbers(held.current)
  ) {
    const [[low, high], [heldLow, heldHigh]] = [domain, held.current];
    held.current = [low < heldLow ? low : heldLow, high > heldHigh ? high : heldHigh];
  } else held.current = domain;
  return held.current;
}

/** Follows one press, and puts back whatever it moved if the browser takes it for a scroll. */
export function usePress() {
  const { store, options } = useSurroundings();
  const press = useRef<{ x: number; isDrag: boolean; before: typeof options.value } | null>(null);
  return {
    isDown: () => press.current !== null,
    /** A mouse drags at once. A finger may yet be scrolling, until it has gone sideways. */
    isDrag: () => press.current?.isDrag ?? false,
    begin({ clientX, pointerType }: PointerEvent) {
      press.current = { x: clientX, isDrag: pointerType === "mouse", before: options.peek() };
      isPressed.value = true;
    },
    follow({ clientX }: PointerEvent) {
      if (press.current) press.current.isDrag ||= Math.abs(clientX - press.current.x) > SIDEWAYS;
    },
    end() {
      press.current = null;
      isPressed.value = false;
    },
    /** A drag changes the state or the view's own choices, and Python has heard of neither yet. */
    cancel() {
      if (press.current?.isDrag) {
        store?.abandonDrag();
        options.value = press.current.before;
      }
      press.current = null;
      isPressed.value = false;
    },
  };
}

export function useDragging(onMove?: (event: PointerEvent, released: boolean) => void) {
  const press = usePress();
  if (!onMove) return {};
  return {
    onPointerDown(event: PointerEvent) {
      if (event.button) return;
      (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
      press.begin(event);
      if (press.isDrag()) onMove(event, false);
    },
    onPointerMove(event: PointerEvent) {
      press.follow(event);
      if (press.isDrag()) onMove(event, false);
    },
    onPointerUp(event: PointerEvent) {
      if (press.isDown()) onMove(event, true);
      press.end();
    },
    onPointerCancel: press.cancel,
  };
}
