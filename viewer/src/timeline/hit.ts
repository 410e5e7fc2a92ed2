/** What lies under a point of the timeline. */

import type { Lane } from "../api/layout";
import { type Gap, type Marks, marksIn, partitionPoint, type Samples } from "../api/timeline";
import type { Point } from "../canvas/surface";
import { ROW_PX } from "./bands";
import type { LaneData } from "./LaneCache";
import { type Placed, rowTop, timeAt } from "./viewport";

/** How far the mouse may miss something thin. */
const REACH_PX = 4;

export type Hit = { lane: Lane; placed: Placed; data: LaneData } & (
  | { type: "mark"; marks: Marks; index: number }
  | { type: "sample"; samples: Samples; index: number }
  | { type: "gap"; gap: Gap }
);

export function gapsOf(lane: Lane, data: LaneData): Gap[] {
  return data.reply.gaps.filter((gap) =>
    gap.track_id === null ? gap.process_id === lane.process_id : gap.track_id === lane.track_id,
  );
}

function nearestMark(marks: Marks, row: number, timeNs: number, reachNs: number): number {
  const [begin, end] = marksIn(marks, row, timeNs - reachNs, timeNs + reachNs);
  const distance = (i: number) => Math.max(marks.startNs[i] - timeNs, timeNs - marks.endNs[i], 0);
  let nearest = -1;
  for (let i = begin; i < end; i++) if (nearest < 0 || distance(i) < distance(nearest)) nearest = i;
  return nearest;
}

export function hitTest(
  point: Point,
  bands: readonly Placed[],
  lanes: ReadonlyMap<string, LaneData>,
): Hit | null {
  const placed = bands.find(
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
    return index < 0 ? null : { ...found, type: "sample", samples: columns, index };
  }
  const row = Math.floor((point.y - rowTop(placed, 0)) / ROW_PX);
  const index = row < placed.band.rows ? nearestMark(columns, row, timeNs, reachNs) : -1;
  if (index >= 0) return { ...found, type: "mark", marks: columns, index };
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
