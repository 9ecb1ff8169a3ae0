/** How a group looks. */

import { COLORS, DASHES, SHAPES } from "@python/charts/palette.ts";

export type Theme = keyof typeof COLORS;

export function styleOf(rank: number, theme: Theme) {
  const picked = <T>(choices: readonly T[]): T => choices[rank % choices.length];
  return {
    color: picked<string>(COLORS[theme]),
    shape: picked(SHAPES),
    dash: picked<readonly number[]>(DASHES),
  };
}
