/** How a number that a student types is read, so that they see it before it is marked. */

import * as patterns from "@python/teaching/typed_numbers.ts";

const matches = (pattern: string, text: string): boolean => new RegExp(pattern).test(text);

/** All that the text can mean; nothing if it is unreadable. Of a sum, only the result counts. */
export function readings(typed: string): number[] {
  let text = typed.replace(/\p{Nd}/gu, plainDigit);
  text = text.replace(new RegExp(patterns.BETWEEN_NUMBERS, "g"), ";");
  text = text.replace(/\s/g, "").replaceAll("−", "-").toLowerCase();
  for (const aroundTheNumber of [patterns.WORKING, patterns.OPENING, patterns.CLOSING]) {
    text = text.replace(new RegExp(aroundTheNumber), "");
  }
  const sides = text.split("/");
  if (sides.length !== 2) return ofOneNumber(text);
  const [above, below] = sides.map(ofOneNumber);
  return above.flatMap((top) => below.filter(Boolean).map((bottom) => top / bottom));
}

/** Unicode keeps each script's digits together, from 0 to 9. */
function plainDigit(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let first = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
  return String((code - first) % 10);
}

function ofOneNumber(text: string): number[] {
  const found = new RegExp(patterns.NUMBER_AND_UNIT).exec(text);
  if (!found) return [];
  const [, digits, percentSign, unit] = found;
  if (matches(patterns.MULTIPLE, unit)) return [];
  // A comma may be a decimal point, or may group thousands.
  const spellings = [digits.replaceAll(",", ".")];
  if (matches(patterns.IN_THOUSANDS, digits)) spellings.unshift(digits.replaceAll(",", ""));
  const values = spellings.filter((spelling) => matches(patterns.DECIMAL, spelling)).map(Number);
  const asShares = values.map((value) => value / 100);
  if (percentSign) return asShares;
  return matches(patterns.PERCENT_IN_WORDS, unit) ? [...asShares, ...values] : values;
}

/** What the student is told as they type. */
export function howItIsRead(typed: string): string {
  if (!typed.trim()) return "";
  const values = readings(typed).map((value) => +value.toPrecision(10));
  if (!values.length) return "This cannot be read. Give one number, such as 12, 0.3, 30% or 3/10.";
  return `Read as ${values.join(" or ")}${typed.includes("%") ? " (100% is 1)" : ""}`;
}
