import { type Marks, marksIn } from "../../api/timeline";
import type { Pen } from "../../canvas/Pen";
import { isFaded } from "../../canvas/palette";

/** The opacity of a pixel that marks barely touch; it rises with their density. */
const FAINTEST = { zones: 0.5, background: 0.1 };
/** The colour of a mark that is not to be drawn. */
export const NO_COLOR = -1;
const FADED_OPACITY = 0.3;
/** Merged marks are a few pixels wide, unless they are left over from a wider view. */
const STRETCHED_PX = 10;
const STRETCHED_ALPHA = 40;

export interface StripContent {
  strip: number;
  marks: Marks;
  row: number;
  colorOf: (i: number) => number;
  /** Thread states and locks matter by their share, so slivers of them fade where zones would not. */
  isBackground: boolean;
}

/** A little further from white. A pastel hairline would vanish on a light ground. */
function deepened(color: number): number {
  const red = Math.max(1.25 * (color & 0xff) - 72, 0);
  const green = Math.max(1.25 * ((color >> 8) & 0xff) - 72, 0);
  const blue = Math.max(1.25 * (color >> 16) - 72, 0);
  return red | (green << 8) | (blue << 16);
}

/**
 * Rows of marks, each as one line of pixels that is stretched to the row's height. A full screen
 * has some 80,000 marks: a canvas call for each would take several frames, and writing their pixels
 * takes a millisecond or two.
 */
export class Strips {
  private readonly canvas = new OffscreenCanvas(1, 1);
  private readonly context = this.canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  private image = new ImageData(1, 1);
  private pixels = new Uint32Array(1);

  /** Starts a frame of `count` empty strips. */
  reset(pen: Pen, count: number): void {
    const width = Math.round(pen.width * pen.ratio);
    if (this.image.width !== width || this.image.height < count) {
      this.image = new ImageData(width, count + 16);
      this.pixels = new Uint32Array(this.image.data.buffer);
      this.canvas.width = width;
      this.canvas.height = this.image.height;
    }
    this.pixels.fill(0);
  }

  /** Writes a row of marks. Where several share a pixel, the densest shows. */
  write(pen: Pen, { strip, marks, row, colorOf, isBackground }: StripContent): void {
    const faintest = isBackground ? FAINTEST.background : FAINTEST.zones;
    const { pixels } = this;
    const { width } = this.image;
    const { startNs, endNs, busy, items } = marks;
    const { fromNs, toNs } = pen.view;
    const base = strip * width;
    const scale = pen.pxPerNs * pen.ratio;
    const linePx = Math.round(pen.linePx * pen.ratio);
    const deepenBelowPx = pen.palette.isDark || isBackground ? 0 : 3 * pen.ratio;
    const [begin, end] = marksIn(marks, row, fromNs, toNs);
    for (let i = begin; i < end; i++) {
      const packed = colorOf(i);
      if (packed === NO_COLOR) continue;
      const rgb = packed & 0xffffff;
      const opaque = isFaded(packed) ? 255 * FADED_OPACITY : 255;
      let x0 = (startNs[i] - fromNs) * scale;
      let x1 = (endNs[i] - fromNs) * scale;
      let isSingle = items[i] === 1;
      if (!isSingle && x1 - x0 > STRETCHED_PX * pen.ratio) {
        // Of such a mark only the peak is known; the rest is a haze.
        const [from, to] = [x0, x1].map((x) => base + Math.min(Math.max(Math.round(x), 0), width));
        pixels.fill((STRETCHED_ALPHA << 24) | rgb, from, to);
        x0 = (marks.peakStartNs[i] - fromNs) * scale;
        x1 = x0 + marks.peakDurationNs[i] * scale;
        isSingle = true;
        if (x1 < 0) continue;
      }
      const left = Math.max(Math.round(x0), 0);
      let right = Math.max(Math.round(x1), left + linePx);
      // A seam tells neighbours of one colour apart.
      if (isSingle && x1 - x0 >= 5 * linePx) right -= linePx;
      right = Math.min(right, width);
      const density = (isSingle ? 1 : busy[i]) * Math.min((x1 - x0) / linePx, 1);
      const alpha = (opaque * (faintest + (1 - faintest) * Math.min(density, 1))) | 0;
      const color = x1 - x0 < deepenBelowPx ? deepened(rgb) : rgb;
      const pixel = (alpha << 24) | color;
      if (right - left > 16) {
        pixels.fill(pixel, base + left, base + right);
        continue;
      }
      for (let at = base + left; at < base + right; at++) {
        if (pixels[at] >>> 24 <= alpha) pixels[at] = pixel;
      }
    }
  }

  /** Ends the writing. */
  upload(): void {
    this.context.putImageData(this.image, 0, 0);
  }

  draw(pen: Pen, strip: number, y: number, height: number): void {
    const { width } = this.image;
    const top = pen.snap(y);
    const tall = pen.snap(y + height) - top;
    pen.context.drawImage(this.canvas, 0, strip, width, 1, 0, top, width / pen.ratio, tall);
  }
}
