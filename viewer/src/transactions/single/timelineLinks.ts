/** The ways from a waterfall to the timeline, under which it stays in sight. */

import { batch } from "@preact/signals";
import { getJson } from "../../api/client";
import { type Located, placeOf } from "../../api/item";
import type { Step } from "../../api/transactions";
import { reportFailure } from "../../state/capture";
import { type Place, panel, reveal } from "../../state/view";
import { stepId } from "../place";

export const WATERFALL_PANEL = "waterfall";

function show(place: Place): void {
  batch(() => {
    panel.value = WATERFALL_PANEL;
    reveal(place);
  });
}

export function showZone({ track_id, depth, start_ns, duration_ns }: Step["zones"][number]): void {
  show({ lane: `z${track_id}`, row: depth, startNs: start_ns, durationNs: duration_ns });
}

/** Chooses the step, and selects its span. Only the server knows the span's row. */
export function showStep(step: Step): void {
  const { capture_start_ns: startNs, duration_ns: durationNs } = step;
  const from = panel.peek();
  stepId.value = step.id;
  const params = { lane: `s${step.track_id}`, span: step.span_index, time: startNs };
  getJson<{ item: Located | null }>("item", params).then(({ item }) => {
    if (stepId.value !== step.id || panel.peek() !== from) return;
    show(item ? placeOf(item) : { startNs, durationNs });
  }, reportFailure);
}
