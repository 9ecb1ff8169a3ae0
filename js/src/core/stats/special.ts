/** The normal, t and beta distributions, to about twelve digits. */

import { remember } from "../arrays.ts";

/** The chance that a standard normal is further from zero than `statistic`. */
export function normalP(statistic: number): number {
  const x = Math.abs(statistic) / Math.SQRT2;
  const density = Math.exp(-x * x) / Math.sqrt(Math.PI);
  if (x < 2) {
    let [term, total] = [x, x];
    for (let k = 1; term > 1e-17 * total; k++) total += term *= 2 * x * x / (2 * k + 1);
    return 1 - 2 * density * total;
  }
  let fraction = x;
  for (let k = 80; k > 0; k--) fraction = x + k / 2 / fraction;
  return density / fraction;
}

export const normalCdf = (z: number): number => z < 0 ? normalP(z) / 2 : 1 - normalP(z) / 2;

/** The statistic whose two-sided p-value is `p`. */
function critical(pValue: (statistic: number) => number, p: number): number {
  let [low, high] = [0, 4];
  while (pValue(high) > p && high < 1e300) [low, high] = [high, high * 4];
  for (let step = 0; step < 48; step++) {
    const middle = (low + high) / 2;
    if (pValue(middle) > p) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

export const normalQuantile = (share: number): number =>
  Math.sign(share - 0.5) * critical(normalP, 2 * Math.min(share, 1 - share));

const zValues = new Map<number, number>();
export const zValue = (confidence: number): number =>
  remember(zValues, confidence, () => critical(normalP, 1 - confidence));

/** log Γ(a + ½) − log Γ(a), by Stirling's series after shifting a upwards. */
function logGammaHalfStep(a: number): number {
  if (a < 20) return logGammaHalfStep(a + 1) - Math.log1p(0.5 / a);
  return Math.log(a) / 2 - 1 / (8 * a) + 1 / (192 * a ** 3) - 1 / (640 * a ** 5) +
    17 / (14336 * a ** 7);
}

/** The continued fraction of the incomplete beta function, by Lentz's method. */
function betaFraction(x: number, a: number, b: number): number {
  let [value, top, bottom] = [1, 1, 0];
  for (let k = 1; k < 20000; k++) {
    const m = k >> 1;
    const term = k % 2
      ? -(a + m) * (a + b + m) * x / ((a + k - 1) * (a + k))
      : m * (b - m) * x / ((a + k - 1) * (a + k));
    bottom = 1 / (1 + term * bottom || 1e-300);
    top = 1 + term / top || 1e-300;
    value *= top * bottom;
    if (k % 2 && Math.abs(top * bottom - 1) < 1e-15) break;
  }
  return 1 / value;
}

/** log Γ(a), by Stirling's series after shifting a upwards. */
function logGamma(a: number): number {
  if (a < 20) return logGamma(a + 1) - Math.log(a);
  return (a - 0.5) * Math.log(a) - a + Math.log(2 * Math.PI) / 2 + 1 / (12 * a) -
    1 / (360 * a ** 3) + 1 / (1260 * a ** 5) - 1 / (1680 * a ** 7);
}

/** The value below which this share of a beta distribution lies, for b of 1 or more. */
export function betaQuantile(share: number, a: number, b: number): number {
  const logScale = logGamma(a + b) - logGamma(a) - logGamma(b);
  // Newton's method on the logs of both, where the curve is concave and so cannot be overshot twice.
  let x = a / (a + b) * Math.exp(-2 * Math.sqrt(b / (a * (a + b + 1))));
  for (let round = 0; round < 50; round++) {
    const logFront = logScale + a * Math.log(x) + b * Math.log1p(-x);
    const logBelow = x < (a + 1) / (a + b + 2)
      ? logFront + Math.log(betaFraction(x, a, b) / a)
      : Math.log1p(-Math.exp(logFront) * betaFraction(1 - x, b, a) / b);
    const step = (Math.log(share) - logBelow) * (1 - x) * Math.exp(logBelow - logFront);
    x *= Math.exp(step);
    if (!(Math.abs(step) > 1e-10 && x > 0)) break;
  }
  return x;
}

export function studentP(statistic: number, freedom: number): number {
  const [a, ratio] = [freedom / 2, statistic ** 2 / freedom];
  const [x, rest] = [1 / (1 + ratio), ratio / (1 + ratio)];
  const front = Math.exp(logGammaHalfStep(a) - a * Math.log1p(ratio)) * Math.sqrt(rest / Math.PI);
  return x < (a + 1) / (a + 2.5)
    ? front * betaFraction(x, a, 0.5) / a
    : 1 - 2 * front * betaFraction(rest, 0.5, a);
}

export const tValue = (confidence: number, freedom: number): number =>
  critical((statistic) => studentP(statistic, freedom), 1 - confidence);
