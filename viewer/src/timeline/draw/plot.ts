import type { Lane } from "../../api/layout";
import { partitionPoint, type Samples } from "../../api/timeline";
import type { Pen } from "../../canvas/Pen";
import { formatPlotValue } from "../../format";
import { clearingFrames, holdsUntilNs, isCleared } from "../counters";
import type { Scene } from "../scene";
import type { Placed } from "../viewport";

const INSET_PX = 5;

/** The finite extremes of samples [begin, end); low > high if there are none. */
function extremes({ min, max }: Samples, begin: number, end: number): [number, number] {
  let low = Number.POSITIVE_INFINITY;
  let high = Number.NEGATIVE_INFINITY;
  for (let i = begin; i < end; i++) {
    if (min[i] < low && Number.isFinite(min[i])) low = min[i];
    if (max[i] > high && Number.isFinite(max[i])) high = max[i];
  }
  return [low, high];
}

/** A value holds until the next. Merged samples span their extremes, so that a spike shows. */
export function drawPlot(
  pen: Pen,
  scene: Scene,
  placed: Placed,
  lane: Lane,
  samples: Samples,
): void {
  const { firstNs, lastNs, min, max, lastValue, count } = samples;
  const begin = Math.max(partitionPoint(0, count, (i) => firstNs[i] <= pen.view.fromNs) - 1, 0);
  const end = partitionPoint(begin, count, (i) => firstNs[i] <= pen.view.toNs);
  let [low, high] = extremes(samples, begin, end);
  if (low > high) return;
  if (lane.starts_at_zero || isCleared(lane)) [low, high] = [Math.min(low, 0), Math.max(high, 0)];
  const frames = scene.lanes.get(clearingFrames(lane) ?? "");

  const { band } = placed;
  const bottom = placed.y + band.height - 1;
  const tall = band.height - 2 * INSET_PX;
  const half = pen.linePx / 2;
  const xOf = (timeNs: number) => pen.snap(pen.x(timeNs)) + half;
  const yOf = (value: number) => {
    const share = high > low ? (value - low) / (high - low) : high === 0 ? 0 : 0.5;
    return pen.snap(placed.y + INSET_PX + tall * (1 - Math.min(Math.max(share || 0, 0), 1))) + half;
  };

  const { context, palette } = pen;
  const startX = xOf(firstNs[begin]);
  const endX = xOf(scene.durationNs);
  let y = yOf(max[begin]);
  context.beginPath();
  context.moveTo(startX, y);
  /** Falls to 0 if sample `i` has ended before `nextX`. */
  const clear = (i: number, nextX: number) => {
    const x = frames ? xOf(holdsUntilNs(frames, lastNs[i])) : nextX;
    if (x >= nextX) return;
    context.lineTo(x, y);
    y = yOf(0);
    context.lineTo(x, y);
  };
  for (let i = begin; i < end; i++) {
    const x = xOf(firstNs[i]);
    if (i > begin) clear(i - 1, x);
    const highY = yOf(max[i]);
    const lowY = yOf(min[i]);
    if (highY === y && lowY === y) continue;
    context.lineTo(x, y);
    context.lineTo(x, highY);
    y = yOf(lastValue[i]);
    if (lowY === highY) continue;
    const lastX = xOf(lastNs[i]);
    context.lineTo(lastX, lowY);
    context.lineTo(lastX, y);
  }
  clear(end - 1, end < count ? xOf(firstNs[end]) : endX);
  context.lineTo(endX, y);
  context.strokeStyle = palette.accent;
  context.globalAlpha = 0.9;
  context.lineJoin = "bevel";
  context.stroke();
  context.lineTo(endX, bottom);
  context.lineTo(startX, bottom);
  pen.ink(palette.accent, 0.12).context.fill();

  const { hovered, pointer } = scene;
  if (pointer && hovered?.type === "sample" && hovered.placed === placed) {
    context.beginPath();
    context.arc(pointer.x, yOf(hovered.cleared ? 0 : max[hovered.index]), 3, 0, 2 * Math.PI);
    pen.ink(palette.accent).context.fill();
  }
  if (band.collapsed) return;
  const label = (value: number, middleY: number) =>
    pen.badge(formatPlotValue(value, lane.unit), 2, middleY, palette.dim, palette.bg);
  label(high, placed.y + 10);
  if (high > low) label(low, bottom - 9);
}
