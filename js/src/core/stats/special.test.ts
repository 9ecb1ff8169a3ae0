import { ok } from "node:assert";
import { normalP, normalQuantile, studentP, tValue, zValue } from "./special.ts";

/** The expected values are SciPy's. */
function near(found: number[], expected: number[]): void {
  expected.forEach((value, index) =>
    ok(Math.abs(found[index] / value - 1) < 1e-9, `${found[index]} is not ${value}`)
  );
}

Deno.test("the normal tail, on both sides of the change of method and far out", () => {
  near([0, -1, 2.82, 2.83, 30].map(normalP), [
    1.0,
    0.31731050786291415,
    0.004802364948378505,
    0.004654800413463103,
    9.813427854295816e-198,
  ]);
});

Deno.test("normal quantiles", () => {
  near([0.5, 0.95, 0.9999].map(zValue), [
    0.6744897501960817,
    1.9599639845400545,
    3.890591886413094,
  ]);
  near([0.0005, 0.7].map(normalQuantile), [-3.2905267314918945, 0.5244005127080407]);
});

Deno.test("the t distribution, from under one degree of freedom to a million", () => {
  const freedoms = [0.6, 1, 7.5, 1e6];
  near(freedoms.map((freedom) => studentP(0.3, freedom)), [
    0.8362266455810173,
    0.8144528418445154,
    0.7723226585687781,
    0.7641772179789942,
  ]);
  near(freedoms.map((freedom) => studentP(-9, freedom)), [
    0.16778427358370002,
    0.07044657495455456,
    2.7892841254569813e-05,
    2.2609730334928616e-19,
  ]);
  near(freedoms.map((freedom) => tValue(0.95, freedom)), [
    67.84439532957204,
    12.706204736174705,
    2.3330396268649745,
    1.9599663568141072,
  ]);
});
