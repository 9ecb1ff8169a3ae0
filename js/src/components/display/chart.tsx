/** A live chart. A drag only swaps the data sets that moved. */

import { useIsInSight } from "./sight.ts";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { logger, type View, Warn } from "vega";
import { type Figure, valueAlong } from "../../charts/figure.ts";
import { layoutOf } from "../../charts/layout.ts";
import { renamed } from "../../charts/renaming.ts";
import { createView, parameters } from "../../charts/with_parameters.ts";
import { useSurroundings } from "../../store/context.ts";
import { messageOf } from "../../store/kernel.ts";
import { useDragging, useHeldDomain } from "./dragging.ts";
import { useSmallNames } from "./marks.tsx";
import { Notice } from "../frame/notices.tsx";

interface Props {
  figure: Figure;
  onDrag?(x: number, y: number, released: boolean): void;
}

interface Running {
  view: View;
  /** What Vega has been given so far. */
  parameters: Record<string, string>;
  data: Figure["data"];
  work: Promise<unknown>;
}

export function Chart({ figure: given, onDrag }: Props) {
  const x = { ...given.x, domain: useHeldDomain(given.x.domain) };
  const y = { ...given.y, domain: useHeldDomain(given.y.domain) };
  const figure = renamed({ ...given, x, y }, useSmallNames());
  const { theme, store } = useSurroundings();
  const holder = useRef<HTMLDivElement>(null);
  const running = useRef<Running>(null);
  const width = useWidth(holder);
  const isVisible = useIsInSight(holder);
  const [error, setError] = useState("");
  const { padding, height } = layoutOf(figure, width);
  // Other series get a new view: Vega cannot take away a line whose name is "__proto__".
  const series = JSON.stringify(figure.series.map(({ label }) => label));

  useLayoutEffect(() => {
    if (!width || !holder.current) return;
    // Vega relabels its container, so it gets one of its own.
    const canvas = document.createElement("div");
    canvas.ariaHidden = "true";
    holder.current.replaceChildren(canvas);
    const { fontFamily } = getComputedStyle(holder.current);
    const view = createView(canvas, figure.family, fontFamily, theme.value);
    view.logger(Object.assign(logger(Warn), {
      error(fault: unknown) {
        setError(messageOf(fault));
        return view.logger();
      },
    }));
    running.current = { view, parameters: {}, data: {}, work: Promise.resolve() };
    setError("");
    return () => {
      running.current = null;
      view.finalize();
    };
  }, [figure.family, series, width > 0, theme.value]);

  useLayoutEffect(() => {
    const chart = running.current;
    if (!chart) return;
    if (!isVisible && store?.isDragging) return; // Out of sight, it can wait for the release.
    const values = Object.entries(parameters(figure, width, theme.value))
      .filter(([name, value]) => chart.parameters[name] !== JSON.stringify(value));
    const sets = Object.entries(figure.data).filter(([name]) =>
      chart.data[name] !== given.data[name]
    );
    for (const [name, value] of values) chart.parameters[name] = JSON.stringify(value);
    chart.data = given.data;
    if (!values.length && !sets.length) return;
    chart.work = chart.work.then(() => {
      if (running.current !== chart) return;
      for (const [name, value] of values) chart.view.signal(name, value);
      for (const [name, rows] of sets) chart.view.data(name, rows.map((row) => ({ ...row })));
      return chart.view.runAsync();
    }).catch((fault) => setError(messageOf(fault)));
  });

  const point = (event: PointerEvent, released: boolean) => {
    const box = event.currentTarget as HTMLElement;
    const { left, top } = box.getBoundingClientRect();
    const along = ({ domain }: Figure["x"], share: number) => valueAlong(domain.map(Number), share);
    const across = (event.clientX - left - padding.left) / (width - padding.left - padding.right);
    const up = 1 - (event.clientY - top - padding.top) / height;
    onDrag?.(along(figure.x, across), along(figure.y, up), released);
  };
  const dragging = useDragging(onDrag && point);

  return (
    <>
      {error && <Notice kind="error">This chart could not be drawn: {error}</Notice>}
      <div
        ref={holder}
        class={onDrag ? "fw-chart draggable" : "fw-chart"}
        role="img"
        aria-label={figure.label}
        style={{ height: `${height + padding.top + padding.bottom}px` }}
        {...dragging}
      />
    </>
  );
}

function useWidth(holder: { current: HTMLElement | null }): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const sizes = new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width) setWidth(Math.floor(contentRect.width));
    });
    if (holder.current) sizes.observe(holder.current);
    return () => sizes.disconnect();
  }, []);
  return width;
}
