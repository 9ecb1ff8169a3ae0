import { deepStrictEqual as equal } from "node:assert";
import { toCsv } from "./table.ts";

const lines = (heading: string, ...rows: (string | number)[][]) =>
  toCsv({ columns: [[heading]], rows }).slice(1).split("\r\n").slice(0, -1);

Deno.test("text that a spreadsheet would run is made plain, in headings too", () => {
  for (const text of ["=1+1", "+1", "-1", "@SUM(A1)", "  =1", "\tx"]) {
    equal(lines(text, [text]), [`"'${text}"`, `"'${text}"`]);
  }
});

Deno.test("numbers keep every digit and their sign, and NaN is empty", () => {
  equal(lines("h", [-1 / 3, NaN, 0])[1], "-0.3333333333333333,,0");
});

Deno.test("quotes and commas stay inside their field", () => {
  equal(lines("h", ['a","b'])[1], '"a"",""b"');
});
