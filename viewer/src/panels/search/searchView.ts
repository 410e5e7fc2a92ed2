import { batch } from "@preact/signals";
import { choiceSetting, textSetting } from "../../state/settings";
import { panel, searchText } from "../../state/view";

export const KINDS = {
  all: "All",
  zone: "Zones",
  label: "Labels",
  span: "Spans",
  message: "Messages",
  attribute: "Attributes",
};

export const kind = choiceSetting("search.kind", KINDS);
/** As typed, such as "2ms". */
export const minDuration = textSetting("search.min");

/** With every digit, unlike `formatDuration`: rounding up would lose the zone that is sought. */
function exactly(ns: number): string {
  if (ns < 1e3) return `${ns}ns`;
  return ns < 1e6 ? `${ns / 1e3}us` : `${ns / 1e6}ms`;
}

/** Opens the search on a text, with no filter left over from the last one. */
export function showMatches(text: string, minDurationNs = 0) {
  batch(() => {
    searchText.value = text || "*";
    kind.value = "all";
    minDuration.value = minDurationNs > 0 ? exactly(minDurationNs) : "";
    panel.value = "search";
  });
}
