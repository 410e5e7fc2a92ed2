/** The ways from a waterfall to the timeline, under which it stays in sight. */

import { batch } from "@preact/signals";
import { getJson } from "../../api/client";
import { type Located, placeOf } from "../../api/item";
import type { Step, Transaction } from "../../api/transactions";
import { reportFailure } from "../../state/capture";
import { showsTransactions } from "../../state/page";
import { padded } from "../../state/span";
import { moveTo, type Place, panel, reveal } from "../../state/view";
import { stepId } from "../place";
import { hull } from "./rows";

export const WATERFALL_PANEL = "waterfall";

/** Of the transaction's length, on each side of it. */
const MARGIN = 0.1;

/** From the page, the timeline starts at the whole transaction; from the panel, where it is. */
function show({ steps }: Transaction, place: Place): void {
  batch(() => {
    const wasOnPage = showsTransactions.peek();
    panel.value = WATERFALL_PANEL;
    if (wasOnPage) {
      const whole = hull(
        steps.map(({ capture_start_ns: ns, duration_ns }) => ({
          fromNs: ns,
          toNs: ns + duration_ns,
        })),
      );
      moveTo(padded(whole, MARGIN));
    }
    reveal(place);
  });
}

export function showZone(transaction: Transaction, zone: Step["zones"][number]): void {
  const { track_id, depth, start_ns, duration_ns } = zone;
  show(transaction, {
    lane: `z${track_id}`,
    row: depth,
    startNs: start_ns,
    durationNs: duration_ns,
  });
}

/** Chooses the step, and selects its span. Only the server knows the span's row. */
export function showStep(transaction: Transaction, step: Step): void {
  const { capture_start_ns: startNs, duration_ns: durationNs } = step;
  const from = panel.peek();
  stepId.value = step.id;
  const params = { lane: `s${step.track_id}`, span: step.span_index, time: startNs };
  getJson<{ item: Located | null }>("item", params).then(({ item }) => {
    if (stepId.value !== step.id || panel.peek() !== from) return;
    show(transaction, item ? placeOf(item) : { startNs, durationNs });
  }, reportFailure);
}
