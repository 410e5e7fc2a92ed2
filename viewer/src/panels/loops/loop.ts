/** The answer of the `cycles` route. */

import type { Warning } from "../../api/layout";

export interface LoopName {
  title: string;
  /** Null for a zone. */
  loop_id: number | null;
  plot_id?: number | null;
}

export interface Stretch {
  time_ns: number;
  duration_ns: number;
  track_id: number;
}

export interface Cycle extends Stretch {
  kind: "on_time" | "excused" | "underrun" | "overrun" | "unknown";
  cause?: "ran_long" | "called_late" | "unknown";
  index: number;
  period_ns: number;
  work_ns: number | null;
}

/** The longest cycle of a part of the range. */
export interface TrendPoint extends Cycle {
  min_ns: number;
  busiest?: Stretch & { load: number };
}

export interface Outlier {
  time_ns: number;
  interval_ns: number;
  gap_ns: number;
}

export interface WakeUpHistogram {
  start_ns: number;
  bins: { interval_ns: number; count: number }[];
}

export interface ViolationGroup {
  kind: "lock" | "sleep" | "allocation" | "free";
  name: string;
  count: number;
  total_ns: number;
  total_bytes: number;
  worst: Stretch & { size_bytes: number; thread: string; place: string };
}

export type Figure = "p50" | "p99" | "p99_9" | "max";
export type Measure = "work" | "latency" | "warmup";
type Times = Record<`${Figure}_ns`, number>;

export interface Loop extends LoopName, Record<`${Measure}_histogram`, string> {
  threads: { track_id: number; thread: string }[];
  period_ns: number;
  period_varies: boolean;
  frame_count: number;
  sample_rate_hz: number;
  start_ns: number;
  duration_ns: number;
  cycles: number;
  active_ns: number;
  underruns: number;
  overruns: number;
  reported_underruns: number;
  cold_starts: number;
  warmup_cycles: number;
  offline_cycles: number;
  unknown_cycles: number;
  cycle_time: Times | null;
  jitter: Times | null;
  load: Record<Figure, number> | null;
  events: Cycle[];
  hidden_events: number;
  driver_reports: { time_ns: number }[];
  hidden_driver_reports: number;
  violation_count: number;
  violations: ViolationGroup[];
  outliers: Outlier[];
  hidden_outliers: number;
  peaks: Outlier[];
  hidden_peaks: number;
  wake_up_bin_ns: number;
  wake_up_histograms: WakeUpHistogram[];
  trend: TrendPoint[];
}

export interface Loops {
  loops: Loop[];
  warnings: Warning[];
}

/** A cycle is an underrun above this many periods, and an overrun below that many. */
export const LATE_PERIODS = 1.75;
export const EARLY_PERIODS = 0.5;
