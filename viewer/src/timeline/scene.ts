import { computed, effect } from "@preact/signals";
import type { Point } from "../canvas/surface";
import { culprits, selectedExtent } from "../state/selection";
import { chosenBudgetNs, durationNs, generation, range, visible } from "../state/view";
import { clearingFrames } from "./counters";
import { type Hit, hitTest } from "./hit";
import { LaneCache } from "./LaneCache";
import { links } from "./links";
import { fixedPx, frameRuler, placed, pointer, rulerPx, size, stripsOf } from "./viewport";

export const cache = new LaneCache();

/** Back to front. */
const shown = computed(() => [
  ...(frameRuler.value ? [frameRuler.value] : []),
  ...placed.value.flatMap((band) => [band, ...stripsOf(band)]),
]);

export function hitAt(point: Point): Hit | null {
  return hitTest(point, shown.value, cache.lanes.value);
}

export const hovered = computed(() => pointer.value && hitAt(pointer.value));

/** All that the timeline's picture depends on. */
export const scene = computed(() => ({
  view: visible.value,
  durationNs: durationNs.value,
  bands: shown.value,
  frameRuler: frameRuler.value,
  chosenBudgetNs: chosenBudgetNs.value,
  rulerPx: rulerPx.value,
  fixedPx: fixedPx.value,
  lanes: cache.lanes.value,
  links: links.value,
  range: range.value,
  selected: selectedExtent.value,
  culprits: culprits.value,
  pointer: pointer.value,
  hovered: hovered.value,
}));

export type Scene = typeof scene.value;

/** Keeps the lanes on the screen loaded. */
export function loadShownLanes(): () => void {
  return effect(() => {
    const lanes = shown.value.flatMap(({ band }) => band.branch.lane ?? []);
    const frameLanes = lanes.flatMap((lane) => clearingFrames(lane) ?? []);
    cache.want({
      lanes: [...new Set([...lanes.map((lane) => lane.id), ...frameLanes])],
      view: visible.value,
      widthPx: size.value.width,
      generation: generation.value,
    });
  });
}
