/** Paints the timeline, back to front. */

import { marksIn } from "../../api/timeline";
import type { Pen } from "../../canvas/Pen";
import { cyclesPerNs, formatDuration, formatTime } from "../../format";
import type { Extent } from "../../state/selection";
import { lengthOf } from "../../state/span";
import { isStrip } from "../bands";
import { gapsOf } from "../hit";
import type { Scene } from "../scene";
import { type Tick, ticksFor } from "../ticks";
import { type Placed, rowBox, TIME_RULER_PX } from "../viewport";
import { drawArrows } from "./arrows";
import { drawGaps } from "./gaps";
import { drawMessages } from "./messages";
import { drawPlot } from "./plot";
import { drawRows, prepareRows, type VisibleRow } from "./rows";

/** Frame lines that are closer than this on average would be a wash of grey. */
const MIN_FRAME_SPACING_PX = 24;
/** What a note within a zone leaves to the zone's name. */
const NAME_ROOM_PX = 160;

function frameStarts(pen: Pen, { frameRuler, lanes }: Scene): number[] {
  const marks = frameRuler && lanes.get(frameRuler.band.branch.id)?.columns;
  if (marks?.type !== "marks") return [];
  const [begin, end] = marksIn(marks, 0, pen.view.fromNs, pen.view.toNs);
  if (end - begin > pen.width / MIN_FRAME_SPACING_PX) return [];
  return [...marks.startNs.subarray(begin, end)];
}

function drawBackground(pen: Pen, scene: Scene, ticks: Tick[]): void {
  const { palette, width, height } = pen;
  pen.ink(palette.bg).rect(0, 0, width, height);
  pen.ink(palette.raised).rect(0, 0, width, scene.rulerPx);
  if (scene.view.fromNs < 0) pen.rect(0, 0, pen.x(0), height);
  if (scene.view.toNs > scene.durationNs) pen.rect(pen.x(scene.durationNs), 0, width, height);

  const starts = frameStarts(pen, scene);
  pen.ink(starts.length > 1 ? palette.border : palette.grid);
  const lines = starts.length > 1 ? starts : ticks.map((tick) => tick.timeNs);
  for (const timeNs of lines) pen.rect(pen.x(timeNs), scene.rulerPx, 0, height);
}

/** Where the length of the range is written, if the range is in view. */
function rangeBadge(pen: Pen, { range, view }: Scene): { text: string; middleX: number } | null {
  if (!range || range.toNs < view.fromNs || range.fromNs > view.toNs) return null;
  const middleX = (Math.max(pen.x(range.fromNs), 0) + Math.min(pen.x(range.toNs), pen.width)) / 2;
  return { text: formatDuration(lengthOf(range)), middleX };
}

function drawRuler(pen: Pen, scene: Scene, ticks: Tick[]): void {
  const badge = rangeBadge(pen, scene);
  const isUnderBadge = (x: number, width: number) =>
    badge && Math.abs(x + width / 2 - badge.middleX) < (width + pen.textWidth(badge.text)) / 2 + 6;
  let freeFromX = 0;
  for (const { timeNs, label, isOffset } of ticks) {
    const x = pen.x(timeNs);
    pen.ink(pen.palette.dim, 0.45).rect(x, 7, 0, TIME_RULER_PX - 7);
    if (x < freeFromX || isUnderBadge(x + 5, pen.textWidth(label))) continue;
    pen.ink(isOffset || !ticks.at(-1)?.isOffset ? pen.palette.dim : pen.palette.text);
    freeFromX = x + 5 + pen.text(label, x + 5, TIME_RULER_PX / 2);
  }
}

function drawOutline(pen: Pen, placed: Placed, extent: Extent, thickness: number): void {
  const box = extent.lane === placed.band.branch.id && rowBox(placed, extent.row);
  if (!box) return;
  const leastPx = placed.band.branch.lane?.kind === "messages" ? 14 : 3;
  const [left, right] = [pen.x(extent.fromNs), pen.x(extent.toNs)];
  const width = Math.max(right - left, leastPx);
  const x = (left + right - width) / 2;
  pen.outline(x - 1, box.y - 1, width + 1, box.height + 2, thickness);
}

