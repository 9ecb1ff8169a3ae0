/** Numbers as text. An undefined value is always a dash. */

import { DASH, NUDGE } from "@python/text/numbers.ts";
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

/** A whole percentage, unless that would turn a few into none or most into all. */
export const roughPercent = defined((value) => {
  const whole = Math.round(100 * value + NUDGE);
  if (whole === 0) return `${roundedTo(1, 100 * value)}%`;
  return `${whole === 100 ? Math.floor(1000 * value) / 10 : wholes.format(whole)}%`;
});

export const signed = (format: Format): Format => (value) =>
  (value > 0 && /[1-9]/.test(format(value)) ? "+" : "") + format(value);

export const pValue: Format = (value) => value < 0.001 ? "<0.001" : thousandths(value);

export const interval = ({ low, high }: Estimate, format: Format): string =>
  Number.isNaN(low) || Number.isNaN(high) ? "" : `${format(low)} to ${format(high)}`;

export const withInterval = (estimate: Estimate, format: Format): string =>
  format(estimate.value) + (interval(estimate, format) && ` (${interval(estimate, format)})`);

/** Enough decimals to show a hundredth of this range. */
export const onScale = (width: number): Format =>
  fixed(Math.min(Math.max(3 - Math.floor(Math.log10(width || 1)), 0), 8));
