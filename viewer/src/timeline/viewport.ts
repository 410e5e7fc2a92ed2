/** Which bands are on the screen, and where. */

import { batch, computed, signal } from "@preact/signals";
import type { Lane } from "../api/layout";
import { partitionPoint } from "../api/timeline";
import type { Point, Size } from "../canvas/surface";
import { frameSet } from "../frames/frameSet";
import { lengthOf, shifted, zoomed } from "../state/span";
import * as view from "../state/view";
import {
  arrange,
  type Band,
  branchIdOf,
  buildBranches,
  isStrip,
  LANE_PADDING_PX,
  lineage,
  ROW_PX,
  STRIP_PX,
  stripsPx,
} from "./bands";

export const TIME_RULER_PX = 26;
const FRAME_RULER_PX = ROW_PX + 2 * LANE_PADDING_PX;
/** Pinned lanes that would take more of the height than this scroll with the others. */
const MAX_PINNED_SHARE = 0.7;

/** A band on the screen. Of its height from `y`, the part [clipTop, clipBottom) shows. */
export interface Placed {
  band: Band;
  y: number;
  clipTop: number;
  clipBottom: number;
}

export const size = signal<Size>({ width: 0, height: 0 });
/** Where the mouse rests on the canvas. */
export const pointer = signal<Point | null>(null);

export const rulerPx = computed(() => TIME_RULER_PX + (frameSet.value ? FRAME_RULER_PX : 0));

const branches = computed(() =>
  view.layout.value
    ? buildBranches(view.layout.value, frameSet.value?.id)
    : new Map<string, never>(),
);

export const bands = computed(() =>
  arrange(branches.value, {
    filter: view.laneFilter.value,
    pinned: view.pinned.value,
    collapsed: view.collapsed.value,
  }),
);

const bandsById = computed(() => new Map(bands.value.map((band) => [band.branch.id, band])));

const bottomOf = (band?: Band) => (band ? band.top + band.height : 0);

/** The height of the bands that do not scroll. */
export const fixedPx = computed(() => {
  const heightPx = bottomOf(bands.value.findLast((band) => band.pinned));
  return heightPx <= MAX_PINNED_SHARE * (size.value.height - rulerPx.value) ? heightPx : 0;
});

export const contentPx = computed(() => rulerPx.value + bottomOf(bands.value.at(-1)));

const maxScrollPx = computed(() => Math.max(contentPx.value - size.value.height, 0));
export const scrolledPx = computed(() => Math.min(view.scrollPx.value, maxScrollPx.value));

function place(band: Band): Placed {
  const isFixed = band.top < fixedPx.value;
  const y = rulerPx.value + band.top - (isFixed ? 0 : Math.round(scrolledPx.value));
  const clipTop = Math.max(y, rulerPx.value + (isFixed ? 0 : fixedPx.value));
  return { band, y, clipTop, clipBottom: Math.min(y + band.height, size.value.height) };
}

export const placed = computed(() => {
  const all = bands.value;
  const indexAt = (px: number) => partitionPoint(0, all.length, (i) => bottomOf(all[i]) <= px);
  const first = indexAt(fixedPx.value + scrolledPx.value);
  const last = indexAt(scrolledPx.value + size.value.height);
  return [...all.slice(0, indexAt(fixedPx.value)), ...all.slice(first, last + 1)]
    .map(place)
    .filter(({ clipTop, clipBottom }) => clipTop < clipBottom);
});

/** A lane that has no header of its own. */
function bareBand(lane: Lane, height: number): Band {
  return {
    branch: { id: lane.id, title: lane.name, note: "", lane, children: [] },
    depth: 0,
    top: 0,
    height,
    rows: 1,
    collapsible: false,
    collapsed: false,
    pinned: false,
  };
}

/** The chosen frame set, as a band within the ruler. */
export const frameRuler = computed<Placed | null>(() => {
  if (!frameSet.value) return null;
  const band = bareBand(frameSet.value, FRAME_RULER_PX);
  return { band, y: TIME_RULER_PX, clipTop: TIME_RULER_PX, clipBottom: rulerPx.value };
});

/** The strips of a thread, as bands within its own. */
export function stripsOf(thread: Placed): Placed[] {
  return (thread.band.branch.strips ?? []).map((lane, index) => {
    const y = thread.y + LANE_PADDING_PX - 1 + index * STRIP_PX;
    const clipTop = Math.max(y, thread.clipTop);
    const clipBottom = Math.max(Math.min(y + STRIP_PX, thread.clipBottom), clipTop);
    return { band: bareBand(lane, STRIP_PX), y, clipTop, clipBottom };
  });
}

export function rowTop({ y, band }: Placed, row: number): number {
  return y + LANE_PADDING_PX + stripsPx(band.branch) + row * ROW_PX;
}

/** Where the marks of a row are drawn, or null if the row is hidden. */
export function rowBox(placed: Placed, row: number): { y: number; height: number } | null {
  const { lane } = placed.band.branch;
  if (lane && isStrip(lane)) return { y: placed.y + 1, height: STRIP_PX - 2 };
  if (lane?.kind === "locks") return { y: rowTop(placed, 0), height: ROW_PX - 1 };
  return row < placed.band.rows ? { y: rowTop(placed, row), height: ROW_PX - 1 } : null;
}

/** The middle of a row, even off the screen; for a hidden row, of what stands for it. */
export function rowMiddle(laneId: string, row: number): number | null {
  const branch = branches.value.get(laneId);
  for (const { id } of branch ? lineage(branch) : []) {
    const band = bandsById.value.get(id);
    if (!band) continue;
    if (id !== laneId && !band.collapsed) return null;
    return rowTop(place(band), Math.min(row, band.rows - 1)) + ROW_PX / 2;
  }
  return null;
}

export function timeAt(x: number): number {
  return view.visible.value.fromNs + (x / size.value.width) * lengthOf(view.visible.value);
}

export function panBy(px: number): void {
  view.moveTo(shifted(view.visible.value, (px / size.value.width) * lengthOf(view.visible.value)));
}

export function zoomAt(x: number, factor: number): void {
  view.moveTo(zoomed(view.visible.value, factor, x / size.value.width, view.durationNs.value));
}

export function scrollBy(px: number): void {
  view.scrollPx.value = Math.min(Math.max(scrolledPx.value + px, 0), maxScrollPx.value);
}

/** Opens whatever hides a row, and scrolls it into view. */
export function scrollToRow(lane: string, laneRow: number): void {
  const laneId = branchIdOf(lane);
  const row = laneId === lane ? laneRow : 0;
  const branch = branches.value.get(laneId);
  if (!branch) return;
  batch(() => {
    const hiding = lineage(branch).slice(row > 0 ? 0 : 1);
    view.collapsed.value = [
      ...view.collapsed.value.filter((id) => !hiding.some((b) => b.id === id)),
      ...hiding.filter((b) => b.startsCollapsed).map((b) => b.id),
    ];
    if (!bandsById.value.has(laneId)) view.laneFilter.value = "";
    const band = bandsById.value.get(laneId);
    const y = rowMiddle(laneId, row);
    if (!band || y === null || band.top < fixedPx.value) return;
    const top = rulerPx.value + fixedPx.value;
    const bottom = size.value.height;
    if (y - ROW_PX / 2 < top || y + ROW_PX / 2 > bottom) scrollBy(y - (top + bottom) / 2);
  });
}
