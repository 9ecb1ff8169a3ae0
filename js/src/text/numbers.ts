/** Numbers as text. An undefined value is always a dash. */

import {
  DASH,
  ERRORS_IN_NOISE,
  MOST_DECIMALS,
  MOST_FURTHER,
  NUDGE,
  STEPS_IN_A_GAP,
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
export class Digits {
  constructor(
    /** Counted on the figure itself: 2 is a whole percentage. */
    readonly decimals: number,
    /** A figure: "45%". */
    readonly value: Format,
    /** A gap, without its unit: "22", for 22 points. */
    readonly size: Format,
  ) {}

  /** Between two figures as they are written, so that a reader who subtracts them agrees. */
  gap(own: number, base: number): number {
    return this.#asWritten(own) - this.#asWritten(base);
  }

  /** That gap and the ends of its interval, which rounding must not leave it outside. */
  gapWithin(own: number, base: number, { low, high }: Omit<Estimate, "value">): Estimate {
    const value = this.gap(own, base);
    return { value, low: value < low ? value : low, high: value > high ? value : high };
  }

  /** The least that a gap can be, rounded down. Under one step it keeps one more decimal. */
  atLeast(gap: number): string {
    let steps = 10 ** this.decimals;
    if (gap * steps + NUDGE < 1) steps *= 10;
    return this.size(Math.floor(gap * steps + NUDGE) / steps);
  }

  #asWritten(value: number): number {
    const steps = 10 ** this.decimals;
    return Math.sign(value) * Math.floor((Math.abs(value) + NUDGE) * steps + 0.5) / steps;
  }
}

/** Percentages with so many decimals. A few never read as none, nor most as all. */
export const inPercent = (decimals: number): Digits =>
  new Digits(
    decimals + 2,
    defined((share) => `${clearOf([0, 100], decimals, 100 * share)}%`),
    defined((gap) => clearOf([0], decimals, 100 * gap)),
  );

export const inUnits = (decimals: number): Digits =>
  new Digits(decimals, fixed(decimals), defined((gap) => clearOf([0], decimals, gap)));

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
