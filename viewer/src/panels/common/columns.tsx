import { formatCount, formatDuration } from "../../format";
import { Text } from "./controls";
import type { Column } from "./Table";

type Extras<Row> = Partial<Column<Row>>;

export function figureColumn<Row>(
  title: string,
  cell: Column<Row>["cell"],
  extras?: Extras<Row>,
): Column<Row> {
  return { title, widthPx: 92, numeric: true, cell, ...extras };
}

export function timeColumn<Row>(
  title: string,
  ns: (row: Row) => number,
  extras?: Extras<Row>,
): Column<Row> {
  return figureColumn(title, (row) => formatDuration(ns(row)), extras);
}

export function countColumn<Row>(
  title: string,
  count: (row: Row) => number,
  extras?: Extras<Row>,
): Column<Row> {
  return figureColumn(title, (row) => formatCount(count(row)), extras);
}

export function textColumn<Row>(
  title: string,
  text: (row: Row) => string,
  widthPx?: number,
): Column<Row> {
  return { title, widthPx, cell: (row) => <Text text={text(row)} /> };
}
