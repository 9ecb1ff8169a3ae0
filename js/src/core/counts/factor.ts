/** What people read for a group, or for one level. */

import { BIN, BIN_DIGITS, BIN_ENDS, LONG_NUMBER } from "@python/core/counts/factor.ts";

const [IS_BIN, IS_LONG] = [new RegExp(`^(?:${BIN})$`), new RegExp(LONG_NUMBER)];

export const labelOf = (labels: readonly string[]): string => labels.map(readable).join(" · ");

/** A quantile bin's label holds every digit of its edges, since files know it by that. */
export function readable(label: string): string {
  const edges = IS_BIN.exec(label)?.slice(1).filter(Boolean).map(Number);
  if (!edges || !IS_LONG.test(label.replaceAll(".", ""))) return label;
  let texts: string[] = [];
  for (
    let digits = BIN_DIGITS as number;
    digits < 17 && new Set(texts).size < edges.length;
    digits++
  ) {
    texts = edges.map((edge) => {
      const decimals = Math.max(digits - 1 - Math.floor(Math.log10(Math.abs(edge) || 1)), 0);
      return (edge * (1 + 1e-12)).toLocaleString("en-US", { maximumFractionDigits: decimals });
    });
  }
  return texts.length > 1
    ? texts.join(" to ")
    : BIN_ENDS[label[0] as "<" | ">"].replace("{edge}", texts[0]);
}
