import type { Role } from "../../api/layout";
import { formatCount } from "../../format";

export interface Named {
  path: string;
  name: string;
  role?: Role;
}

/** As the reports take it: `(path)name`. */
export function fullName({ path, name }: Named): string {
  return path ? `(${path})${name}` : name;
}

export function formatShare(share: number): string {
  return share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1).replace("-", "−")}%`;
}

export function shareOf(part: number, whole: number): number {
  return whole > 0 ? part / whole : 0;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** "3 rows", or "The first 200 of 512 rows" for a list that is cut. */
export function shownOf(shown: number, total: number, one: string, many?: string): string {
  const all = counted(total, one, many);
  return shown < total ? `The first ${formatCount(shown)} of ${all}` : all;
}

// A name may hold a megabyte, and laying out a table of those would freeze the page.
const LONGEST_CELL = 500;

export function clipped(text: string): string {
  return text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL)}…` : text;
}

export function sourceLocation(file: string, line: number): string {
  return line > 0 ? `${file}:${line}` : file;
}

/** Without the file's folder. */
export function shortLocation(file: string, line: number): string {
  return sourceLocation(file.replace(/^.*[/\\]/s, ""), line);
}
