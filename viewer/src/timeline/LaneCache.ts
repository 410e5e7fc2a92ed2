import { signal } from "@preact/signals";
import { getBytes } from "../api/client";
import {
  decodeTimeline,
  MAX_LANES_A_REQUEST,
  type Marks,
  type Samples,
  type TimelineReply,
} from "../api/timeline";
import { faded, packColor } from "../canvas/palette";
import { zoneColor } from "../colors";
import { reportFailure } from "../state/capture";
import { lengthOf, padded, type TimeSpan } from "../state/span";
import { captureNumber } from "../state/view";

const MAX_WIDTH_PX = 8192;
/** Beyond this many lanes, those off the screen are forgotten. */
const MAX_KEPT_LANES = 96;

/** A stretch of time at one level of detail. */
export interface Window extends TimeSpan {
  bucketNs: number;
}

export interface LaneData {
  window: Window;
  generation: number;
  reply: TimelineReply;
  columns: Marks | Samples;
  /** For zones and spans, the packed colour of each mark. */
  colors: Uint32Array;
}

interface Wish {
  lanes: readonly string[];
  view: TimeSpan;
  widthPx: number;
  generation: number;
}

/** What to fetch for a view: half a screen more on each side, in whole buckets of 1 to 2 pixels. */
export function windowFor(view: TimeSpan, widthPx: number): Window {
  const nsPerPx = lengthOf(view) / Math.min(widthPx, MAX_WIDTH_PX / 2 - 2);
  const bucketNs = 2 ** Math.max(Math.ceil(Math.log2(nsPerPx)), 0);
  const { fromNs, toNs } = padded(view, 0.5);
  return {
    fromNs: Math.floor(fromNs / bucketNs) * bucketNs,
    toNs: Math.ceil(toNs / bucketNs) * bucketNs,
    bucketNs,
  };
}

function colorsOf(id: string, columns: Marks | Samples, siteColors: Map<number, number>) {
  if (columns.type !== "marks" || !/^[zs]/.test(id)) return new Uint32Array();
  const colors = new Uint32Array(columns.count);
  for (let i = 0; i < columns.count; i++) colors[i] = siteColors.get(columns.key[i]) ?? 0xb0b0b0;
  return colors;
}

/**
 * The latest data of each lane, which is drawn until better arrives. One request is under way at a
 * time, so that a fast gesture skips views rather than queues them.
 */
export class LaneCache {
  readonly lanes = signal<ReadonlyMap<string, LaneData>>(new Map());
  readonly loading = signal(false);
  private wish: Wish | null = null;

  constructor() {
    captureNumber.subscribe(() => {
      this.lanes.value = new Map();
    });
  }

  want(wish: Wish): void {
    this.wish = wish;
    if (!this.loading.peek() && this.staleLanes(wish).length > 0) this.load();
  }

  private staleLanes({ lanes, view, widthPx, generation }: Wish): string[] {
    if (widthPx < 1) return [];
    const { bucketNs } = windowFor(view, widthPx);
    // Ask before the edge comes into view.
    const needed = padded(view, 0.15);
    return lanes.filter((id) => {
      const data = this.lanes.peek().get(id);
      if (data?.generation !== generation || data.window.bucketNs !== bucketNs) return true;
      return data.window.fromNs > needed.fromNs || data.window.toNs < needed.toNs;
    });
  }

  private async load(): Promise<void> {
    this.loading.value = true;
    try {
      while (this.wish) {
        const stale = this.staleLanes(this.wish).slice(0, MAX_LANES_A_REQUEST);
        if (stale.length === 0) break;
        await this.fetch(stale, this.wish);
      }
    } catch (error) {
      reportFailure(error);
    }
    this.loading.value = false;
  }

  private async fetch(ids: string[], { lanes, view, widthPx, generation }: Wish): Promise<void> {
    const window = windowFor(view, widthPx);
    const capture = captureNumber.peek();
    const reply = decodeTimeline(
      await getBytes("timeline", {
        from: window.fromNs,
        to: window.toNs,
        width: Math.round(lengthOf(window) / window.bucketNs),
        tracks: ids.join(","),
      }),
    );
    if (capture !== captureNumber.peek()) return;
    const siteColors = new Map<number, number>();
    for (const { id, path, name, role } of reply.sites.values()) {
      const color = packColor(zoneColor(path, name, role));
      siteColors.set(id, role === "idle" ? faded(color) : color);
    }
    const old = [...this.lanes.peek()];
    const next = new Map(
      old.length > MAX_KEPT_LANES ? old.filter(([id]) => lanes.includes(id)) : old,
    );
    for (const id of ids) {
      const columns = reply.lanes.get(id);
      if (!columns) throw new Error(`The timeline reply lacks lane ${id}.`);
      next.set(id, {
        window,
        generation,
        reply,
        columns,
        colors: colorsOf(id, columns, siteColors),
      });
    }
    this.lanes.value = next;
  }
}
