/** Draws the lanes whose marks are bars: all but plots and messages. */

import type { Lane } from "../../api/layout";
import { type Marks, marksIn, UNFINISHED } from "../../api/timeline";
import type { Pen } from "../../canvas/Pen";
import { faded, isFaded, packColor } from "../../canvas/palette";
import { ZONE_TEXT } from "../../colors";
import { formatCount, formatDuration } from "../../format";
import { budgetOf, lateness } from "../../frames/frameSet";
import { ROW_PX } from "../bands";
import { isIdleWait, markName, stackedRows } from "../hit";
import type { LaneData } from "../LaneCache";
import type { Scene } from "../scene";
import { type Placed, rowBox, rowTop } from "../viewport";
import { inkHatch } from "./hatch";
import { NO_COLOR, type StripContent, Strips } from "./Strips";

const MIN_LABELLED_PX = 30;
const MIN_HATCHED_PX = 10;
const TEXT_INSET_PX = 4;
/** A hold lets this much of the one around it show. */
const NESTED_HOLD_PX = 2;
/** The threads of a pool wait for work most of the time, which is worth only a line. */
const IDLE_WAIT_PX = 2;

export interface VisibleRow extends StripContent {
  placed: Placed;
  lane: Lane;
  data: LaneData;
  y: number;
  height: number;
}

let strips: Strips | undefined;

function colorsOf({ palette }: Pen, lane: Lane, data: LaneData, marks: Marks, row: number) {
  const plain = (color: number) => () => color;
  switch (lane.kind) {
    case "frames": {
      const colors = palette.frames.map(packColor);
      const budgetNs = budgetOf(lane);
      return (i: number) => colors[lateness(marks.peakDurationNs[i], budgetNs)];
    }
    case "states":
      return plain(
        row === 2 ? faded(packColor(palette.states[row])) : packColor(palette.states[row]),
      );
    case "samples":
      return plain(packColor(row === 0 ? palette.accent : palette.error));
    case "locks": {
      const color = packColor(row === 0 ? palette.lockWait : palette.lockHold);
      return (i: number) => (isIdleWait(lane, data, marks, i) ? NO_COLOR : color);
    }
    default:
      return (i: number) => data.colors[i];
  }
}

/** Back to front. */
function rowsOnScreen(placed: Placed, lane: Lane): number[] {
  const stacked = stackedRows(lane);
  if (stacked) return stacked.reverse();
  const rowAt = (y: number) => (y - rowTop(placed, 0)) / ROW_PX;
  const first = Math.max(Math.floor(rowAt(placed.clipTop)), 0);
  const end = Math.min(Math.ceil(rowAt(placed.clipBottom)), placed.band.rows);
  return Array.from({ length: Math.max(end - first, 0) }, (_, i) => first + i);
}

/** Finds the rows on the screen and makes their pixels, for `drawRows`. */
export function prepareRows(pen: Pen, scene: Scene): VisibleRow[] {
  const rows: VisibleRow[] = [];
  for (const placed of scene.bands) {
    const { lane } = placed.band.branch;
    const data = lane && scene.lanes.get(lane.id);
    if (!lane || lane.kind === "messages" || data?.columns.type !== "marks") continue;
    const marks = data.columns;
    const isBackground = lane.kind === "locks" || lane.kind === "states";
    const add = (row: number, y: number, height: number, colorOf: (i: number) => number) =>
      rows.push({
        placed,
        lane,
        data,
        marks,
        row,
        strip: rows.length,
        y,
        height,
        colorOf,
        isBackground,
      });
    if (lane.kind === "locks") {
      const grey = packColor(pen.palette.states[2]);
      const y = rowTop(placed, 0) + (ROW_PX - IDLE_WAIT_PX) / 2;
      add(0, y, IDLE_WAIT_PX, (i) => (isIdleWait(lane, data, marks, i) ? grey : NO_COLOR));
    }
    for (const row of rowsOnScreen(placed, lane)) {
      const box = rowBox(placed, row);
      if (!box) continue;
      const inset = lane.kind === "locks" && row > 1 ? NESTED_HOLD_PX : 0;
      add(row, box.y + inset, box.height - 2 * inset, colorsOf(pen, lane, data, marks, row));
    }
  }
  strips ??= new Strips();
  strips.reset(pen, rows.length);
  for (const row of rows) strips.write(pen, row);
  strips.upload();
  return rows;
}

function nameOf(pen: Pen, { lane, data, marks, row }: VisibleRow, i: number, room: number): string {
  if (lane.kind === "locks") {
    return `${row === 0 ? "waits for" : "holds"} ${data.reply.locks.get(marks.key[i])?.name ?? ""}`;
  }
  if (lane.kind !== "frames") return markName(data, marks, i);
  const index = formatCount(marks.key[i]);
  if (room > 120) return `Frame ${index}`;
  return pen.textWidth(index) <= room ? index : "";
}

function isHeldUp({ lane, data, marks, row }: VisibleRow, i: number): boolean {
  if (lane.kind === "locks") return row === 0;
  const role = lane.kind === "zones" && data.reply.sites.get(marks.key[i])?.role;
  return role === "stall" || role === "pause";
}

function drawLabel(pen: Pen, visible: VisibleRow, i: number): void {
  const { lane, marks, y, height } = visible;
  const middleY = y + height / 2;
  const x = Math.max(pen.x(marks.startNs[i]), 0) + TEXT_INSET_PX;
  const room = Math.min(pen.x(marks.endNs[i]), pen.width) - x - TEXT_INSET_PX;
  const onFaded = isFaded(visible.colorOf(i));
  pen.ink(lane.kind === "frames" ? pen.palette.text : onFaded ? pen.palette.dim : ZONE_TEXT);
  const taken = pen.text(nameOf(pen, visible, i, room), x, middleY, room) + 6;
  if (room - taken < 36) return;
  const note = marks.flags[i] & UNFINISHED ? "unfinished" : formatDuration(marks.peakDurationNs[i]);
  if (pen.textWidth(note) > room - taken) return;
  pen.context.globalAlpha = 0.62;
  pen.text(note, x + taken, middleY);
}

function drawOverBars(pen: Pen, visible: VisibleRow): void {
  const { startNs, endNs, items } = visible.marks;
  const leastNs = MIN_HATCHED_PX / pen.pxPerNs;
  const [begin, end] = marksIn(visible.marks, visible.row, pen.view.fromNs, pen.view.toNs);
  for (let i = begin; i < end; i++) {
    if (endNs[i] - startNs[i] < leastNs || items[i] > 1 || visible.colorOf(i) === NO_COLOR)
      continue;
    const x = pen.x(startNs[i]);
    const width = pen.x(endNs[i]) - x;
    if (isHeldUp(visible, i)) {
      inkHatch(pen);
      pen.rect(x, visible.y, width - 1, visible.height);
    }
    if (width >= MIN_LABELLED_PX) drawLabel(pen, visible, i);
  }
}

export function drawRows(pen: Pen, rows: readonly VisibleRow[]): void {
  const opacity = pen.palette.isDark ? { frames: 0.6, zones: 0.92 } : { frames: 0.5, zones: 1 };
  for (const row of rows) {
    pen.context.globalAlpha = row.lane.kind === "frames" ? opacity.frames : opacity.zones;
    strips?.draw(pen, row.strip, row.y, row.height);
    if (row.height >= ROW_PX / 2) drawOverBars(pen, row);
  }
}
