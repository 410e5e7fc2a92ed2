/** What the `transactions` and `why` routes tell; docs/transactions.md has the keys. */

import type { Attribute } from "./item";
import type { Warning } from "./layout";

/** Roughly in the order in which a transaction passes through them. */
export const CATEGORIES = [
  "app",
  "queue",
  "sensor",
  "disk",
  "radio",
  "dns",
  "connect",
  "uplink",
  "network",
  "server",
  "query",
  "downlink",
  "render",
] as const;
export type Category = (typeof CATEGORIES)[number];
export type Breakdown = Record<Category, number>;

export const OUTCOMES = ["completed", "failed", "abandoned", "no_update", "incomplete"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface Label {
  name: string;
  path: string;
  service: string;
}

export type Percentile = "p50" | "p90" | "p99";
export type Percentiles = Record<`${Percentile}_ns`, number>;

/** The times are null if none was measured. */
export interface Figures
  extends Record<Outcome | "count" | "measured", number>,
    Record<`${Percentile | "mean" | "max"}_ns`, number | null> {
  breakdown_ns: Breakdown;
}

export interface GroupSummary extends Figures {
  name: string;
  path: string;
  unexplained_ns: number;
}

export interface Factor {
  key: string;
  value: string;
  variance_explained: number;
  /** The condition that selects the slow side. */
  where: string;
  is_numeric: boolean;
  step: Label | null;
  count: number;
  slow_mean_ns: number;
  other_mean_ns: number;
}

export interface AttributeSpread {
  key: string;
  count: number;
  distinct: number;
  values: { value: string; count: number }[];
}

/** A shape or a common path. `trace_id` and `root_id` are those of a median transaction. */
export interface Cluster extends Percentiles {
  id: string;
  count: number;
  share: number;
  trace_id: string;
  root_id: string;
}

export interface Shape extends Cluster {
  outliers: number;
  step_count: number;
  text: string;
  steps: (Label & { count: number })[];
}

export interface CommonPath extends Cluster {
  steps: (Label & { mean_ns: number })[];
}

export interface Listed {
  trace_id: string;
  root_id: string;
  name: string;
  path: string;
  outcome: Outcome;
  start_ns: number;
  delay_ns: number | null;
  missing: string[];
}

export interface ListRow extends Listed {
  step_count: number;
  largest: (Label & { category: Category; duration_ns: number }) | null;
}

export interface Bucket extends Percentiles {
  start_ns: number;
  count: number;
  max_ns: number;
  /** This and the next are of the slowest. */
  trace_id: string;
  root_id: string;
}

export interface Group extends GroupSummary {
  critical_path: (Label & { share: number; mean_ns: number; count: number })[];
  parts: (Label & { category: Category; mean_ns: number; variance_share: number })[];
  factors: Factor[];
  set_aside: { key: string; reason: string; other_key: string | null }[];
  sampled: number;
  attributes: AttributeSpread[];
  total_shapes: number;
  shapes: Shape[];
  total_common_paths: number;
  common_paths: CommonPath[];
  outlier_threshold_ns: number | null;
  total_outliers: number;
  outliers: ListRow[];
  bucket_ns: number;
  over_time: Bucket[];
}

export interface Groups<G extends GroupSummary> {
  total: number;
  total_groups: number;
  groups: G[];
  warnings: Warning[];
}

export interface Step extends Label {
  id: string;
  parent_id: string | null;
  depth: number;
  kind: string;
  category: Category;
  /** In the waterfall, where a skewed clock is corrected. */
  start_ns: number;
  /** On the timeline. */
  capture_start_ns: number;
  duration_ns: number;
  finished: boolean;
  has_error: boolean;
  on_path: boolean;
  path_ns: number;
  is_detached: boolean;
  track_id: number;
  span_index: number;
  thread_track_id: number | null;
  thread: string | null;
  /** Against its parent's clock. */
  clock_error_ns: number | null;
  attributes: Record<string, Attribute["value"]>;
  zones: {
    name: string;
    path: string;
    track_id: number;
    depth: number;
    start_ns: number;
    duration_ns: number;
  }[];
}

/** A stretch of the critical path. `step` is an index. */
export interface Segment {
  step: number;
  category: Category;
  start_ns: number;
  duration_ns: number;
  is_unexplained: boolean;
}

export interface Transaction extends Listed {
  other_roots: (Label & { root_id: string })[];
  breakdown_ns: Breakdown;
  unexplained_ns: number;
  /** In tree order. */
  steps: Step[];
  /** In time order. */
  segments: Segment[];
  warnings: Warning[];
}

export interface TransactionWhy {
  duration_ns: number;
  typical_ns: number;
  typical_count: number;
  /** The share of its group that is faster. */
  rank: number;
  causes: (Label & { kind: Category; excess_ns: number; actual_ns: number; typical_ns: number })[];
  factors: Factor[];
}

export interface Change {
  change: number | null;
  verdict: "up" | "down" | "same" | "noise" | "too_few";
}

export interface GroupDiff {
  name: string;
  path: string;
  status: string;
  baseline: Figures | null;
  current: Figures | null;
  changes: Record<Percentile, Change> | null;
  parts: (Label & {
    category: Category;
    baseline_ns: number;
    current_ns: number;
    change_ns: number;
  })[];
}
