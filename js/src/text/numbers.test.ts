import { deepStrictEqual as equal } from "node:assert";
import * as format from "./numbers.ts";

Deno.test("an undefined value is a dash in every format", () => {
  const { count, decimal, percent, points, pValue, share, signed, significant } = format;
  for (const each of [count, decimal, percent, pValue, share, signed(points), significant]) {
    equal(each(NaN), "–");
  }
});

Deno.test("what rounds to zero has no sign", () => {
  const texts = [-0.0001, 0.0001, -0.214, 0.214, -Infinity].map(format.signed(format.points));
  equal(texts, ["0.0", "0.0", "−21.4", "+21.4", "−∞"]);
});

Deno.test("a few never become none, nor most all", () => {
  const texts = [0, 0.0004, 0.448, 0.9996, 1].map(format.share);
  equal(texts, ["0%", "0.040%", "45%", "99.960%", "100%"]);
});

Deno.test("counts are whole unless they are small sums of weights", () => {
  equal([1369, 1234.56, 2.3456, 0].map(format.count), ["1,369", "1,235", "2.35", "0"]);
});

Deno.test("small p-values are not shown as zero", () => {
  equal([0, 0.0009, 0.0456].map(format.pValue), ["<0.001", "<0.001", "0.046"]);
});

Deno.test("an interval is shown only when both ends are known", () => {
  const text = (high: number) => format.withInterval({ value: 2, low: 1, high }, format.decimal);
  equal([text(Infinity), text(NaN)], ["2.00 (1.00 to ∞)", "2.00"]);
});

Deno.test("a narrower scale gets more decimals", () => {
  equal([1000, 24, 1].map((width) => format.onScale(width).value(5.12345)), ["5", "5.12", "5.123"]);
});
