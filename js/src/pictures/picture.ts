/**
 * What the browser has laid out, traced as plain SVG and cropped to what is drawn.
 * A foreignObject would be shorter, but word processors and LaTeX do not draw one.
 */

import { add, plainColor, SVG } from "./elements.ts";
import { traceText } from "./text.ts";

const MARGIN = 8;
const DRAWN_STYLES = [
  "fill",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linecap",
  "stroke-opacity",
  "opacity",
  "vector-effect",
];
const TEXT_STYLES = ["font-family", "font-size", "font-weight"];

export function traced(sheet: HTMLElement): SVGSVGElement {
  const picture = document.createElementNS(SVG, "svg");
  const paper = add(picture, "rect", { fill: "#ffffff" });
  const boxes: DOMRect[] = [];
  sheet.normalize();
  for (const child of sheet.childNodes) trace(child, picture, boxes);

  const edge = (side: "left" | "top" | "right" | "bottom") => boxes.map((box) => box[side]);
  const [x, y] = [edge("left"), edge("top")].map((all) => Math.floor(Math.min(...all)) - MARGIN);
  const width = Math.ceil(Math.max(...edge("right"))) + MARGIN - x;
  const height = Math.ceil(Math.max(...edge("bottom"))) + MARGIN - y;
  for (const [name, value] of Object.entries({ x, y, width, height })) {
    paper.setAttribute(name, String(value));
  }
  for (
    const [name, value] of Object.entries({
      width,
      height,
      viewBox: [x, y, width, height].join(" "),
    })
  ) {
    picture.setAttribute(name, String(value));
  }
  return picture;
}

/** `boxes` collects where something is drawn. */
function trace(node: Node, picture: SVGElement, boxes: DOMRect[]): void {
  if (node instanceof Text) return void boxes.push(...traceText(node, picture));
  if (node instanceof SVGSVGElement) return void boxes.push(...traceDrawing(node, picture));
  if (!(node instanceof HTMLElement) || !node.checkVisibility()) return;
  if (traceBox(node, picture)) boxes.push(node.getBoundingClientRect());
  for (const child of node.childNodes) trace(child, picture, boxes);
}

/** An element's background and borders. Returns whether it has any. */
function traceBox(element: HTMLElement, picture: SVGElement): boolean {
  const style = getComputedStyle(element);
  const before = picture.childElementCount;
  const { x, y, width, height } = element.getBoundingClientRect();
  const rx = Math.min(parseFloat(style.borderBottomLeftRadius), height / 2);
  const stripe = style.backgroundImage.includes("repeating") && style.getPropertyValue("--tone");
  const color = plainColor(stripe || style.backgroundColor);
  if (color !== "none" && color !== "#ffffff") {
    const fill = stripe || isMasked(style) ? stripes(picture, color) : color;
    add(picture, "rect", { x, y, width, height, rx, fill, opacity: style.opacity });
  }
  for (const side of ["top", "bottom", "left"]) {
    const thickness = parseFloat(style.getPropertyValue(`border-${side}-width`));
    const fill = plainColor(style.getPropertyValue(`border-${side}-color`));
    if (!thickness || fill === "none") continue;
    const top = side === "bottom" ? y + height - thickness : y;
    const size = side === "left" ? { width: thickness, height } : { width, height: thickness };
    add(picture, "rect", { x, y: top, ...size, fill });
  }
  return picture.childElementCount > before;
}

const isMasked = (style: CSSStyleDeclaration): boolean => style.maskImage.includes("repeating");

function stripes(picture: SVGElement, fill: string): string {
  const id = `stripes-${fill.slice(1)}`;
  if (!picture.querySelector(`#${id}`)) {
    const tile = {
      id,
      width: 4.5,
      height: 4.5,
      patternUnits: "userSpaceOnUse",
      patternTransform: "rotate(45)",
    };
    add(add(picture, "pattern", tile), "rect", { width: 1.3, height: 4.5, fill });
  }
  return `url(#${id})`;
}

/** A chart or another SVG, with what the style sheet gave it written in. */
function traceDrawing(drawing: SVGSVGElement, picture: SVGElement): DOMRect[] {
  const box = drawing.getBoundingClientRect();
  const style = getComputedStyle(drawing);
  const { x, y, width, height } = box;
  const copy = drawing.cloneNode(true) as SVGSVGElement;
  for (const name of ["class", "style"]) copy.removeAttribute(name);
  for (const [name, value] of Object.entries({ x, y, width, height })) {
    copy.setAttribute(name, String(value));
  }
  if (drawing.closest(".fw-chart")) {
    picture.append(copy);
    const marks = drawing.querySelectorAll(
      ".role-axis text, .role-legend text, .mark-text text, line",
    );
    return [...marks].map((mark) => mark.getBoundingClientRect()).filter((each) =>
      each.width || each.height
    );
  }
  const copies = copy.querySelectorAll("*");
  drawing.querySelectorAll("*").forEach((part, at) => writeStyles(part, copies[at]));

  const isFlipped = style.transform !== "none";
  const layer = add(picture, "g", { opacity: style.opacity });
  if (isFlipped) layer.setAttribute("transform", `matrix(1 0 0 -1 0 ${2 * y + height})`);
  // The histogram shows each layer on one side of the cutoff.
  const [, right = 0, , left = 0] =
    style.clipPath.match(/[\d.]+(?=%|px)/g)?.map((share) => +share / 100) ?? [];
  const visible = { x: x + left * width, y, width: Math.max(1 - left - right, 0) * width, height };
  const id = `part-${picture.childElementCount}`;
  if (style.clipPath !== "none") {
    add(add(picture, "clipPath", { id }), "rect", visible);
    layer.setAttribute("clip-path", `url(#${id})`);
  }
  copy.setAttribute("overflow", style.overflow);
  if (isMasked(style)) {
    // The bars are stretched, and a pattern that filled them would be too.
    for (const part of copies) part.setAttribute("fill", "#ffffff");
    add(picture, "mask", { id: `${id}-bars` }).append(copy);
    add(layer, "rect", {
      ...visible,
      fill: stripes(picture, plainColor(style.fill)),
      mask: `url(#${id}-bars)`,
    });
  } else layer.append(copy);
  return [box];
}

function writeStyles(part: Element, copy: Element): void {
  const style = getComputedStyle(part);
  for (const name of ["class", "style"]) copy.removeAttribute(name);
  for (const name of [...DRAWN_STYLES, ...part.tagName === "text" ? TEXT_STYLES : []]) {
    const value = style.getPropertyValue(name);
    copy.setAttribute(name, ["fill", "stroke"].includes(name) ? plainColor(value) : value);
  }
  if (!copy.hasAttribute("transform") && style.transform !== "none") {
    copy.setAttribute("transform", style.transform);
  }
}

export const svgText = (picture: SVGSVGElement): string =>
  new XMLSerializer().serializeToString(picture);

export async function toPng(picture: SVGSVGElement): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svgText(picture))}`;
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
