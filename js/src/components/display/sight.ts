/** What is out of sight need not follow a drag: it catches up on release, or when it is seen. */

import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Comparison } from "../../core/comparison.ts";
import { useStore } from "../../store/context.ts";

export function useIsInSight(element: RefObject<HTMLElement | null>): boolean {
  const [isInSight, setInSight] = useState(true);
  useLayoutEffect(() => {
    const sights = new IntersectionObserver((entries) =>
      setInSight(!!entries.at(-1)?.isIntersecting)
    );
    if (element.current) sights.observe(element.current);
    return () => sights.disconnect();
  }, []);
  return isInSight;
}

export function useComparisonInSight(element: RefObject<HTMLElement | null>): Comparison {
  const { now, settled } = useStore();
  return (useIsInSight(element) ? now : settled).value;
}
