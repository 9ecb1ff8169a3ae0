/** A live chart. It is compiled when its frame changes; a drag only swaps the data that moved. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { logger, type View, Warn } from "vega";
import { clamp } from "../core/arrays.ts";
import type { Json } from "../core/wire.ts";
import { useStyles, useSurroundings } from "../store/context.ts";
import { messageOf } from "../store/store.ts";
import type { Series } from "./marks.tsx";
import { Notice } from "./notices.tsx";
import { createView } from "./vega.ts";

export interface ChartProps {
  template: "intervals" | "curves" | "strata" | "histograms" | "plane";
  label: string;
  series: Series[];
  blanks: Json & { x_domain?: number[]; y_domain?: number[]; height?: number };
  /** A dataset is sent to Vega again only when it is a new array. */
  data: Record<string, object[]>;
  left?: number;
  right?: number;
  onDrag?(x: number, y: number, released: boolean): void;
}

export function Chart(props: ChartProps) {
  const { kit, isDark, store } = useSurroundings();
  const styles = props.series.map(({ rank }) => rank).map(useStyles());
  const holder = useRef<HTMLDivElement>(null);
  const live = useRef<{ view: View; shown: ChartProps["data"]; work: Promise<unknown> }>(null);
  const [width, isVisible] = usePresence(holder);
  const [error, setError] = useState("");

  const padding = { left: props.left ?? 60, right: props.right ?? 14, top: 8, bottom: 42 };
  const height = props.blanks.height ?? kit.defaults.height as number;
  const blanks = {
    groups: props.series.map(({ label }) => label),
    colors: styles.map(({ color }) => color),
    shapes: styles.map(({ shape }) => shape),
    dashes: styles.map(({ dash }) => dash),
    ...props.blanks,
  };
  const frame = JSON.stringify([props.template, blanks, width, padding, isDark.value]);

  useLayoutEffect(() => {
    if (!width || !holder.current) return;
    const { fontFamily: font } = getComputedStyle(holder.current);
    const given = { width, font, padding, isDark: isDark.value };
    // Vega relabels its container, so it gets one of its own.
    const canvas = document.createElement("div");
    canvas.ariaHidden = "true";
    holder.current.replaceChildren(canvas);
    const view = createView(canvas, kit, props.template, blanks, given);
    view.logger(Object.assign(logger(Warn), {
      error(fault: unknown) {
        setError(messageOf(fault));
        return view.logger();
      },
    }));
    live.current = { view, shown: {}, work: Promise.resolve() };
    setError("");
    return () => {
      live.current = null;
      view.finalize();
    };
  }, [frame]);

  useLayoutEffect(() => {
    const chart = live.current;
    if (!chart) return;
    if (!isVisible && store?.isDragging) return; // Out of sight, it can wait for the release.
    const fresh = Object.entries(props.data).filter(([name, rows]) => chart.shown[name] !== rows);
    chart.shown = props.data;
    if (!fresh.length) return;
    chart.work = chart.work.then(() => {
      if (live.current !== chart) return;
      for (const [name, rows] of fresh) chart.view.data(name, rows.map((row) => ({ ...row })));
      return chart.view.runAsync();
    }).catch((fault) => setError(messageOf(fault)));
  });

  const point = (event: PointerEvent, released: boolean) => {
    const box = event.currentTarget as HTMLElement;
    if (!props.onDrag || !box.hasPointerCapture(event.pointerId)) return;
    const { left, top } = box.getBoundingClientRect();
    const along = ([from, to]: number[] = [0, 1], share: number) =>
      from + (to - from) * clamp(share, 0, 1);
    props.onDrag(
      along(
        props.blanks.x_domain,
        (event.clientX - left - padding.left) / (width - padding.left - padding.right),
      ),
      along(props.blanks.y_domain, 1 - (event.clientY - top - padding.top) / height),
      released,
    );
  };

  return (
    <>
      {error && <Notice kind="error">This chart could not be drawn: {error}</Notice>}
      <div
        ref={holder}
        class={props.onDrag ? "fw-chart draggable" : "fw-chart"}
        role="img"
        aria-label={props.label}
        style={{ height: `${height + padding.top + padding.bottom}px` }}
        onPointerDown={(event) => {
          if (!props.onDrag || event.button) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          point(event, false);
        }}
        onPointerMove={(event) => point(event, false)}
        onPointerUp={(event) => point(event, true)}
        onPointerCancel={(event) => point(event, true)}
      />
    </>
  );
}

function usePresence(holder: { current: HTMLElement | null }): [number, boolean] {
  const [width, setWidth] = useState(0);
  const [isVisible, setVisible] = useState(true);
  useLayoutEffect(() => {
    const sizes = new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width) setWidth(Math.floor(contentRect.width));
    });
    const sights = new IntersectionObserver((entries) =>
      setVisible(!!entries.at(-1)?.isIntersecting)
    );
    for (const observer of [sizes, sights]) if (holder.current) observer.observe(holder.current);
    return () => [sizes, sights].forEach((observer) => observer.disconnect());
  }, []);
  return [width, isVisible];
}
