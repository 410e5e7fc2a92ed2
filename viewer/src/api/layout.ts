export type LaneKind =
  "zones" | "spans" | "messages" | "plot" | "frames" | "states" | "locks" | "samples";
export type PlotUnit = "number" | "hex" | "bytes" | "percent" | "ns" | "timecode";
export type Role = "work" | "idle" | "stall" | "pause";

export interface Lane {
  id: string;
  kind: LaneKind;
  process_id: number;
  track_id: number | null;
  name: string;
  path: string;
  rows: number;
  /** Lanes of a track only. */
  track_kind?: string;
  /** For the steps of transactions, the thread or fiber that they ran on. */
  parent_track_id?: number | null;
  /** Plots only. */
  unit?: PlotUnit;
  plot_kind?:
    | "plot"
    | "pool"
    | "counter"
    | "accumulator"
    | "memory"
    | "time"
    | "calls"
    | "processors";
  group?: string;
  starts_at_zero?: boolean;
  frame_set_id?: number | null;
  /** Frame sets only. */
  count?: number;
  median_ns?: number;
  /** The program's, or 0. */
  budget_ns?: number;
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
  has_samples?: boolean;
  has_pauses?: boolean;
  processes: Process[];
  /** In display order. */
  lanes: Lane[];
  warnings: Warning[];
}

export interface Status {
  name: string;
  live: boolean;
  generation: number;
  /** The name of the capture to compare with. */
  baseline: string | null;
}
