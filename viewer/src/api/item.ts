import type { Place } from "../state/view";

export interface Attribute {
  key: string;
  value: string | number | boolean;
}

/** A zone or a span, as the `item` route gives it. */
export interface ZoneItem {
  lane: string;
  row: number;
  thread: string;
  start_ns: number;
  duration_ns: number;
  self_ns: number | null;
  finished: boolean;
  label: string | null;
  site: {
    name: string;
    path: string;
    category: string;
    file: string;
    line: number;
    function: string;
  };
  attributes: Attribute[];
}

export function placeOf({ lane, row, start_ns, duration_ns }: ZoneItem): Place {
  return { lane, row, startNs: start_ns, durationNs: duration_ns };
}
