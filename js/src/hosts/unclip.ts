/**
 * Jupyter's outputs are scroll boxes that never scroll, which would keep the Explorer's slider from
 * sticking. This marks them for the style sheet: `:has()` would be matched again on every move.
 */
export function unclipOutput(element: Element, closed: AbortSignal): void {
  const arrival = new IntersectionObserver(() => {
    if (element.isConnected) element.closest(".jp-OutputArea")?.classList.add("fw-unclipped");
  });
  arrival.observe(element);
  closed.addEventListener("abort", () => {
    element.closest(".jp-OutputArea")?.classList.remove("fw-unclipped");
    arrival.disconnect();
  });
}
