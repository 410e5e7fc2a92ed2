import { useState } from "preact/hooks";

const FIRST_ROWS = 200;
// Every row is an element of the page, which grows slow beyond this.
const MOST_ROWS = 3200;

/** How many rows to ask for, and a way to ask for more while that is possible. */
export function useRowLimit(): [number, (() => void) | undefined] {
  const [limit, setLimit] = useState(FIRST_ROWS);
  return [limit, limit < MOST_ROWS ? () => setLimit(limit * 4) : undefined];
}
