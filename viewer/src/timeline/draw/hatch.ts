import type { Pen } from "../../canvas/Pen";

const TILE_PX = 6;

let cached: { ratio: number; pattern: CanvasPattern | null } | undefined;

function patternFor({ ratio, context }: Pen): CanvasPattern | null {
  if (cached?.ratio === ratio) return cached.pattern;
  const size = Math.round(TILE_PX * ratio);
  const tile = new OffscreenCanvas(size, size);
  const lines = tile.getContext("2d") as OffscreenCanvasRenderingContext2D;
  lines.strokeStyle = "#ffffff";
  lines.lineWidth = 1.6 * ratio;
  for (const shift of [-size, 0, size]) {
    lines.moveTo(shift - 1, size + 1);
    lines.lineTo(shift + size + 1, -1);
  }
  lines.stroke();
  const pattern = context.createPattern(tile, "repeat");
  pattern?.setTransform(new DOMMatrix().scale(1 / ratio));
  cached = { ratio, pattern };
  return pattern;
}

/** Makes what follows light stripes, the sign of a thread that is held up. */
export function inkHatch(pen: Pen): void {
  pen.context.fillStyle = patternFor(pen) ?? "transparent";
  pen.context.globalAlpha = pen.palette.isDark ? 0.3 : 0.45;
}
