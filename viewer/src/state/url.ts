import type { Settings } from "./settings";
import type { Selection, TimeSpan, TimeUnit } from "./view";

/** All that a link holds. */
export interface UrlState {
  /** Null for the whole capture, or the end of a growing one. */
  visible: TimeSpan | null;
  range: TimeSpan | null;
  selected: Selection | null;
  scrollPx: number;
  panel: string;
  searchText: string;
  timeUnit: TimeUnit;
  frameSetId: string | null;
  budgetNs: number | null;
  laneFilter: string;
  pinned: readonly string[];
  collapsed: readonly string[];
  settings: Settings;
}

export function encodeUrlState(state: UrlState): string {
  const query = new URLSearchParams();
  const put = (key: string, value: string | number | null) => {
    if (value) query.append(key, String(value));
  };
  const { visible, range, selected } = state;
  if (visible) {
    const decimals = visible.toNs - visible.fromNs < 10_000 ? 2 : 0;
    put("from", visible.fromNs.toFixed(decimals));
    put("to", visible.toNs.toFixed(decimals));
  }
  if (range) put("range", `${range.fromNs}_${range.toNs}`);
  if (selected && "lane" in selected) {
    put("item", `${selected.lane}_${selected.row}_${selected.timeNs}`);
  } else if (selected) {
    put("message", String(selected.messageId));
  }
  put("y", Math.round(state.scrollPx));
  put("panel", state.panel);
  put("search", state.searchText);
  if (state.timeUnit === "cycles") put("unit", "cycles");
  put("frames", state.frameSetId);
  put("budget", state.budgetNs);
  put("filter", state.laneFilter);
  for (const id of state.pinned) put("pin", id);
  for (const id of state.collapsed) put("collapse", id);
  for (const [key, text] of Object.entries(state.settings)) query.append(key, text);
  return query.toString();
}

function toNumber(text: string | null | undefined): number | null {
  const value = text ? Number(text) : Number.NaN;
  return Math.abs(value) <= 2 ** 63 ? value : null;
}

function toSpan(from?: string | null, to?: string | null): TimeSpan | null {
  const [fromNs, toNs] = [toNumber(from), toNumber(to)];
  return fromNs !== null && toNs !== null && fromNs < toNs ? { fromNs, toNs } : null;
}

function toSelection(query: URLSearchParams): Selection | null {
  const item = /^([zstlk]\d+)_(\d+)_(\d+)$/.exec(query.get("item") ?? "");
  if (item) return { lane: item[1], row: Number(item[2]), timeNs: Number(item[3]) };
  const message = query.get("message") ?? "";
  return /^\d+$/.test(message) ? { messageId: Number(message) } : null;
}

/** A part that makes no sense takes its default, so that a damaged link still opens. */
export function decodeUrlState(hash: string): UrlState {
  const query = new URLSearchParams(hash.replace(/^#/, ""));
  const range = /^(\d+)_(\d+)$/.exec(query.get("range") ?? "");
  return {
    visible: toSpan(query.get("from"), query.get("to")),
    range: toSpan(range?.[1], range?.[2]),
    selected: toSelection(query),
    scrollPx: Math.max(toNumber(query.get("y")) ?? 0, 0),
    panel: query.get("panel") ?? "",
    searchText: query.get("search") ?? "",
    timeUnit: query.get("unit") === "cycles" ? "cycles" : "seconds",
    frameSetId: query.get("frames"),
    budgetNs: Math.max(toNumber(query.get("budget")) ?? 0, 0) || null,
    laneFilter: query.get("filter") ?? "",
    pinned: query.getAll("pin"),
    collapsed: query.getAll("collapse"),
    settings: Object.fromEntries([...query].filter(([key]) => key.includes("."))),
  };
}
