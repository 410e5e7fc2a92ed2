import "./timeline.css";
import { computed, effect, untracked } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../app/Icon";
import { Tooltip } from "../app/Tooltip";
import { attachSurface } from "../canvas/surface";
import { laneFilter, scrollPx, scrollTarget } from "../state/view";
import { paintTimeline } from "./draw/paint";
import { attachGestures } from "./gestures";
import { LaneHeader } from "./LaneHeader";
import { trackLinks } from "./links";
import { cache, hovered, loadShownLanes, scene } from "./scene";
import { tipFor } from "./tip";
import {
  bands,
  contentPx,
  placed,
  pointer,
  rulerPx,
  scrolledPx,
  scrollToRow,
  size,
} from "./viewport";

const hasSize = computed(() => size.value.height > 0);

/** A target may be set from another page, before the timeline has been laid out. */
function scrollToTargets(): () => void {
  return effect(() => {
    const to = scrollTarget.value;
    if (to && hasSize.value) untracked(() => scrollToRow(to.lane, to.row));
  });
}

function Headers() {
  return (
    <div class="lane-headers">
      <label class="lane-filter" style={{ height: `${rulerPx.value}px` }}>
        <Icon name="filter" />
        <input
          type="text"
          placeholder="Filter lanes"
          aria-label="Filter lanes"
          spellcheck={false}
          value={laneFilter.value}
          onInput={(event) => {
            laneFilter.value = event.currentTarget.value;
          }}
        />
      </label>
      <ul aria-label="Lanes">
        {placed.value.map((item) => (
          <LaneHeader key={item.band.branch.id} placed={item} />
        ))}
      </ul>
    </div>
  );
}

function HoverTip({ canvas }: { canvas: { current: HTMLCanvasElement | null } }) {
  if (!hovered.value || !pointer.value || !canvas.current) return null;
  return <Tooltip tip={tipFor(hovered.value)} over={canvas.current} at={pointer.value} />;
}

function Progress() {
  return <div class="timeline-progress" data-loading={cache.loading.value} />;
}

/**
 * The scroller is only a scroll bar. Headers and canvas stand still in it and both follow
 * `scrollPx`, so they never drift apart, and only what shows costs anything.
 */
export function Timeline() {
  const canvas = useRef<HTMLCanvasElement>(null);
  const scroller = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!canvas.current) return;
    const stops = [
      attachSurface(canvas.current, size, scene, paintTimeline),
      attachGestures(canvas.current),
      loadShownLanes(),
      trackLinks(),
      scrollToTargets(),
    ];
    return () => {
      for (const stop of stops) stop();
      // Another page has taken its place. None of these holds when it returns.
      size.value = { width: 0, height: 0 };
      scrollTarget.value = pointer.value = null;
    };
  }, []);

  const topPx = scrolledPx.value;
  useLayoutEffect(() => {
    const element = scroller.current;
    if (element && Math.abs(element.scrollTop - topPx) >= 1) element.scrollTop = topPx;
  }, [topPx]);

  return (
    <section class="timeline" aria-label="Timeline">
      <div
        class="timeline-scroller"
        ref={scroller}
        onScroll={({ currentTarget: { scrollTop } }) => {
          if (Math.abs(scrollTop - scrolledPx.value) >= 1) scrollPx.value = scrollTop;
        }}
      >
        <div class="timeline-content" style={{ height: `${contentPx.value}px` }}>
          <div class="timeline-viewport">
            <Headers />
            <canvas ref={canvas} data-testid="timeline" />
          </div>
        </div>
      </div>
      {bands.value.length === 0 && laneFilter.value && (
        <p class="timeline-empty">No lane matches “{laneFilter.value}”.</p>
      )}
      <Progress />
      <HoverTip canvas={canvas} />
    </section>
  );
}
