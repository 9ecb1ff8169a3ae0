/** A view's figures as a table, for reading aloud and for download. */

type Row = (string | number)[];

export interface Table {
  /** A heading, and how its numbers are shown. */
  columns: [string, ((value: number, row: Row) => string)?][];
  rows: Row[];
  /** A column of its own says which groups are small, so their names need not. */
  marksSmallGroups?: boolean;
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
