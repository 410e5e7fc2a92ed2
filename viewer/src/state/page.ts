/** Which page shows. Transactions counts as a panel, so that going to any other panel leaves it. */

import { computed } from "@preact/signals";
import { layout, panel } from "./view";

const TRANSACTIONS = "transactions";

export const hasTransactions = computed(
  () => !!layout.value?.lanes.some((lane) => lane.track_kind === "steps"),
);

/** As in a file from another tracer, whose spans may have events. */
const hasLittleElse = computed(
  () =>
    hasTransactions.value &&
    !!layout.value?.lanes.every((lane) => lane.track_kind === "steps" || lane.kind === "messages"),
);

export function isTransactionsPage(panelId: string): boolean {
  return panelId === TRANSACTIONS || (panelId === "" && hasLittleElse.value);
}

export const showsTransactions = computed(() => isTransactionsPage(panel.value));

/** Whether a setting is a place that Back returns to. */
export function isPlaceInPage([key]: [key: string, text: string]): boolean {
  return key.startsWith(`${TRANSACTIONS}.`);
}

let leftPanel = "";

export function showPage(page: "Timeline" | "Transactions"): void {
  if (page === "Transactions") {
    if (!showsTransactions.peek()) leftPanel = panel.peek();
    panel.value = TRANSACTIONS;
  } else if (showsTransactions.peek()) {
    panel.value = isTransactionsPage(leftPanel) ? "details" : leftPanel;
  }
}

export function togglePage(): void {
  if (showsTransactions.peek()) showPage("Timeline");
  else if (hasTransactions.peek()) showPage("Transactions");
}
