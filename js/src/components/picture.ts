/** A view's charts as one picture, under its sentence. */

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 16;

export function panelSvg(panel: HTMLElement, caption: string): SVGSVGElement {
  const origin = panel.getBoundingClientRect();
  const { color, fontFamily, backgroundColor } = getComputedStyle(panel);
  const picture = document.createElementNS(SVG, "svg");
  const add = (tag: string, attributes: Record<string, string | number>, text = "") => {
    const element = picture.appendChild(document.createElementNS(SVG, tag));
    for (const [name, value] of Object.entries(attributes)) {
      element.setAttribute(name, String(value));
    }
    element.textContent = text;
  };
  add("rect", { width: "100%", height: "100%", fill: backgroundColor });
  const type = { fill: color, "font-family": fontFamily, "font-size": 13 };

  const lines =
    caption.match(new RegExp(`\\S.{0,${Math.floor(origin.width / 7.5)}}(?=\\s|$)|\\S+`, "g")) ?? [];
  lines.forEach((line, row) =>
    add("text", { ...type, x: MARGIN, y: 24 + 18 * row, "font-weight": 600 }, line)
  );

  const parts = [...panel.querySelectorAll<SVGElement>(".fw-chart svg")];
  const top = Math.min(...parts.map((part) => part.getBoundingClientRect().top));
  let bottom = 0;
  for (const part of parts) {
    const box = part.getBoundingClientRect();
    const [x, y] = [box.left - origin.left + MARGIN, box.top - top + 28 + 18 * lines.length];
    const copy = picture.appendChild(part.cloneNode(true) as SVGElement);
    copy.setAttribute("x", String(x));
    copy.setAttribute("y", String(y));
    bottom = Math.max(bottom, y + box.height);
  }
  picture.setAttribute("width", String(Math.ceil(origin.width) + 2 * MARGIN));
  picture.setAttribute("height", String(Math.ceil(bottom) + MARGIN));
  return picture;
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
