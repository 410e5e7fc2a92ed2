import type { Pen } from "../../canvas/Pen";
import type { Extent } from "../../state/selection";
import { ROW_PX } from "../bands";
import { endsIn, type Link, type LinkEnd, laneOfTrack } from "../links";
import type { Scene } from "../scene";
import { rowMiddle } from "../viewport";

/** More arrows than this would hide the zones; then only those of the selection are drawn. */
const MAX_ARROWS = 120;
/** Far ends are brought this near, to stay within the canvas's precision. */
const REACH_PX = 20_000;

/** Arrows keep to the seam under a row, clear of its names. */
function heightOf(end: LinkEnd): number | null {
  const middle = rowMiddle(laneOfTrack.value.get(end.track_id) ?? "", end.row);
  return middle === null ? null : middle + ROW_PX / 2 - 0.5;
}

function drawArrow(pen: Pen, { from, to }: Link, withShaft: boolean): void {
  const [y0, y1] = [from, to].map(heightOf);
  const [x0, x1] = [from, to].map((end) =>
    Math.min(Math.max((end.time_ns - pen.view.fromNs) * pen.pxPerNs, -REACH_PX), REACH_PX),
  );
  if (y0 === y1 && Math.abs(x1 - x0) < 6) return;
  const { context } = pen;
  if (withShaft && y0 !== null && y1 !== null) {
    const bend = Math.min(Math.max(Math.abs(x1 - x0) / 2, 18), 120);
    context.beginPath();
    context.moveTo(x0, y0);
    context.bezierCurveTo(x0 + bend, y0, x1 - bend, y1, x1 - 4, y1);
    context.stroke();
  }
  context.beginPath();
  if (y0 !== null) context.arc(x0, y0, 2, 0, 2 * Math.PI);
  if (y1 !== null) {
    context.moveTo(x1, y1);
    context.lineTo(x1 - 6, y1 - 3);
    context.lineTo(x1 - 6, y1 + 3);
  }
  context.fill();
}

function hoveredExtent({ hovered }: Scene): Extent | null {
  if (hovered?.type !== "mark") return null;
  const { lane, marks, index } = hovered;
  const [fromNs, toNs] = [marks.startNs[index], marks.endNs[index]];
  return { lane: lane.id, row: marks.row[index], fromNs, toNs };
}

export function drawArrows(pen: Pen, scene: Scene): void {
  const { links, view, rulerPx } = scene;
  const { context, palette } = pen;
  const shows = (end: LinkEnd) => {
    const y = end.time_ns >= view.fromNs && end.time_ns <= view.toNs ? heightOf(end) : null;
    return y !== null && y >= rulerPx && y <= pen.height;
  };
  const inView = links.links.filter(({ from, to }) => shows(from) || shows(to));
  if (links.too_many || inView.length > MAX_ARROWS) {
    const note = "Zoom in to see flow arrows";
    pen.badge(note, pen.width - 6, pen.height - 14, palette.dim, palette.raised, 1);
  } else {
    context.strokeStyle = palette.text;
    pen.ink(palette.text, 0.3);
    // A line that leaves the view leads nowhere, so its end alone is marked.
    for (const link of inView) drawArrow(pen, link, shows(link.from) && shows(link.to));
  }

  context.strokeStyle = palette.accent;
  context.lineWidth = 1.5;
  pen.ink(palette.accent);
  for (const extent of [scene.selected, hoveredExtent(scene)]) {
    if (!extent) continue;
    const own = inView.filter(({ from, to }) => endsIn(from, extent) || endsIn(to, extent));
    for (const link of own.slice(0, MAX_ARROWS)) drawArrow(pen, link, true);
  }
}
