export type LaneKind = "zones" | "spans" | "messages" | "plot" | "frames";
export type PlotUnit = "number" | "hex" | "bytes" | "percent" | "ns";

export interface Lane {
  id: string;
  kind: LaneKind;
  process_id: number;
  track_id: number | null;
  name: string;
  path: string;
  rows: number;
  /** Plots only. */
  unit?: PlotUnit;
  /** Frame sets only. */
  count?: number;
  median_ns?: number;
}

export interface Process {
  id: number;
  pid: number;
  name: string;
}

export interface Warning {
  code: string;
  message: string;
  count: number;
}

export interface Layout {
  duration_ns: number;
  complete: boolean;
  /** 0 if unknown. */
  counter_hz: number;
  processes: Process[];
  /** In display order. */
  lanes: Lane[];
  warnings: Warning[];
}

export interface Status {
  name: string;
  live: boolean;
  generation: number;
}
