import { useRef } from "preact/hooks";
import { useSurroundings } from "../../store/context.ts";
import { count, interval } from "../../text/numbers.ts";
import { range } from "../../core/arrays.ts";
import type { Table } from "../../text/table.ts";
import { useFirst } from "../controls/basic.tsx";
import { useSmallNames } from "./marks.tsx";

/** The columns' widths as a drag began, so that one more digit moves nothing until it ends. */
function useHeldWidths() {
  const head = useRef<HTMLTableRowElement>(null);
  const held = useRef<number[]>([]);
  if (!useSurroundings().store?.isDragging) held.current = [];
  else if (!held.current.length) {
    held.current = [...head.current?.cells ?? []].map((cell) => cell.getBoundingClientRect().width);
  }
  return [head, held.current] as const;
}

/** Columns headed "X low" and "X high" are shown as an interval under X, to save width. */
export function DataTable(
  { table, label, most = 60 }: { table: Table; label: string; most?: number },
) {
  const [rows, more] = useFirst(table.rows, most, "all_rows", "rows");
  const [head, widths] = useHeldWidths();
  const { columns } = table;
  const smallNames = useSmallNames();
  const groupColumn = Math.max(columns.findIndex(([heading]) => heading === "Group"), 0);
  const named = (text: string, column: number) =>
    column === groupColumn && !table.marksSmallGroups ? smallNames.get(text) ?? text : text;
  const hasInterval = (column: number) =>
    columns[column + 1]?.[0] === `${columns[column]?.[0]} low`;
  const shown = range(columns.length).filter((column) =>
    !hasInterval(column - 1) && !hasInterval(column - 2)
  );
  const align = (column: number) => columns[column][1] ? "number" : undefined;
  const cell = (row: Table["rows"][0], column: number) => {
    const [value, low, high] = row.slice(column);
    const format = (figure: number) => (columns[column][1] ?? count)(figure, row);
    const text = typeof value === "string" ? named(value, column) : format(value);
    if (!column) return <th key={column} scope="row">{text}</th>;
    return (
      <td key={column} class={align(column)} data-name={columns[column][0]}>
        {text}
        {hasInterval(column) && (
          <small>{interval({ value: +value, low: +low, high: +high }, format)}</small>
        )}
      </td>
    );
  };
  return (
    <div
      class={shown.length > 3 ? "fw-table wide" : "fw-table"}
      role="group"
      aria-label={label}
      tabIndex={0}
    >
      <table style={widths[0] ? { tableLayout: "fixed" } : undefined}>
        <thead>
          <tr ref={head}>
            {shown.map((column, place) => (
              <th
                key={column}
                scope="col"
                class={align(column)}
                style={widths[0]
                  ? { width: `${widths[place]}px`, boxSizing: "border-box" }
                  : undefined}
              >
                {columns[column][0]}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => <tr key={index}>{shown.map((column) => cell(row, column))}
          </tr>)}
        </tbody>
      </table>
      {more}
    </div>
  );
}
