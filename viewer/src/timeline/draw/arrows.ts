import type { Pen } from "../../canvas/Pen";
import { type LinkEnd, laneOfTrack } from "../links";
import type { Scene } from "../scene";
import { rowMiddle } from "../viewport";

/** More arrows than this would hide the zones; then only those of the selection are drawn. */
const MAX_ARROWS = 120;
/** Far ends are brought this near, to stay within the canvas's precision. */
const REACH_PX = 20_000;

function heightOf(end: LinkEnd): number | null {
  return rowMiddle(laneOfTrack.value.get(end.track_id) ?? "", end.row);
}

function drawArrow(pen: Pen, from: LinkEnd, to: LinkEnd): void {
  const [y0, y1] = [from, to].map(heightOf);
  if (y0 === null || y1 === null) return;
  const [x0, x1] = [from, to].map((end) =>
    Math.min(Math.max((end.time_ns - pen.view.fromNs) * pen.pxPerNs, -REACH_PX), REACH_PX),
  );
  if (Math.abs(x1 - x0) + Math.abs(y1 - y0) < 6) return;
  const bend = Math.min(Math.max(Math.abs(x1 - x0) / 2, 18), 120);
  const { context } = pen;
  context.beginPath();
  context.moveTo(x0, y0);
  context.bezierCurveTo(x0 + bend, y0, x1 - bend, y1, x1 - 4, y1);
  context.stroke();
  context.beginPath();
  context.arc(x0, y0, 2, 0, 2 * Math.PI);
  context.moveTo(x1, y1);
  context.lineTo(x1 - 6, y1 - 3);
  context.lineTo(x1 - 6, y1 + 3);
  context.fill();
}

export function drawArrows(pen: Pen, { links, selected, view, rulerPx }: Scene): void {
  const { context, palette } = pen;
  const shows = (end: LinkEnd) => {
    const y = end.time_ns >= view.fromNs && end.time_ns <= view.toNs ? heightOf(end) : null;
    return y !== null && y >= rulerPx && y <= pen.height;
  };
  // An arrow that only passes through the view tells nothing.
  const inView = links.links.filter(({ from, to }) => shows(from) || shows(to));
  if (links.too_many || inView.length > MAX_ARROWS) {
    const note = "Zoom in to see flow arrows";
    pen.badge(note, pen.width - 6, pen.height - 14, palette.dim, palette.raised, 1);
  } else {
    context.strokeStyle = palette.text;
    pen.ink(palette.text, 0.35);
    for (const { from, to } of inView) drawArrow(pen, from, to);
  }
  if (!selected) return;

  const isSelected = (end: LinkEnd) =>
    laneOfTrack.value.get(end.track_id) === selected.lane &&
    end.row >= selected.row &&
    end.time_ns >= selected.fromNs &&
    end.time_ns <= selected.toNs;
  const own = links.links.filter(({ from, to }) => isSelected(from) || isSelected(to));
  context.strokeStyle = palette.accent;
  context.lineWidth = 1.5;
  pen.ink(palette.accent);
  for (const { from, to } of own.slice(0, MAX_ARROWS)) drawArrow(pen, from, to);
}
