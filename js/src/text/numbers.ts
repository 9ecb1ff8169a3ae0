/** Numbers as text. An undefined value is always a dash. */

import {
  DASH,
  ERRORS_IN_NOISE,
  MOST_DECIMALS,
  MOST_FURTHER,
  NUDGE,
  STEPS_IN_A_GAP,
  UNDER_ONE,
} from "@python/text/numbers.ts";
import type { Estimate } from "../core/stats/intervals.ts";

export type Format = (value: number) => string;

const defined = (format: Format): Format => (value) => {
  if (Number.isNaN(value)) return DASH;
  const text = Number.isFinite(value) ? format(Math.abs(value)) : "∞";
  return (value < 0 && /[1-9∞]/.test(text) ? "−" : "") + text;
};

const wholes = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** To this many significant digits. */
export const roundedTo = (digits: number, value: number): string =>
  String(+value.toPrecision(digits));

const withDecimals = (digits: number, size: number): string =>
  digits ? (size + NUDGE).toFixed(digits) : wholes.format(size + NUDGE);

export const fixed = (digits: number): Format => defined((value) => withDecimals(digits, value));
export const [decimal, thousandths] = [fixed(2), fixed(3)];
export const count = defined((value) =>
  Number.isInteger(value) || value >= 100 ? withDecimals(0, value) : roundedTo(3, value)
);
/** A sum of chances. Its fraction would claim a precision that it does not have. */
export const expectedCount = defined((people) =>
  people > NUDGE && people < 0.5 ? UNDER_ONE : withDecimals(0, people)
);
export const percent = defined((value) => `${withDecimals(1, 100 * value)}%`);
export const points = defined((value) => withDecimals(1, 100 * value));
export const significant = defined((value) => roundedTo(3, value));

/** With further decimals where it would read as a threshold that it is not: 0.798, not 0.80. */
function clearOf(thresholds: number[], decimals: number, size: number): string {
  for (let more = decimals; more <= decimals + MOST_FURTHER; more++) {
    const text = withDecimals(more, size);
    if (thresholds.every((threshold) => text !== withDecimals(more, threshold))) return text;
  }
  return withDecimals(decimals, size);
}

/** A ratio, or an end of its interval, reads as on its true side of 1 and of the tolerance. */
export const ratioFormat = (tolerance: number): Format =>
  defined((ratio) => clearOf([0, tolerance, 1, 1 / tolerance], 2, ratio));

/** A gap in points, which reads as on its true side of a goal. */
export const pointsAgainst = (goal: number): Format =>
  defined((gap) => clearOf([100 * goal], 1, 100 * gap));

/** The ratios that pass. A limit that two decimals would move gets four. */
export const toleranceRange = (tolerance: number): string =>
  [tolerance, 1 / tolerance]
    .map((end) => fixed(Math.abs(100 * end - Math.round(100 * end)) < NUDGE ? 2 : 4)(end))
    .join(" to ");

/** How some figures that are read together, and the gaps between them, are written. */
export interface Digits {
  /** Counted on the figure itself: 2 is a whole percentage. */
  decimals: number;
  /** A figure: "45%". */
  value: Format;
  /** A gap, without its unit: "21.4", for 21.4 points. */
  size: Format;
  /** The least that a gap can be, rounded down. */
  atLeast: Format;
}

/** Under one step it keeps one more decimal, so as not to read as zero. */
function roundedDown(decimals: number, size: number): string {
  if (size * 10 ** decimals + 100 * NUDGE < 1) decimals++;
  return fixed(decimals)(Math.floor(size * 10 ** decimals + 100 * NUDGE) / 10 ** decimals);
}

/**
 * Percentages with so many decimals. A few never read as none, nor most as all.
 * A gap has at least one decimal: "45% against 23%, 21 points" would look like a slip.
 */
export function inPercent(decimals: number): Digits {
  const ofPoints = Math.max(decimals, 1);
  return {
    decimals: decimals + 2,
    value: defined((share) => `${clearOf([0, 100], decimals, 100 * share)}%`),
    size: defined((gap) => clearOf([0], ofPoints, 100 * gap)),
    atLeast: (gap) => roundedDown(ofPoints, 100 * gap),
  };
}

export const inUnits = (decimals: number): Digits => ({
  decimals,
  value: fixed(decimals),
  size: defined((gap) => clearOf([0], decimals, gap)),
  atLeast: (gap) => roundedDown(decimals, gap),
});

/** Two rates that are compared. */
export interface Rates {
  own: number;
  base: number;
  /** The standard error of their gap. Without it, the gap is taken to be real. */
  error?: number;
}

/** The fewest decimals that serve every pair: 45% against 23%, and 1.4% against 0.7%. */
export function rateDigits(pairs: Rates[]): Digits {
  const step = pairs.reduce((least, pair) => Math.min(least, widestStep(pair)), Infinity);
  let decimals = 2;
  while (decimals < MOST_DECIMALS && 10 ** -decimals > step + NUDGE) decimals++;
  return inPercent(decimals - 2);
}

/** The most that one step of the last digit may be worth. */
function widestStep({ own, base, error = 0 }: Rates): number {
  // How far each rate is from 0% or 100%. One that is undefined, or at the very end, needs nothing.
  const rooms = [own, base].filter((rate) => NUDGE < rate && rate < 1 - NUDGE)
    .map((rate) => Math.min(rate, 1 - rate));
  if (!rooms.length) return Infinity;
  // The rate that is further from the end gets two digits of its own, and the nearer at least one.
  const step = Math.min(Math.max(...rooms) / 10, ...rooms);
  let gap = Math.abs(own - base);
  if (ERRORS_IN_NOISE * error > gap) gap = ERRORS_IN_NOISE * error;
  return gap > NUDGE ? Math.min(step, gap / STEPS_IN_A_GAP) : step;
}

/** A rate that stands alone. */
export const share: Format = (rate) => rateDigits([{ own: rate, base: NaN }]).value(rate);

/** One of a series that runs from rare to common: a decimal, or two digits of its own. */
export const fineShare: Format = (rate) =>
  finest([inPercent(1), rateDigits([{ own: rate, base: NaN }])]).value(rate);

/** For several sets of figures in one table. */
export const finest = (each: Digits[]): Digits =>
  each.reduce((best, digits) => digits.decimals > best.decimals ? digits : best);

export const signed = (format: Format): Format => (value) =>
  (value > 0 && /[1-9]/.test(format(value)) ? "+" : "") + format(value);

export const pValue: Format = (value) => value < 0.001 ? "<0.001" : thousandths(value);

export const interval = ({ low, high }: Estimate, format: Format): string =>
  Number.isNaN(low) || Number.isNaN(high) ? "" : `${format(low)} to ${format(high)}`;

export const withInterval = (estimate: Estimate, format: Format): string =>
  format(estimate.value) + (interval(estimate, format) && ` (${interval(estimate, format)})`);

/** Enough decimals to show a thousandth of this range. */
export const onScale = (width: number): Digits =>
  inUnits(Math.min(Math.max(3 - Math.floor(Math.log10(width || 1)), 0), MOST_DECIMALS));
