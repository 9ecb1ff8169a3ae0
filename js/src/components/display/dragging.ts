/** Dragging inside a picture, in a way that leaves a finger free to scroll. */

import { useRef } from "preact/hooks";
import { useStore } from "../../store/context.ts";

/** How far a finger goes sideways before it drags. Upwards, the browser takes it for a scroll. */
const SIDEWAYS = 8;

export function useDragging(onMove?: (event: PointerEvent, released: boolean) => void) {
  const store = useStore();
  const press = useRef<{ x: number; isDrag: boolean } | null>(null);
  if (!onMove) return {};
  return {
    onPointerDown(event: PointerEvent) {
      if (event.button) return;
      (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
      press.current = { x: event.clientX, isDrag: event.pointerType !== "touch" };
      if (press.current.isDrag) onMove(event, false);
    },
    onPointerMove(event: PointerEvent) {
      if (!press.current) return;
      press.current.isDrag ||= Math.abs(event.clientX - press.current.x) > SIDEWAYS;
      if (press.current.isDrag) onMove(event, false);
    },
    onPointerUp(event: PointerEvent) {
      if (press.current) onMove(event, true);
      press.current = null;
    },
    onPointerCancel() {
      press.current = null;
      store.abandonDrag();
    },
  };
}
