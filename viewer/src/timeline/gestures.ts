/** Mouse, wheel and touch on the timeline's canvas. */

import { batch } from "@preact/signals";
import { type Point, pointIn, wheelPx, wheelZoom } from "../canvas/surface";
import { openFrame } from "../frames/frameSet";
import { fitSpan, select, selectRange } from "../state/selection";
import { range, selected } from "../state/view";
import { hitAt } from "./scene";
import { panBy, pointer, rulerPx, scrollBy, timeAt, zoomAt } from "./viewport";

/** A press that moves less than this is a click. */
const CLICK_SLOP_PX = 4;

interface Drag {
  origin: Point;
  originNs: number;
  selectsRange: boolean;
  moved: boolean;
}

function click(point: Point): void {
  const hit = hitAt(point);
  if (hit?.type !== "mark") {
    if (point.y < rulerPx.value || !selected.value) range.value = null;
    else selected.value = null;
    return;
  }
  const { lane, marks, index } = hit;
  const startNs = marks.peakStartNs[index];
  if (lane.kind === "frames") openFrame(lane, startNs, marks.peakDurationNs[index]);
  else if (lane.kind === "messages") select({ messageId: marks.key[index] });
  else select({ lane: lane.id, row: marks.row[index], timeNs: startNs });
}

function doubleClick(point: Point): void {
  const hit = hitAt(point);
  if (
    hit?.type !== "mark" ||
    hit.lane.kind === "frames" ||
    hit.marks.peakDurationNs[hit.index] === 0
  )
    return;
  const fromNs = hit.marks.peakStartNs[hit.index];
  fitSpan({ fromNs, toNs: fromNs + hit.marks.peakDurationNs[hit.index] });
}

function wheel(event: WheelEvent, point: Point): void {
  event.preventDefault();
  // With Shift, some systems turn the wheel's axis.
  if (event.shiftKey) scrollBy(wheelPx(event, event.deltaY || event.deltaX));
  else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) panBy(wheelPx(event, event.deltaX));
  else zoomAt(point.x, wheelZoom(event));
}

/** One finger moves from `from` to `to`; the times under both fingers stay under them. */
function pinch(still: Point, from: Point, to: Point): void {
  const apart = (point: Point) => Math.max(Math.abs(point.x - still.x), 20);
  zoomAt(still.x, apart(from) / apart(to));
}

export function attachGestures(canvas: HTMLCanvasElement): () => void {
  const pressed = new Map<number, Point>();
  let drag: Drag | null = null;

  const down = (event: PointerEvent) => {
    if (event.button > 1) return;
    const origin = pointIn(canvas, event);
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, origin);
    const selectsRange = event.shiftKey || origin.y < rulerPx.value;
    drag = { origin, originNs: timeAt(origin.x), selectsRange, moved: pressed.size > 1 };
  };

  const move = (event: PointerEvent) => {
    const point = pointIn(canvas, event);
    const last = pressed.get(event.pointerId);
    if (!drag || !last) {
      pointer.value = point;
      return;
    }
    drag.moved ||= Math.hypot(point.x - drag.origin.x, point.y - drag.origin.y) >= CLICK_SLOP_PX;
    if (!drag.moved) return;
    pressed.set(event.pointerId, point);
    const other = [...pressed].find(([id]) => id !== event.pointerId);
    const { selectsRange, originNs } = drag;
    canvas.dataset.drag = selectsRange ? "range" : "pan";
    batch(() => {
      pointer.value = null;
      if (other) {
        pinch(other[1], last, point);
      } else if (selectsRange) {
        selectRange(originNs, timeAt(point.x));
      } else {
        panBy(last.x - point.x);
        scrollBy(last.y - point.y);
      }
    });
  };

  const up = (event: PointerEvent) => {
    if (!pressed.delete(event.pointerId) || pressed.size > 0) return;
    if (event.type === "pointerup" && event.button === 0 && drag && !drag.moved) click(drag.origin);
    drag = null;
    delete canvas.dataset.drag;
  };

  const leave = () => {
    pointer.value = null;
  };

  const listeners = new AbortController();
  const options = { signal: listeners.signal, passive: false };
  canvas.addEventListener("pointerdown", down, options);
  canvas.addEventListener("pointermove", move, options);
  canvas.addEventListener("pointerup", up, options);
  canvas.addEventListener("pointercancel", up, options);
  canvas.addEventListener("pointerleave", leave, options);
  canvas.addEventListener("dblclick", (event) => doubleClick(pointIn(canvas, event)), options);
  canvas.addEventListener("wheel", (event) => wheel(event, pointIn(canvas, event)), options);
  return () => listeners.abort();
}
