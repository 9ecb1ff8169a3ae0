/** Answers tests/mirror: one line of JSON in, and one line of the browser's figures out. */

import { createInterface } from "node:readline";
import process from "node:process";
import { Comparison } from "../src/core/comparison.ts";
import { simulatedAuc, simulatedCells } from "../src/core/simulation.ts";
import { Study } from "../src/core/counts/study.ts";
import { everyFigure } from "./figures.ts";

function answer(line: string): unknown {
  const { simulate, about, layout, counts, moment, auc } = JSON.parse(line);
  if (simulate) {
    const [prevalence, separation, cutoff] = simulate;
    return { ...simulatedCells(prevalence, separation, cutoff), auc: simulatedAuc(separation) };
  }
  const bytes = Uint8Array.from(atob(counts), (character) => character.charCodeAt(0));
  return everyFigure(new Comparison(new Study(about, layout, bytes.buffer), moment), auc);
}

/** JSON has no NaN or infinity, and would turn both into null. */
const marked = (_: string, value: unknown) =>
  typeof value === "number" && !Number.isFinite(value) ? { float: String(value) } : value;

for await (const line of createInterface({ input: process.stdin })) {
  try {
    console.log(JSON.stringify(answer(line), marked));
  } catch (error) {
    console.log(JSON.stringify({ failure: (error as Error).stack }));
  }
}
