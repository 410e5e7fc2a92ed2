import { computed, effect, signal } from "@preact/signals";
import { marksIn } from "../api/timeline";
import type { Point, Size } from "../canvas/surface";
import { clamped, lengthOf, shifted, type TimeSpan, wholeCapture, zoomed } from "../state/span";
import { captureNumber, durationNs, generation, visible } from "../state/view";
import { LaneCache } from "../timeline/LaneCache";
import { budgetOf, frameSet } from "./frameSet";

/** How far the mouse may miss a thin bar. */
const REACH_PX = 3;
const THIN_BAR_PX = 4;

const cache = new LaneCache();
/** Null while the graph shows the whole capture. */
const zoomedView = signal<TimeSpan | null>(null);

captureNumber.subscribe(() => {
  zoomedView.value = null;
});

export const size = signal<Size>({ width: 0, height: 0 });
export const pointer = signal<Point | null>(null);

const barView = computed(() => zoomedView.value ?? wholeCapture(durationNs.value));

export const frames = computed(() => {
  const columns = cache.lanes.value.get(frameSet.value?.id ?? "")?.columns;
  return columns?.type === "marks" ? columns : null;
});

export function timeAt(x: number): number {
  return barView.value.fromNs + (x / size.value.width) * lengthOf(barView.value);
}

export function zoomAt(x: number, factor: number): void {
  const view = zoomed(barView.value, factor, x / size.value.width, durationNs.value);
  zoomedView.value = lengthOf(view) < durationNs.value ? view : null;
}

/** The bar at `x`, or else the worst one near it, since a spike may be a pixel wide. -1 if none. */
export function barAt(x: number): number {
  const marks = frames.value;
  if (!marks) return -1;
  const timeNs = timeAt(x);
  const pixelNs = timeAt(x + 1) - timeNs;
  const [begin, end] = marksIn(marks, 0, timeAt(x - REACH_PX), timeAt(x + REACH_PX));
  let worst = -1;
  for (let i = begin; i < end; i++) {
    const isUnder = marks.startNs[i] <= timeNs && timeNs < marks.endNs[i];
    if (isUnder && marks.peakDurationNs[i] >= THIN_BAR_PX * pixelNs) return i;
    if (worst < 0 || marks.peakDurationNs[i] > marks.peakDurationNs[worst]) worst = i;
  }
  return worst;
}

export const hovered = computed(() => (pointer.value ? barAt(pointer.value.x) : -1));

export const scene = computed(() => ({
  view: barView.value,
  visible: visible.value,
  durationNs: durationNs.value,
  frames: frames.value,
  budgetNs: frameSet.value ? budgetOf(frameSet.value) : null,
  hovered: hovered.value,
}));

export type BarScene = typeof scene.value;

export function loadBars(): () => void {
  return effect(() => {
    cache.want({
      lanes: frameSet.value ? [frameSet.value.id] : [],
      view: barView.value,
      widthPx: size.value.width,
      generation: generation.value,
    });
  });
}

/** Moves a zoomed graph along when the timeline leaves it. */
export function keepTimelineInSight(): () => void {
  return visible.subscribe(({ fromNs, toNs }) => {
    const view = zoomedView.peek();
    if (!view || (toNs > view.fromNs && fromNs < view.toNs)) return;
    const byNs = (fromNs + toNs - view.fromNs - view.toNs) / 2;
    zoomedView.value = clamped(shifted(view, byNs), durationNs.peek());
  });
}
