/** Resting the focus on what is around a control, where no key changes anything. */

export function withAncestors(element: HTMLElement | null): HTMLElement[] {
  return element ? [element, ...withAncestors(element.parentElement)] : [];
}

const isDrawn = (element: Element): boolean => element.getClientRects().length > 0;

/** The first that is drawn and not disabled. */
export function focusFirstOf(elements: HTMLElement[]): void {
  const element = elements.find((each) => isDrawn(each) && !each.matches(":disabled"));
  if (!element) return;
  const isControl = element.tabIndex >= 0;
  if (!isControl) element.setAttribute("tabindex", "-1");
  element.focus({ preventScroll: true });
}

/** A focused box of numbers would take a wheel notch for a step. */
export function leaveOnWheel({ currentTarget }: WheelEvent): void {
  const box = currentTarget as HTMLElement;
  if (box.matches(":focus")) focusFirstOf(withAncestors(box.parentElement));
}
