export type Row = Record<string, string | number | null>;

export interface Result {
  /** In the query's order. */
  columns: string[];
  rows: Row[];
}

/** An object puts keys such as "2" first, so the columns are read from the first row's text. */
export function parseResult(json: string): Result {
  const columns = new Set<string>();
  for (const [, text, colon] of json.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")\s*(:)?|\}/g)) {
    if (!text) break;
    if (colon) columns.add(JSON.parse(text));
  }
  return { columns: [...columns], rows: JSON.parse(json) };
}
