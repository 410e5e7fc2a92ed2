import type { Gap } from "../../api/timeline";
import type { Pen } from "../../canvas/Pen";
import { formatCount } from "../../format";
import type { Placed } from "../viewport";

const HATCH_PX = 8;

export function gapTitle({ dropped_events: count }: Gap): string {
  if (count === 0) return "Events are missing";
  return `${formatCount(count)} ${count === 1 ? "event" : "events"} dropped`;
}

/** Hatches the stretches of a lane in which events were lost. */
export function drawGaps(pen: Pen, placed: Placed, gaps: readonly Gap[]): void {
  const { context, palette } = pen;
  const top = placed.clipTop;
  const height = placed.clipBottom - top;
  let paintedTo = Number.NEGATIVE_INFINITY;
  for (const gap of gaps) {
    if (gap.end_ns < pen.view.fromNs || gap.start_ns > pen.view.toNs) continue;
    const x = pen.x(gap.start_ns);
    const width = Math.max(pen.x(gap.end_ns) - x, 2);
    if (Math.abs(x + width - paintedTo) < 1) continue;
    paintedTo = x + width;
    pen.ink(palette.error, width < HATCH_PX ? 0.5 : 0.1).rect(x, top, width, height);
    if (width < HATCH_PX) continue;

    context.beginPath();
    for (let along = HATCH_PX; along < width + height; along += HATCH_PX) {
      context.moveTo(x + Math.min(along, width), top + Math.max(along - width, 0));
      context.lineTo(x + Math.max(along - height, 0), top + Math.min(along, height));
    }
    context.strokeStyle = palette.error;
    context.globalAlpha = 0.4;
    context.stroke();
    const title = gapTitle(gap);
    if (pen.textWidth(title) + 16 < width) {
      pen.badge(title, x + width / 2, top + height / 2, palette.error, palette.bg, 0.5);
    }
  }
}
