/** For views whose sentence, chart and table all come in one answer from Python. */

import { useRef } from "preact/hooks";
import { joined } from "../text/sentences.ts";
import type { Table } from "../text/table.ts";
import type { Answer, Question } from "./answers.ts";
import { useStore } from "./context.ts";

/** The last answer stays until the next comes, so that nothing moves under the pointer. */
export function useLatest<Name extends Question>(answer: Answer<Name> | undefined) {
  const { isDragging } = useStore();
  const latest = useRef(answer);
  if (answer) latest.current = answer;
  return { latest: latest.current, isStale: !!latest.current && (!answer || isDragging) };
}

/** Empty until the answer comes. */
export const leadOf = (drawn: { headline: string; detail: string } | undefined): string =>
  drawn ? joined(drawn.headline, drawn.detail) : "";

interface SentTable {
  headings: string[];
  values: unknown[][];
  texts: string[][];
}

/** Its numbers are shown as Python wrote them, and downloaded in full. */
export function receivedTable(sent: SentTable | undefined): Table {
  if (!sent) return { columns: [], rows: [] };
  const rows = sent.values.map((row) => row.map((value) => (value ?? NaN) as string | number));
  // A column's format is also given the ends of its interval, which stand to its right.
  const written = (column: number) => (value: number, row: Table["rows"][0]) => {
    const place = row.findIndex((each, at) => at >= column && Object.is(each, value));
    return sent.texts[rows.indexOf(row)][place];
  };
  const hasNumbers = (column: number) => rows.some((row) => typeof row[column] === "number");
  return {
    columns: sent.headings.map((heading, at) =>
      hasNumbers(at) ? [heading, written(at)] : [heading]
    ),
    rows,
  };
}
