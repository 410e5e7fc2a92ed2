/** What lies under a point of the timeline. */

import type { Lane } from "../api/layout";
import { type Gap, type Marks, marksIn, partitionPoint, type Samples } from "../api/timeline";
import type { Point } from "../canvas/surface";
import { isStrip, ROW_PX } from "./bands";
import { clearingFrames, holdsUntilNs } from "./counters";
import type { LaneData } from "./LaneCache";
import { type Placed, rowTop, timeAt } from "./viewport";

/** How far the mouse may miss something thin. */
const REACH_PX = 4;
const MOST_NESTED_HOLDS = 16;

export type Hit = { lane: Lane; placed: Placed; data: LaneData } & (
  | { type: "mark"; marks: Marks; index: number; timeNs: number }
  | { type: "sample"; samples: Samples; index: number; cleared: boolean }
  | { type: "gap"; gap: Gap }
);

export function gapsOf(lane: Lane, data: LaneData): Gap[] {
  return data.reply.gaps.filter((gap) =>
    gap.track_id === null ? gap.process_id === lane.process_id : gap.track_id === lane.track_id,
  );
}

/** The rows of a lane that lie over one another, front to back; null if they lie apart. */
export function stackedRows(lane: Lane): number[] | null {
  if (lane.kind === "states") return lane.rows > 3 ? [1, 0, 3, 2] : [1, 0, 2];
  if (isStrip(lane)) return [1, 0];
  if (lane.kind !== "locks") return null;
  const holds = Math.min(lane.rows - 1, MOST_NESTED_HOLDS);
  return [0, ...Array.from({ length: Math.max(holds, 0) }, (_, i) => holds - i)];
}

/** A wait for a condition, which is usually idle time, or a notification of one. */
export function isIdleWait(lane: Lane, data: LaneData, marks: Marks, index: number): boolean {
  return lane.kind === "locks" && !!data.reply.locks.get(marks.key[index])?.is_condition;
}

function rowsAt(placed: Placed, lane: Lane, y: number): number[] {
  const row = Math.floor((y - rowTop(placed, 0)) / ROW_PX);
  return stackedRows(lane) ?? (row < placed.band.rows ? [row] : []);
}

/** Of marks that are as near, the one in the first of `rows`, unless it is faint. */
function nearestMark(
  marks: Marks,
  rows: number[],
  timeNs: number,
  reachNs: number,
  isFaint: (i: number) => boolean,
): number {
  const distance = (i: number) =>
    Math.max(marks.startNs[i] - timeNs, timeNs - marks.endNs[i], isFaint(i) ? reachNs / 2 : 0);
  let nearest = -1;
  for (const row of rows) {
    const [begin, end] = marksIn(marks, row, timeNs - reachNs, timeNs + reachNs);
    for (let i = begin; i < end; i++)
      if (nearest < 0 || distance(i) < distance(nearest)) nearest = i;
  }
  return nearest;
}

export function hitTest(
  point: Point,
  bands: readonly Placed[],
  lanes: ReadonlyMap<string, LaneData>,
): Hit | null {
  const placed = bands.findLast(
    ({ clipTop, clipBottom }) => point.y >= clipTop && point.y < clipBottom,
  );
  const lane = placed?.band.branch.lane;
  const data = lane && lanes.get(lane.id);
  if (!placed || !lane || !data) return null;
  const found = { lane, placed, data };
  const { columns } = data;
  const timeNs = timeAt(point.x);
  const reachNs = timeAt(point.x + REACH_PX) - timeNs;

  if (columns.type === "samples") {
    const index = partitionPoint(0, columns.count, (i) => columns.firstNs[i] <= timeNs) - 1;
    if (index < 0) return null;
    const frames = lanes.get(clearingFrames(lane) ?? "");
    const cleared = timeNs >= holdsUntilNs(frames, columns.lastNs[index]);
    return { ...found, type: "sample", samples: columns, index, cleared };
  }
  const rows = rowsAt(placed, lane, point.y);
  const index = nearestMark(columns, rows, timeNs, reachNs, (i) =>
    isIdleWait(lane, data, columns, i),
  );
  if (index >= 0) return { ...found, type: "mark", marks: columns, index, timeNs };
  const gap = gapsOf(lane, data).find(
    ({ start_ns, end_ns }) => start_ns - reachNs <= timeNs && timeNs <= end_ns + reachNs,
  );
  return gap ? { ...found, type: "gap", gap } : null;
}

/** A mark's own label, or else the name of its site. */
export function markName({ reply }: LaneData, marks: Marks, index: number): string {
  const label = marks.label[index];
  if (label > 0) return reply.labels[label - 1];
  return reply.sites.get(marks.key[index])?.name ?? "(unknown)";
}
