import { MARKER, type Marks, marksIn, severityOf } from "../../api/timeline";
import type { Pen } from "../../canvas/Pen";
import { ROW_PX } from "../bands";
import type { LaneData } from "../LaneCache";
import { type Placed, rowTop } from "../viewport";

/** Messages that are closer than this are drawn as plain ticks. */
const CROWDED_PX = 7;

/** A dot for a message, and a diamond for a marker. */
function drawGlyph({ context }: Pen, x: number, y: number, isMarker: boolean): void {
  context.beginPath();
  if (isMarker) {
    context.moveTo(x, y - 5.5);
    context.lineTo(x + 4.5, y);
    context.lineTo(x, y + 5.5);
    context.lineTo(x - 4.5, y);
  } else {
    context.arc(x, y, 3.25, 0, 2 * Math.PI);
  }
  context.fill();
}

export function drawMessages(pen: Pen, placed: Placed, data: LaneData, marks: Marks): void {
  const y = rowTop(placed, 0) + (ROW_PX - 1) / 2;
  const [begin, end] = marksIn(marks, 0, pen.view.fromNs, pen.view.toNs);
  const roomAfter = (i: number) =>
    (i + 1 < end ? pen.x(marks.startNs[i + 1]) : pen.width + CROWDED_PX) - pen.x(marks.endNs[i]);

  // The most severe come last, so that nothing covers them.
  pen.palette.messages.forEach((color, severity) => {
    pen.ink(color);
    for (let i = begin; i < end; i++) {
      if (severityOf(marks.flags[i]) !== severity) continue;
      const x = pen.x(marks.peakStartNs[i]);
      const isCrowded = roomAfter(i) < CROWDED_PX || (i > begin && roomAfter(i - 1) < CROWDED_PX);
      if (isCrowded) pen.rect(x, y - 5, 1, 10);
      else drawGlyph(pen, x, y, (marks.flags[i] & MARKER) !== 0);
    }
  });

  pen.ink(pen.palette.text, 0.85);
  for (let i = begin; i < end; i++) {
    const room = roomAfter(i) - 18;
    if (room < 24 || marks.label[i] === 0) continue;
    const more = marks.items[i] > 1 ? ` (+${marks.items[i] - 1})` : "";
    pen.text(data.reply.labels[marks.label[i] - 1] + more, pen.x(marks.endNs[i]) + 8, y, room);
  }
}
