/** The answer of the `why` route, and where its causes lie on the timeline. */

import type { Warning } from "../../api/layout";
import { zoneColor } from "../../colors";
import { formatDuration } from "../../format";
import type { Extent } from "../../state/selection";
import type { Named } from "../common/text";

export interface CauseName extends Named {
  kind: "zone" | "lock" | "preempted" | "sleep" | "pause" | "gpu" | "unknown";
  title: string;
  is_condition?: boolean;
}

interface CausePlace {
  track_id: number;
  /** Null for a stretch of time that is not a zone. */
  depth: number | null;
  start_ns: number;
  duration_ns: number;
}

export interface Holder {
  thread: string;
  doing: Named[];
  place: CausePlace;
}

export interface Cause extends CauseName {
  text: string;
  excess_ns: number;
  thread: string;
  place: CausePlace;
  call_path: Named[];
  stack: string | null;
  holders: Holder[];
  waited_for: Cause[];
}

export interface Explanation {
  start_ns: number;
  duration_ns: number;
  typical_ns: number;
  budget_ns: number;
  summary: string;
  notes: string[];
  causes: Cause[];
  warnings: Warning[];
}

export interface HitchGroup extends CauseName {
  count: number;
  excess_ns: number;
  hitches: { index: number; start_ns: number; duration_ns: number }[];
}

export interface Survey {
  summary: string;
  groups?: HitchGroup[];
  hitch_count?: number;
  examined_hitches?: number;
  warnings: Warning[];
}

/** That of its kind on the timeline. */
export function causeColor({ kind, path, name, is_condition }: CauseName): string {
  switch (kind) {
    case "lock":
      return is_condition ? "var(--lock-hold)" : "var(--lock-wait)";
    case "preempted":
      return "var(--preempted)";
    case "sleep":
    case "unknown":
      return zoneColor(path, name, "idle");
    default:
      return zoneColor(path, name, kind === "pause" ? "pause" : "work");
  }
}

/** A stretch that is not a zone is marked in the row of the innermost zone around it. */
function extentOf(place: CausePlace, zones: Named[]): Extent {
  const row = place.depth ?? Math.max(zones.length - 1, 0);
  const fromNs = place.start_ns;
  return { lane: `z${place.track_id}`, row, fromNs, toNs: fromNs + place.duration_ns };
}

/** A wait for a condition may lie behind a hold in the lane of locks, which would get the blame. */
function showsAmongLocks({ kind, is_condition, call_path }: Cause): boolean {
  return kind === "lock" && (!is_condition || call_path.length === 0);
}

export function causeExtent(cause: Cause): Extent {
  const { place, call_path } = cause;
  const extent = extentOf(place, call_path);
  return showsAmongLocks(cause) ? { ...extent, lane: `l${place.track_id}`, row: 0 } : extent;
}

export function holderExtent({ place, doing }: Holder): Extent {
  return extentOf(place, doing);
}

/** Of the thread at `index` in the chain of holders. */
export function holderRole({ is_condition }: Cause, index: number): string {
  return is_condition && index === 0 ? "the notifier" : "the holder";
}

/** The cause itself, then whoever held it up. */
export function culpritsOf(cause: Cause): (Extent & { note: string })[] {
  const isStretch = cause.place.depth === null && cause.kind !== "lock";
  // Where work grew, it matters more than who finished last.
  const holders = cause.is_condition && cause.waited_for.length > 0 ? [] : cause.holders;
  const excess = `+${formatDuration(cause.excess_ns)}`;
  return [
    { ...causeExtent(cause), note: isStretch ? `${cause.kind} ${excess}` : excess },
    ...holders.map((holder, index) => ({
      ...holderExtent(holder),
      note: holderRole(cause, index),
    })),
    ...cause.waited_for.slice(0, 1).map((work) => ({ ...causeExtent(work), note: "waited for" })),
  ];
}
