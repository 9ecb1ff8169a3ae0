/** What people read for a group, or for one level. */

import { BIN, BIN_DIGITS, BIN_ENDS, LONG_NUMBER } from "@python/core/counts/factor.ts";

const IS_BIN = new RegExp(`^(?:${BIN})$`);
const HAS_LONG_NUMBER = new RegExp(LONG_NUMBER);
const MOST_DIGITS = 16;

export const labelOf = (labels: readonly string[]): string => labels.map(readable).join(" · ");

/**
 * A quantile bin's label holds every digit of its edges, since files know it by that. For people,
 * long edges are rounded. Any other label stays as it is.
 */
export function readable(label: string): string {
  const bin = IS_BIN.exec(label);
  if (!bin || !HAS_LONG_NUMBER.test(label.replaceAll(".", ""))) return label;
  const edges = bin.slice(1).filter(Boolean).map(Number);
  const texts = roundedApart(edges);
  if (texts.length > 1) return texts.join(" to ");
  return BIN_ENDS[label[0] as "<" | ">"].replace("{edge}", texts[0]);
}

/** The edges with the fewest digits that keep them distinct. */
function roundedApart(edges: number[]): string[] {
  for (let digits = BIN_DIGITS;; digits++) {
    const texts = edges.map((edge) => rounded(edge, digits));
    if (new Set(texts).size === edges.length || digits === MOST_DIGITS) return texts;
  }
}

/** To so many significant digits, though no digit before the decimal point is ever dropped. */
function rounded(edge: number, digits: number): string {
  const magnitude = Math.floor(Math.log10(Math.abs(edge) || 1));
  const decimals = Math.max(digits - 1 - magnitude, 0);
  // The nudge makes a half go up in both languages, however it is held in binary.
  return (edge * (1 + 1e-12)).toLocaleString("en-US", { maximumFractionDigits: decimals });
}
