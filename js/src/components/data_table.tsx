import { count } from "../core/format.ts";
import type { Table } from "../core/table.ts";
import { useFirst } from "./controls.tsx";

export function DataTable(
  { table, label, most = 60 }: { table: Table; label: string; most?: number },
) {
  const [rows, more] = useFirst(table.rows, most, "rows");
  const align = (column: number) => table.columns[column][1] ? "number" : undefined;
  return (
    <div class="fw-table" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {table.columns.map(([heading], column) => (
              <th key={column} scope="col" class={align(column)}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {row.map((value, column) => {
                const text = typeof value === "string"
                  ? value
                  : (table.columns[column][1] ?? count)(value);
                return column
                  ? <td key={column} class={align(column)}>{text}</td>
                  : <th key={column} scope="row">{text}</th>;
              })}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </div>
  );
}