function drawBand(pen: Pen, scene: Scene, placed: Placed, rows: VisibleRow[]): void {
  const { palette } = pen;
  const { band, y } = placed;
  const { lane, parent } = band.branch;
  if (!lane && !parent) pen.ink(palette.raised).rect(0, y, pen.width, band.height);
  const isWithin = lane && isStrip(lane);
  pen.ink(lane || parent ? palette.grid : palette.border);
  if (!isWithin) pen.rect(0, y + band.height - 1, pen.width, 1);
  const data = lane && scene.lanes.get(lane.id);
  if (!lane || !data) return;

  const { columns } = data;
  if (columns.type === "samples") drawPlot(pen, scene, placed, lane, columns);
  else if (lane.kind === "messages") drawMessages(pen, placed, data, columns);
  else drawRows(pen, rows);
  if (!isWithin) drawGaps(pen, placed, gapsOf(lane, data));
  if (columns.type === "marks" && columns.hasHiddenRows) {
    const note = "Deeper rows are not shown";
    pen.badge(note, 4, placed.clipBottom - 12, palette.error, palette.raised);
  }

  const { hovered, selected } = scene;
  if (hovered?.type === "mark" && hovered.placed === placed) {
    const { marks, index } = hovered;
    const [fromNs, toNs] = [marks.startNs[index], marks.endNs[index]];
    pen.ink(palette.text, 0.6);
    drawOutline(pen, placed, { lane: lane.id, row: marks.row[index], fromNs, toNs }, 1);
  }
  if (selected) drawOutline(pen.ink(palette.text), placed, selected, isWithin ? 1 : 2);
}

function drawCulprits(pen: Pen, { culprits, view }: Scene, placed: Placed): void {
  const { error, bg } = pen.palette;
  for (const culprit of culprits) {
    const box = culprit.lane === placed.band.branch.id && rowBox(placed, culprit.row);
    if (!box || culprit.toNs < view.fromNs || culprit.fromNs > view.toNs) continue;
    drawOutline(pen.ink(error), placed, culprit, 2);
    const [left, right] = [pen.x(culprit.fromNs), Math.min(pen.x(culprit.toNs), pen.width)];
    const fitsWithin = right - left > pen.textWidth(culprit.note) + NAME_ROOM_PX;
    const x = fitsWithin ? right - 1 : right + 4;
    pen.badge(culprit.note, x, box.y + box.height / 2, bg, error, fitsWithin ? 1 : 0);
  }
}

function drawRange(pen: Pen, scene: Scene): void {
  const { range } = scene;
  const badge = rangeBadge(pen, scene);
  if (!range || !badge) return;
  const { accent, bg } = pen.palette;
  const [left, right] = [pen.x(range.fromNs), pen.x(range.toNs)];
  // What lies outside fades, so the colours inside stay true.
  pen.ink(bg, 0.35).rect(-10, TIME_RULER_PX, left + 10, pen.height);
  pen.rect(right, TIME_RULER_PX, pen.width + 10, pen.height);
  pen.ink(accent, 0.14).rect(left, 0, right - left, TIME_RULER_PX);
  pen.ink(accent).rect(left, 0, 0, pen.height);
  pen.rect(right, 0, 0, pen.height);
  pen.badge(badge.text, badge.middleX, TIME_RULER_PX / 2, bg, accent, 0.5);
}

function drawCursor(pen: Pen, { pointer, rulerPx, view }: Scene): void {
  if (!pointer || pointer.y >= rulerPx) return;
  const { text, bg } = pen.palette;
  pen.ink(text, 0.4).rect(pointer.x, 0, 0, pen.height);
  const label = formatTime(view.fromNs + pointer.x / pen.pxPerNs);
  pen.badge(label, pointer.x, TIME_RULER_PX / 2, bg, text, 0.5);
}

export function paintTimeline(pen: Pen, scene: Scene): void {
  const ticks = ticksFor(scene.view, pen.width, cyclesPerNs());
  drawBackground(pen, scene, ticks);
  drawRuler(pen, scene, ticks);
  const rows = prepareRows(pen, scene);
  for (const placed of scene.bands) {
    const own = rows.filter((row) => row.placed === placed);
    pen.clipped(placed.clipTop, placed.clipBottom, () => drawBand(pen, scene, placed, own));
  }
  pen.clipped(scene.rulerPx, pen.height, () => drawArrows(pen, scene));
  pen.ink(pen.palette.border).rect(0, scene.rulerPx - 1, pen.width, 1);
  if (scene.fixedPx > 0) pen.rect(0, scene.rulerPx + scene.fixedPx - 1, pen.width, 1);
  drawRange(pen, scene);
  for (const placed of scene.culprits.length > 0 ? scene.bands : []) {
    pen.clipped(placed.clipTop, placed.clipBottom, () => drawCulprits(pen, scene, placed));
  }
  drawCursor(pen, scene);
}
