/** The normal, t and beta distributions, to about twelve digits. Python takes them from SciPy. */

import { remember } from "../arrays.ts";

/** From here upwards, the few terms of Stirling's series that are used give every digit. */
const STIRLING_FROM = 20;
const HALVINGS = 48;
/** Stands in for a zero that would be divided by. */
const TINY = 1e-300;

/** The chance that a standard normal is further from zero than `statistic`. That is erfc(x). */
export function normalP(statistic: number): number {
  const x = Math.abs(statistic) / Math.SQRT2;
  const density = Math.exp(-x * x) / Math.sqrt(Math.PI);
  if (x < 2) {
    // The power series of erf. Further out, subtracting it from 1 would lose digits.
    let term = x;
    let series = x;
    for (let k = 1; term > 1e-17 * series; k++) {
      term *= 2 * x * x / (2 * k + 1);
      series += term;
    }
    return 1 - 2 * density * series;
  }
  // Laplace's continued fraction, worked from its 80th level outwards.
  let fraction = x;
  for (let k = 80; k > 0; k--) fraction = x + k / 2 / fraction;
  return density / fraction;
}

export const normalCdf = (z: number): number => z < 0 ? normalP(z) / 2 : 1 - normalP(z) / 2;

export const normalQuantile = (share: number): number =>
  Math.sign(share - 0.5) * criticalValue(normalP, 2 * Math.min(share, 1 - share));

const zValues = new Map<number, number>();

/** How many standard errors an interval at this confidence reaches on either side. */
export const zValue = (confidence: number): number =>
  remember(zValues, confidence, () => criticalValue(normalP, 1 - confidence));

/** The chance that Student's t is further from zero than `statistic`. */
export function studentP(statistic: number, freedom: number): number {
  // It is the share of a beta distribution, with parameters a and ½, that lies below x.
  const a = freedom / 2;
  const ratio = statistic ** 2 / freedom;
  const x = 1 / (1 + ratio);
  const oneLessX = ratio / (1 + ratio);
  const front = Math.exp(logGammaHalfStep(a) - a * Math.log1p(ratio)) *
    Math.sqrt(oneLessX / Math.PI);
  return convergesQuickly(x, a, 0.5)
    ? front * betaFraction(x, a, 0.5) / a
    : 1 - 2 * front * betaFraction(oneLessX, 0.5, a);
}

export const tValue = (confidence: number, freedom: number): number =>
  criticalValue((statistic) => studentP(statistic, freedom), 1 - confidence);

/** The value below which this share of a beta distribution lies, for b of 1 or more. */
export function betaQuantile(share: number, a: number, b: number): number {
  const logScale = logGamma(a + b) - logGamma(a) - logGamma(b);
  // Start about two standard deviations below the mean.
  let x = a / (a + b) * Math.exp(-2 * Math.sqrt(b / (a * (a + b + 1))));
  // Newton's method on the logs of x and of the share below it. That curve is concave, so the
  // method cannot overshoot twice.
  for (let round = 0; round < 50; round++) {
    const logFront = logScale + a * Math.log(x) + b * Math.log1p(-x);
    const logBelow = convergesQuickly(x, a, b)
      ? logFront + Math.log(betaFraction(x, a, b) / a)
      : Math.log1p(-Math.exp(logFront) * betaFraction(1 - x, b, a) / b);
    const step = (Math.log(share) - logBelow) * (1 - x) * Math.exp(logBelow - logFront);
    x *= Math.exp(step);
    const isStillMoving = Math.abs(step) > 1e-10 && x > 0;
    if (!isStillMoving) break;
  }
  return x;
}

/** The statistic whose two-sided p-value is `p`, by bisection. */
function criticalValue(pValue: (statistic: number) => number, p: number): number {
  let low = 0;
  let high = 4;
  while (pValue(high) > p && high < 1e300) {
    low = high;
    high *= 4;
  }
  for (let step = 0; step < HALVINGS; step++) {
    const middle = (low + high) / 2;
    if (pValue(middle) > p) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

/** Whether `betaFraction` does. Otherwise it does for the upper tail, with a and b swapped. */
const convergesQuickly = (x: number, a: number, b: number): boolean => x < (a + 1) / (a + b + 2);

/** The continued fraction of the incomplete beta function, by Lentz's method. */
function betaFraction(x: number, a: number, b: number): number {
  let value = 1;
  // The ratios of successive numerators, and of successive denominators.
  let top = 1;
  let bottom = 0;
  for (let k = 1; k < 20000; k++) {
    const m = k >> 1;
    const isOdd = k % 2 === 1;
    const term = isOdd
      ? -(a + m) * (a + b + m) * x / ((a + k - 1) * (a + k))
      : m * (b - m) * x / ((a + k - 1) * (a + k));
    bottom = 1 / (1 + term * bottom || TINY);
    top = 1 + term / top || TINY;
    value *= top * bottom;
    if (isOdd && Math.abs(top * bottom - 1) < 1e-15) break;
  }
  return 1 / value;
}

/** log Γ(a), by Stirling's series after shifting a upwards. */
function logGamma(a: number): number {
  if (a < STIRLING_FROM) return logGamma(a + 1) - Math.log(a);
  return (a - 0.5) * Math.log(a) - a + Math.log(2 * Math.PI) / 2 + 1 / (12 * a) -
    1 / (360 * a ** 3) + 1 / (1260 * a ** 5) - 1 / (1680 * a ** 7);
}

/** log Γ(a + ½) − log Γ(a). For a large a, subtracting the two would lose digits. */
function logGammaHalfStep(a: number): number {
  if (a < STIRLING_FROM) return logGammaHalfStep(a + 1) - Math.log1p(0.5 / a);
  return Math.log(a) / 2 - 1 / (8 * a) + 1 / (192 * a ** 3) - 1 / (640 * a ** 5) +
    17 / (14336 * a ** 7);
}
