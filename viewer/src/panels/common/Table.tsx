import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

export interface Column<Row> {
  title: string;
  hint?: string;
  /** Columns without one share the rest. */
  widthPx?: number;
  numeric?: boolean;
  sort?: { order: "ascending" | "descending" | undefined; apply: () => void };
  cell: (row: Row) => ComponentChildren;
}

export interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  /** Makes the rows answer to a click and to Enter. */
  onActivate?: (row: Row) => void;
  /** The left and right arrows, for rows that fold. */
  onFold?: (row: Row, open: boolean) => void;
  isCurrent?: (row: Row) => boolean;
}

const MIN_FLEXIBLE_WIDTH_PX = 180;

export function Table<Row>(props: TableProps<Row>) {
  const { columns, rows, onActivate, onFold } = props;
  const body = useRef<HTMLTableSectionElement>(null);
  const current = props.isCurrent ? rows.findIndex(props.isCurrent) : -1;
  useEffect(() => {
    body.current?.rows[current]?.scrollIntoView({ block: "nearest" });
  }, [current]);

  function onKeyDown(event: KeyboardEvent, row: Row, index: number) {
    if (event.target !== event.currentTarget) return;
    if (event.key === "ArrowDown") body.current?.rows[index + 1]?.focus();
    else if (event.key === "ArrowUp") body.current?.rows[index - 1]?.focus();
    else if (event.key === "Enter") onActivate?.(row);
    else if (event.key === "ArrowRight" && onFold) onFold(row, true);
    else if (event.key === "ArrowLeft" && onFold) onFold(row, false);
    else return;
    // Otherwise the timeline would take the arrows too.
    event.stopPropagation();
    event.preventDefault();
  }

  const minWidth = columns.reduce((sum, c) => sum + (c.widthPx ?? MIN_FLEXIBLE_WIDTH_PX), 0);
  const classOf = (column: Column<Row>) => (column.numeric ? "numeric" : undefined);
  return (
    <div class="panel-scroll">
      <table class="panel-table" aria-label={props.label} style={{ minWidth: `${minWidth}px` }}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th
                key={column.title}
                scope="col"
                class={classOf(column)}
                style={{ width: column.widthPx && `${column.widthPx}px` }}
                title={column.hint}
                aria-sort={column.sort?.order}
              >
                {column.sort ? (
                  <button type="button" onClick={column.sort.apply}>
                    {column.title}
                  </button>
                ) : (
                  column.title
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody ref={body} class={onActivate ? "activates" : undefined}>
          {rows.map((row, index) => (
            <tr
              key={index}
              tabIndex={index === Math.max(current, 0) ? 0 : -1}
              aria-current={index === current}
              onClick={() => onActivate?.(row)}
              onKeyDown={(event) => onKeyDown(event, row, index)}
            >
              {columns.map((column) => (
                <td key={column.title} class={classOf(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
