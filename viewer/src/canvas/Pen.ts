import type { TimeSpan } from "../state/span";
import { currentPalette } from "./palette";

const MAX_CACHED_WIDTHS = 20_000;
const textWidths = new Map<string, number>();

export function forgetTextWidths(): void {
  textWidths.clear();
}

/** Draws one frame on a canvas. It takes CSS pixels and snaps them to the device's. */
export class Pen {
  readonly palette = currentPalette();
  /** The thickness of a line: a whole number of device pixels. */
  readonly linePx: number;
  readonly pxPerNs: number;

  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly width: number,
    readonly height: number,
    readonly ratio: number,
    readonly view: TimeSpan,
  ) {
    this.linePx = Math.max(Math.floor(ratio), 1) / ratio;
    this.pxPerNs = width / (view.toNs - view.fromNs);
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.font = this.palette.font;
    context.textBaseline = "alphabetic";
    context.imageSmoothingEnabled = false;
    context.lineWidth = this.linePx;
  }

  /** Held near the canvas, whose float32 coordinates cannot take an hour at 100 px/ns. */
  x(timeNs: number): number {
    return Math.min(Math.max((timeNs - this.view.fromNs) * this.pxPerNs, -8), this.width + 8);
  }

  snap(px: number): number {
    return Math.round(px * this.ratio) / this.ratio;
  }

  /** Sets the colour of what follows. */
  ink(color: string, alpha = 1): this {
    this.context.fillStyle = color;
    this.context.globalAlpha = alpha;
    return this;
  }

  /** At least a line thick. */
  rect(x: number, y: number, width: number, height: number): void {
    const left = this.snap(x);
    const top = this.snap(y);
    this.context.fillRect(
      left,
      top,
      Math.max(this.snap(x + width) - left, this.linePx),
      Math.max(this.snap(y + height) - top, this.linePx),
    );
  }

  outline(x: number, y: number, width: number, height: number, thickness: number): void {
    this.rect(x, y, width, thickness);
    this.rect(x, y + height - thickness, width, thickness);
    this.rect(x, y, thickness, height);
    this.rect(x + width - thickness, y, thickness, height);
  }

  clipped(top: number, bottom: number, draw: () => void): void {
    this.context.save();
    this.context.beginPath();
    this.context.rect(0, this.snap(top), this.width, this.snap(bottom) - this.snap(top));
    this.context.clip();
    draw();
    this.context.restore();
  }

  textWidth(text: string): number {
    let width = textWidths.get(text);
    if (width === undefined) {
      if (textWidths.size >= MAX_CACHED_WIDTHS) textWidths.clear();
      width = this.context.measureText(text).width;
      textWidths.set(text, width);
    }
    return width;
  }

  /** Writes as much of `text` as fits in `room`, and gives the width that it took. */
  text(text: string, x: number, middleY: number, room = Number.POSITIVE_INFINITY): number {
    const width = this.textWidth(text);
    const shown = width <= room ? text : this.shortened(text, room);
    if (shown) this.context.fillText(shown, this.snap(x), this.snap(middleY + 4));
    return Math.min(width, room);
  }

  /** Text on a plate, for where it lies over other things. `align`: 0 starts at x, 1 ends there. */
  badge(text: string, x: number, middleY: number, color: string, plate: string, align = 0): void {
    const width = this.textWidth(text) + 10;
    const left = Math.max(Math.min(x - width * align, this.width - width), 0);
    this.ink(plate, 0.92).context.beginPath();
    this.context.roundRect(this.snap(left), this.snap(middleY - 8), Math.round(width), 16, 4);
    this.context.fill();
    this.ink(color).text(text, left + 5, middleY);
  }

  private shortened(text: string, room: number): string {
    let left = room - this.textWidth("…");
    let length = 0;
    for (const letter of text) {
      left -= this.textWidth(letter);
      if (left < 0) break;
      length += letter.length;
    }
    return length < 2 ? "" : `${text.slice(0, length)}…`;
  }
}
