import "./frames.css";
import { useEffect, useRef } from "preact/hooks";
import { Tooltip } from "../app/Tooltip";
import { attachSurface, pointIn, wheelZoom } from "../canvas/surface";
import { lengthOf } from "../state/span";
import { jumpTo, moveTo, visible } from "../state/view";
import * as bars from "./barScene";
import { FrameControls } from "./FrameControls";
import { frameSet, openFrame } from "./frameSet";
import { frameTip } from "./frameTip";
import { paintBars } from "./paintBars";

const CLICK_SLOP_PX = 4;

function click(x: number): void {
  const marks = bars.frames.value;
  const index = bars.barAt(x);
  if (frameSet.value && marks && index >= 0) {
    openFrame(frameSet.value, marks.peakStartNs[index], marks.peakDurationNs[index]);
  } else {
    const halfNs = lengthOf(visible.value) / 2;
    jumpTo({ fromNs: bars.timeAt(x) - halfNs, toNs: bars.timeAt(x) + halfNs });
  }
}

function HoverTip({ canvas }: { canvas: { current: HTMLCanvasElement | null } }) {
  const [set, marks, at] = [frameSet.value, bars.frames.value, bars.pointer.value];
  if (!set || !marks || !at || !canvas.current || bars.hovered.value < 0) return null;
  return <Tooltip tip={frameTip(set, marks, bars.hovered.value)} over={canvas.current} at={at} />;
}

/** Every frame of the capture as a bar. A click goes to one, and a drag to a stretch of them. */
export function FrameBar() {
  const canvas = useRef<HTMLCanvasElement>(null);
  const drag = useRef<{ x: number; moved: boolean } | null>(null);

  useEffect(() => {
    if (!canvas.current) return;
    const stops = [
      attachSurface(canvas.current, bars.size, bars.scene, paintBars),
      bars.loadBars(),
      bars.keepTimelineInSight(),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, []);

  const set = frameSet.value;
  return (
    <section class={set ? "frame-bar" : "frame-bar plain"} aria-label="Frames">
      <div class="frame-controls">
        {set ? <FrameControls set={set} /> : <div class="frame-facts">Overview (no frames)</div>}
      </div>
      <canvas
        ref={canvas}
        data-testid="frame-bar"
        onPointerDown={(event) => {
          if (event.button !== 0) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          drag.current = { x: pointIn(event.currentTarget, event).x, moved: false };
        }}
        onPointerMove={(event) => {
          const point = pointIn(event.currentTarget, event);
          const from = drag.current;
          bars.pointer.value = from ? null : point;
          if (!from || Math.abs(point.x - from.x) < CLICK_SLOP_PX) return;
          from.moved = true;
          const [a, b] = [bars.timeAt(from.x), bars.timeAt(point.x)];
          moveTo({ fromNs: Math.min(a, b), toNs: Math.max(a, b) });
        }}
        onPointerUp={() => {
          if (drag.current && !drag.current.moved) click(drag.current.x);
          drag.current = null;
        }}
        onPointerLeave={() => {
          bars.pointer.value = null;
          drag.current = null;
        }}
        onWheel={(event) => {
          event.preventDefault();
          bars.zoomAt(pointIn(event.currentTarget, event).x, wheelZoom(event));
        }}
      />
      <HoverTip canvas={canvas} />
    </section>
  );
}
