/** Draws zones, spans and frames. */

import type { Lane } from "../../api/layout";
import { type Marks, marksIn, UNFINISHED } from "../../api/timeline";
import type { Pen } from "../../canvas/Pen";
import { packColor } from "../../canvas/palette";
import { ZONE_TEXT } from "../../colors";
import { formatCount, formatDuration } from "../../format";
import { budgetOf, lateness } from "../../frames/frameSet";
import { ROW_PX } from "../bands";
import { markName } from "../hit";
import type { LaneData } from "../LaneCache";
import type { Scene } from "../scene";
import { type Placed, rowTop } from "../viewport";
import { Strips } from "./Strips";

const MIN_LABELLED_PX = 30;
const TEXT_INSET_PX = 4;
const BAR_PX = ROW_PX - 1;

export interface VisibleRow {
  placed: Placed;
  lane: Lane;
  data: LaneData;
  marks: Marks;
  row: number;
  strip: number;
}

let strips: Strips | undefined;

function colorsOf(pen: Pen, { lane, data, marks }: VisibleRow): (i: number) => number {
  if (lane.kind !== "frames") return (i) => data.colors[i];
  const colors = pen.palette.frames.map(packColor);
  const budgetNs = budgetOf(lane);
  return (i) => colors[lateness(marks.peakDurationNs[i], budgetNs)];
}

/** Finds the rows on the screen and makes their pixels, for `drawRows`. */
export function prepareRows(pen: Pen, scene: Scene): VisibleRow[] {
  const rows: VisibleRow[] = [];
  for (const placed of scene.bands) {
    const { lane } = placed.band.branch;
    const data = lane && scene.lanes.get(lane.id);
    if (!lane || lane.kind === "messages" || data?.columns.type !== "marks") continue;
    const first = Math.max(Math.floor((placed.clipTop - rowTop(placed, 0)) / ROW_PX), 0);
    for (
      let row = first;
      row < placed.band.rows && rowTop(placed, row) < placed.clipBottom;
      row++
    ) {
      rows.push({ placed, lane, data, marks: data.columns, row, strip: rows.length });
    }
  }
  strips ??= new Strips();
  strips.reset(pen, rows.length);
  for (const row of rows) strips.write(pen, row.strip, row.marks, row.row, colorsOf(pen, row));
  strips.upload();
  return rows;
}

function frameName(pen: Pen, index: number, room: number): string {
  const name = `Frame ${formatCount(index)}`;
  if (room > 120) return name;
  return pen.textWidth(formatCount(index)) <= room ? formatCount(index) : "";
}

function drawLabels(pen: Pen, { placed, lane, data, marks, row }: VisibleRow): void {
  const isFrames = lane.kind === "frames";
  const middleY = rowTop(placed, row) + BAR_PX / 2;
  const leastNs = MIN_LABELLED_PX / pen.pxPerNs;
  const [begin, end] = marksIn(marks, row, pen.view.fromNs, pen.view.toNs);
  pen.ink(isFrames ? pen.palette.text : ZONE_TEXT);
  for (let i = begin; i < end; i++) {
    if (marks.endNs[i] - marks.startNs[i] < leastNs || marks.items[i] > 1) continue;
    const x = Math.max(pen.x(marks.startNs[i]), 0) + TEXT_INSET_PX;
    const room = Math.min(pen.x(marks.endNs[i]), pen.width) - x - TEXT_INSET_PX;
    const name = isFrames ? frameName(pen, marks.key[i], room) : markName(data, marks, i);
    const taken = pen.text(name, x, middleY, room) + 6;
    if (room - taken < 36) continue;
    const note =
      marks.flags[i] & UNFINISHED ? "unfinished" : formatDuration(marks.peakDurationNs[i]);
    if (pen.textWidth(note) > room - taken) continue;
    pen.context.globalAlpha = 0.62;
    pen.text(note, x + taken, middleY);
    pen.context.globalAlpha = 1;
  }
}

export function drawRows(pen: Pen, rows: readonly VisibleRow[]): void {
  const opacity = pen.palette.isDark ? { frames: 0.6, zones: 0.92 } : { frames: 0.5, zones: 1 };
  for (const row of rows) {
    pen.context.globalAlpha = row.lane.kind === "frames" ? opacity.frames : opacity.zones;
    strips?.draw(pen, row.strip, rowTop(row.placed, row.row), BAR_PX);
  }
  for (const row of rows) drawLabels(pen, row);
}
