import { deepStrictEqual as equal } from "node:assert";
import { argMin, countUpTo, nearest, remember } from "./arrays.ts";

const STOPS = [1, 2, 4, 8];

Deno.test("countUpTo includes an equal value", () => {
  equal([0, 1, 3, 8, 9].map((value) => countUpTo(STOPS, value)), [0, 1, 2, 4, 4]);
  equal(countUpTo([], 1), 0);
});

Deno.test("nearest stays within the stops, and takes the lower of two", () => {
  equal([-5, 1, 3, 3.1, 8, 99].map((value) => nearest(STOPS, value)), [1, 1, 2, 4, 8, 8]);
});

Deno.test("argMin skips NaN, and rounding does not break a tie", () => {
  equal([argMin([NaN, 0.1 + 0.2, 0.3]), argMin([NaN])], [1, -1]);
});

Deno.test("remember makes a value once, and forgets the oldest", () => {
  const cache = new Map<string, number>();
  const values = [..."abaca"].map((key, call) => remember(cache, key, () => call, 2));
  equal(values, [0, 1, 0, 3, 4]);
});
