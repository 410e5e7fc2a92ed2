/** What the route `mmu` gives, and the words and colours for its parts. */

import type { Warning } from "../../api/layout";
import { formatShare } from "../common/text";

export const KINDS = ["stw", "background", "assist", "sweep"] as const;
export type Kind = (typeof KINDS)[number];
export type Source = Kind | "zone";

/** A `color` is the name of one in theme.css. */
export const SOURCES: Record<Source, { title: string; color: string; help: string }> = {
  stw: {
    title: "Stops",
    color: "frame-very-late",
    help: "A thread or the whole process is stopped: TL_PAUSE, or Go's stop-the-world for a collection.",
  },
  background: {
    title: "Background",
    color: "lock-hold",
    help: "The collector's own workers take a processor. Those that only use idle time never count.",
  },
  assist: {
    title: "Assists",
    color: "preempted",
    help: "The application does a part of the collector's work, to pay for what it allocates.",
  },
  sweep: {
    title: "Sweep",
    color: "running",
    help: "The application frees dead objects before it can allocate.",
  },
  zone: {
    title: "Zones",
    color: "frame-good",
    help: "The outermost instances of this zone take their thread. Click to stop counting it.",
  },
};

export const PERCENTILES = { p99_9: "p99.9", p99: "p99", p95: "p95" };
export type Percentile = keyof typeof PERCENTILES;
export type Figure = "mmu" | Percentile;

/** A rough point has a band for each figure. */
export type Point = { window_ns: number; mmu: number } & Partial<
  Record<Percentile | "bounded" | `${Figure}_${"low" | "high"}`, number>
>;

export interface WorstWindow {
  start_ns: number;
  duration_ns: number;
  utilization: number;
  place: string;
  /** Null for the whole system. */
  track_id: number | null;
  /** Shares of the window. */
  lost: Record<Source, number>;
  main_pause: { track_id: number } | null;
}

export interface Bucket {
  low: number;
  high: number;
  share: number;
}

export interface Size extends Record<Figure | "p50" | "window_ns", number> {
  windows: WorstWindow[];
  histogram: Bucket[];
}

export interface Utilization {
  has_pauses: boolean;
  rough: boolean;
  from_ns: number;
  to_ns: number;
  series: number;
  processors: number;
  mean: number | null;
  sources: { name: Source; count: number; total_ns: number; max_ns: number }[];
  curve: Point[];
  worst?: Size;
  warnings: Warning[];
}

/** Only everything is shown as 100%. */
export function formatUtilization(share: number): string {
  return share < 1 && share > 0.9995 ? ">99.9%" : formatShare(share);
}
