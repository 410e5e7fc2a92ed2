import { type Marks, marksIn } from "../api/timeline";
import type { Pen } from "../canvas/Pen";
import type { BarScene } from "./barScene";
import { lateness } from "./frameSet";

const HEADROOM_PX = 6;
/** The share of the height at which the budget lies. */
const BUDGET_SHARE = 0.5;

/** Linear up to the budget and logarithmic above, so that one long stall flattens nothing. */
function barShare(frameNs: number, budgetNs: number, worstNs: number): number {
  if (frameNs <= budgetNs) return (BUDGET_SHARE * frameNs) / budgetNs;
  const excess = Math.log(frameNs / budgetNs) / Math.log(Math.max(worstNs / budgetNs, 3));
  return BUDGET_SHARE + (1 - BUDGET_SHARE) * excess;
}

function drawBars(pen: Pen, frames: Marks, budgetNs: number, hovered: number): void {
  const { startNs, endNs, peakDurationNs } = frames;
  const [begin, end] = marksIn(frames, 0, pen.view.fromNs, pen.view.toNs);
  const worstNs = peakDurationNs.subarray(begin, end).reduce((a, b) => Math.max(a, b), 0);
  const tall = pen.height - HEADROOM_PX;
  const drawBar = (i: number, leastPx: number) => {
    const x = pen.x(startNs[i]);
    // Short frames with pauses between them would shimmer as hairlines.
    const pausePx = i + 1 < end ? Math.min(pen.x(startNs[i + 1]) - x, 6) : 0;
    const width = Math.max(pen.x(endNs[i]) - x, pausePx);
    const height = Math.max(tall * barShare(peakDurationNs[i], budgetNs, worstNs), 1);
    pen.rect(x, pen.height - height, width >= 3.5 ? width - 1 : Math.max(width, leastPx), height);
  };
  // Late frames come last and are wider, so that nothing covers them.
  pen.palette.frames.forEach((color, level) => {
    pen.ink(color);
    for (let i = begin; i < end; i++) {
      if (lateness(peakDurationNs[i], budgetNs) === level) drawBar(i, level > 0 ? 2 : 1);
    }
  });
  if (hovered >= 0) {
    pen.ink(pen.palette.text, 0.55);
    drawBar(hovered, 2);
  }
  pen.ink(pen.palette.dim, 0.6);
  for (let x = 0; x < pen.width; x += 8) pen.rect(x, pen.height - tall * BUDGET_SHARE, 4, 0);
}

/** Where the timeline's view lies in the graph; null if it covers all of it. */
function windowOf(pen: Pen, { visible, view }: BarScene): { x: number; width: number } | null {
  if (visible.fromNs <= view.fromNs && visible.toNs >= view.toNs) return null;
  const [left, right] = [pen.x(visible.fromNs), pen.x(visible.toNs)];
  const width = Math.max(right - left, 5);
  return { x: (left + right - width) / 2, width };
}

/** Without frames, the graph is a plain map of the capture. */
export function paintBars(pen: Pen, scene: BarScene): void {
  const { palette, height } = pen;
  const shown = windowOf(pen, scene);
  pen.ink(palette.bg).rect(0, 0, pen.width, height);
  if (shown) pen.ink(palette.accent, 0.13).rect(shown.x, 0, shown.width, height);
  if (scene.budgetNs === null) {
    pen.ink(palette.border).rect(pen.x(0), height / 2 - 2, pen.x(scene.durationNs) - pen.x(0), 4);
  } else if (scene.frames) {
    drawBars(pen, scene.frames, scene.budgetNs, scene.hovered);
  }
  if (!shown) return;
  pen.ink(palette.accent).outline(shown.x, 0, shown.width, height + 1, 1);
  pen.rect(shown.x, 0, shown.width, 3);
}
