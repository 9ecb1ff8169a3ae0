/** SVG elements, in terms that any program can draw. */

export const SVG = "http://www.w3.org/2000/svg";

export function add(
  parent: Element,
  tag: string,
  attributes: Record<string, string | number>,
): SVGElement {
  const element = parent.appendChild(document.createElementNS(SVG, tag));
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(typeof value === "number" ? +value.toFixed(2) : value));
  }
  return element;
}

let canvas: OffscreenCanvasRenderingContext2D | undefined;

/** For reading colours and measuring fonts. */
export const scratch = (): OffscreenCanvasRenderingContext2D =>
  canvas ??= new OffscreenCanvas(1, 1).getContext("2d", {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;

/** Any CSS colour as "#rrggbb", or "none". Painting a pixel reads every syntax. */
export function plainColor(color: string): string {
  if (color === "none") return color;
  scratch().clearRect(0, 0, 1, 1);
  scratch().fillStyle = color;
  scratch().fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = scratch().getImageData(0, 0, 1, 1).data;
  return alpha > 127
    ? `#${[red, green, blue].map((part) => part.toString(16).padStart(2, "0")).join("")}`
    : "none";
}
