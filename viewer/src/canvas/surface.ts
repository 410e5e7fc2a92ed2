import { effect, type ReadonlySignal, type Signal } from "@preact/signals";
import type { TimeSpan } from "../state/span";
import { theme } from "../state/theme";
import { timeUnit } from "../state/view";
import { requestDraw } from "./animation";
import { forgetTextWidths, Pen } from "./Pen";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export function pointIn(canvas: HTMLCanvasElement, event: MouseEvent): Point {
  const box = canvas.getBoundingClientRect();
  return { x: event.clientX - box.left, y: event.clientY - box.top };
}

/** How much a turn of the wheel stretches a view. A pinch arrives as the wheel with Ctrl. */
export function wheelZoom(event: WheelEvent): number {
  const deltaPx = wheelPx(event, event.deltaY);
  const isPinch = event.ctrlKey && Math.abs(deltaPx) < 50;
  return Math.exp(deltaPx * (isPinch ? 0.012 : 0.003));
}

export function wheelPx(event: WheelEvent, delta: number): number {
  return event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? delta : delta * 32;
}

/**
 * Keeps `canvas` painted with `scene`, at the screen's own density, and `size` at its size in CSS
 * pixels. Returns the function that stops it.
 */
export function attachSurface<Scene extends { view: TimeSpan }>(
  canvas: HTMLCanvasElement,
  size: Signal<Size>,
  scene: ReadonlySignal<Scene>,
  paint: (pen: Pen, scene: Scene) => void,
): () => void {
  const context = canvas.getContext("2d", { alpha: false }) as CanvasRenderingContext2D;
  const draw = () => {
    const { width, height } = size.peek();
    if (width < 1 || height < 1) return;
    const ratio = devicePixelRatio;
    if (canvas.width !== Math.round(width * ratio)) canvas.width = Math.round(width * ratio);
    if (canvas.height !== Math.round(height * ratio)) canvas.height = Math.round(height * ratio);
    paint(new Pen(context, width, height, ratio, scene.peek().view), scene.peek());
  };

  const observer = new ResizeObserver(([{ contentRect }]) => {
    size.value = { width: contentRect.width, height: contentRect.height };
    // Now, or the old picture would show stretched for a frame.
    draw();
  });
  observer.observe(canvas);

  const listeners = new AbortController();
  const watchDensity = () => {
    requestDraw(draw);
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    query.addEventListener("change", watchDensity, { once: true, signal: listeners.signal });
  };
  watchDensity();
  const onFont = () => {
    forgetTextWidths();
    requestDraw(draw);
  };
  document.fonts.addEventListener("loadingdone", onFont, { signal: listeners.signal });

  const stop = effect(() => {
    for (const input of [scene, theme, timeUnit]) input.value;
    requestDraw(draw);
  });
  return () => {
    stop();
    observer.disconnect();
    listeners.abort();
  };
}
