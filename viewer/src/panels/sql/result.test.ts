import { expect, test } from "vitest";
import { parseResult } from "./result";

test("columns keep the query's order, whatever their names and values", () => {
  const row = String.raw`{"name": "\"a\": }", "2": 1, "q\"": null, "1": "x"}`;
  const { columns, rows } = parseResult(`[${row}, ${row}]`);
  expect(columns).toEqual(["name", "2", 'q"', "1"]);
  expect(rows).toHaveLength(2);
  expect(parseResult("[]")).toEqual({ columns: [], rows: [] });
});
