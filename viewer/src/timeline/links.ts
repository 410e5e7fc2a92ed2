import { computed, effect, signal } from "@preact/signals";
import { getJson } from "../api/client";
import { reportFailure } from "../state/capture";
import type { Extent } from "../state/selection";
import { generation, layout, visible } from "../state/view";

/** Links are asked for once the view has rested this long. */
const SETTLE_MS = 120;

export interface LinkEnd {
  track_id: number;
  row: number;
  time_ns: number;
}

export interface Link {
  name: string;
  from: LinkEnd;
  to: LinkEnd;
}

export interface Links {
  too_many: boolean;
  links: Link[];
}

export const links = signal<Links>({ too_many: false, links: [] });

/** The lane in which a track's links end: that of its zones, or else of its spans. */
export const laneOfTrack = computed(() => {
  const lanes = new Map<number, string>();
  for (const { id, kind, track_id } of layout.value?.lanes ?? []) {
    if (track_id === null) continue;
    if (kind === "zones" || (kind === "spans" && !lanes.has(track_id))) lanes.set(track_id, id);
  }
  return lanes;
});

/** Whether an end lies in an item, or in one nested in it. */
export function endsIn(end: LinkEnd, item: Extent): boolean {
  const isDuring = end.time_ns >= item.fromNs && end.time_ns <= item.toNs;
  return isDuring && end.row >= item.row && laneOfTrack.value.get(end.track_id) === item.lane;
}

export function trackLinks(): () => void {
  return effect(() => {
    generation.value;
    const from = Math.max(Math.floor(visible.value.fromNs), 0);
    const to = Math.max(Math.ceil(visible.value.toNs), from + 1);
    const request = new AbortController();
    const timer = setTimeout(() => {
      getJson<Links>("links", { from, to }, request.signal).then((reply) => {
        links.value = reply;
      }, reportFailure);
    }, SETTLE_MS);
    return () => {
      clearTimeout(timer);
      request.abort();
    };
  });
}
