/** A counter's sample holds for one frame; a frame without a sample counts as 0. */

import type { Lane } from "../api/layout";
import { partitionPoint } from "../api/timeline";
import { frameSets } from "../frames/frameSet";
import type { LaneData } from "./LaneCache";

export function isCleared({ plot_kind: kind }: Lane): boolean {
  return kind === "counter" || kind === "time" || kind === "calls";
}

/** The lane of the frames at whose ends a plot returns to 0. */
export function clearingFrames(lane: Lane): string | undefined {
  if (!isCleared(lane)) return undefined;
  return frameSets.value.find((set) => set.id === `f${lane.frame_set_id}`)?.id;
}

/** When the value of a sample ends, unless another sample comes first. */
export function holdsUntilNs(frames: LaneData | undefined, sampleNs: number): number {
  if (frames?.columns.type !== "marks") return Number.POSITIVE_INFINITY;
  const { count, startNs, endNs } = frames.columns;
  const next = partitionPoint(0, count, (i) => startNs[i] <= sampleNs);
  if (next === 0) return sampleNs < frames.window.fromNs ? sampleNs : Number.POSITIVE_INFINITY;
  if (next < count) return startNs[next];
  return sampleNs < endNs[next - 1] ? endNs[next - 1] : Number.POSITIVE_INFINITY;
}
