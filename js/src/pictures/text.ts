/** Text as the browser has wrapped it, as one SVG element for each line. */

import { add, plainColor, scratch } from "./elements.ts";

/** Returns where the lines are. */
export function traceText(node: Text, picture: SVGElement): DOMRect[] {
  const { color, fontFamily, fontSize, fontWeight } = getComputedStyle(
    node.parentElement as Element,
  );
  scratch().font = `${fontWeight} ${fontSize} ${fontFamily}`;
  const { fontBoundingBoxAscent } = scratch().measureText("x");
  return linesOf(node).map((line) => {
    const box = line.getBoundingClientRect();
    add(picture, "text", {
      x: box.left,
      y: box.top + fontBoundingBoxAscent,
      fill: plainColor(color),
      "font-family": fontFamily,
      "font-size": fontSize,
      "font-weight": fontWeight,
      // The line then keeps its place where the font is missing.
      textLength: box.width,
      lengthAdjust: "spacingAndGlyphs",
      // XML has no way to write a control character.
    }).textContent = line.toString().replace(/\p{Cc}/gu, " ").toWellFormed();
    picture.append("\n");
    return box;
  });
}

function linesOf(node: Text): Range[] {
  const lines: Range[] = [];
  let bottom = -Infinity;
  for (const { 0: sign, index } of node.data.matchAll(/\S/gu)) {
    const range = new Range();
    range.setStart(node, index);
    range.setEnd(node, index + sign.length);
    const box = range.getBoundingClientRect();
    if (box.top + box.height / 2 > bottom) {
      lines.push(range);
      bottom = box.bottom;
    } else lines[lines.length - 1].setEnd(node, index + sign.length);
  }
  return lines;
}
