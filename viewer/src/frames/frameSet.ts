import { batch, computed } from "@preact/signals";
import { getJson, type Params } from "../api/client";
import type { Lane } from "../api/layout";
import { reportFailure } from "../state/capture";
import { fitSpan, selectRange } from "../state/selection";
import {
  chosenBudgetNs,
  durationNs,
  frameSetId,
  layout,
  panel,
  selected,
  visible,
} from "../state/view";

export const frameSets = computed(
  () => layout.value?.lanes.filter((lane) => lane.kind === "frames") ?? [],
);

/** The set that covers the most time is the main loop; a mixer's short frames are not. */
const mainSet = computed(() => {
  const coveredNs = (set: Lane) => (set.count ?? 0) * (set.median_ns ?? 0);
  const mostNs = Math.max(...frameSets.value.map(coveredNs));
  return frameSets.value.find((set) => coveredNs(set) >= mostNs / 2);
});

/** The set that drives the bar graph, the ruler, the frame lines and next/previous. */
export const frameSet = computed<Lane | undefined>(
  () => frameSets.value.find((lane) => lane.id === frameSetId.value) ?? mainSet.value,
);

export function budgetOf(set: Lane): number {
  const chosenNs = set.id === frameSet.value?.id ? chosenBudgetNs.value : null;
  return chosenNs ?? (set.budget_ns || Math.max(2 * (set.median_ns ?? 0), 1));
}

/** The chosen set, as the reports take it. */
export function frameSetParams(): Params {
  return { "set-id": frameSet.value?.id.slice(1) };
}

/** 0 within the budget, 1 over it, 2 over twice the budget. */
export function lateness(frameNs: number, budgetNs: number): number {
  return frameNs > 2 * budgetNs ? 2 : frameNs > budgetNs ? 1 : 0;
}

/** Shows a frame and makes it the range, so that the panels tell of it. */
export function goToFrame(startNs: number, frameNs: number): void {
  batch(() => {
    selected.value = null;
    selectRange(startNs, startNs + frameNs);
    fitSpan({ fromNs: startNs, toNs: startNs + frameNs });
  });
}

/** Goes to a frame that was clicked and, if it was late, tells why. */
export function openFrame(set: Lane, startNs: number, frameNs: number): void {
  batch(() => {
    goToFrame(startNs, frameNs);
    if (frameNs <= budgetOf(set)) return;
    chooseFrameSet(set.id);
    panel.value = "why";
  });
}

export function chooseFrameSet(id: string): void {
  if (id === frameSet.value?.id) return;
  batch(() => {
    frameSetId.value = id;
    chosenBudgetNs.value = null;
  });
}

let stepping = Promise.resolve();

/** Goes to the neighbour of the frame in the middle of the view. Steps are queued. */
export function stepFrame(step: "next" | "previous"): void {
  const take = async () => {
    if (!frameSet.value) return;
    const middleNs = Math.round((visible.value.fromNs + visible.value.toNs) / 2);
    const { frame } = await getJson<{ frame: { start_ns: number; duration_ns: number } | null }>(
      "frame",
      {
        "set-id": frameSet.value.id.slice(1),
        time: Math.min(Math.max(middleNs, 0), durationNs.value),
        step,
      },
    );
    if (frame) goToFrame(frame.start_ns, frame.duration_ns);
  };
  stepping = stepping.then(take).catch(reportFailure);
}
