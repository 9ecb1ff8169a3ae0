/** A view's figures as a table, for reading aloud and for download. */

import type { Digits } from "./numbers.ts";

type Row = (string | number)[];

export interface Table {
  /** A heading, and how its numbers are shown. */
  columns: [string, ((value: number, row: Row) => string)?][];
  rows: Row[];
  /** A column of gaps, each that of another column's figure from some base. */
  gap?: { column: string; of: string; digits: (row: Row) => Digits };
}

/** The rows to show, in which a gap is that between the figures as written. A file has it in full. */
export function rowsAsWritten({ columns, rows, gap }: Table): Table["rows"] {
  if (!gap) return rows;
  const [at, ownAt, lowAt, highAt] = [gap.column, gap.of, `${gap.column} low`, `${gap.column} high`]
    .map((name) => columns.findIndex(([heading]) => heading === name));
  return rows.map((row) => {
    const own = Number(row[ownAt]);
    const ends = { low: Number(row[lowAt]), high: Number(row[highAt]) };
    const { value, low, high } = gap.digits(row).gapWithin(own, own - Number(row[at]), ends);
    const written = row.with(at, value);
    return lowAt < 0 ? written : written.with(lowAt, low).with(highAt, high);
  });
}

/** Each heading and text becomes a column, so that no row is read without it. */
export const withConstants = ({ columns, rows }: Table, constants: string[][]): Table => ({
  columns: [...columns, ...constants.map(([heading]): [string] => [heading])],
  rows: rows.map((row) => [...row, ...constants.map(([, text]) => text)]),
});

/** Full precision, with users' text made safe from being run as a spreadsheet formula. */
export function toCsv({ columns, rows }: Table): string {
  const field = (value: string | number) => {
    if (typeof value === "number") return Number.isNaN(value) ? "" : String(value);
    const text = /^\s*[=+\-@]|^[\t\r]/.test(value) ? `'${value}` : value;
    return `"${text.replaceAll('"', '""')}"`;
  };
  const lines = [columns.map(([heading]) => heading), ...rows];
  return `\ufeff${lines.map((line) => line.map(field).join(",")).join("\r\n")}\r\n`;
}
