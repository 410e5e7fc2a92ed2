import { batch, effect } from "@preact/signals";
import { isPlaceInPage, isTransactionsPage } from "./page";
import { settings } from "./settings";
import { clamped, wholeCapture } from "./span";
import { decodeUrlState, encodeUrlState, type UrlState } from "./url";
import * as view from "./view";

/** Browsers refuse to change the address much more often. */
const WRITE_INTERVAL_MS = 350;
/** After this long a rest, a movement is a new step for Back. */
const GESTURE_PAUSE_MS = 800;
/** The state of the history entries that the viewer wrote, unlike those of a pasted link. */
const OWN_ENTRY = "tickline";

function readState(): UrlState {
  return {
    visible: view.following.value ? null : view.visible.value,
    range: view.range.value,
    selected: view.selected.value,
    scrollPx: view.scrollPx.value,
    panel: view.panel.value,
    searchText: view.searchText.value,
    timeUnit: view.timeUnit.value,
    frameSetId: view.frameSetId.value,
    budgetNs: view.chosenBudgetNs.value,
    laneFilter: view.laneFilter.value,
    pinned: view.pinned.value,
    collapsed: view.collapsed.value,
    settings: settings.value,
  };
}

function applyState(state: UrlState, live: boolean): void {
  const durationNs = view.durationNs.peek();
  batch(() => {
    view.following.value = live && !state.visible;
    view.visible.value = clamped(state.visible ?? wholeCapture(durationNs), durationNs);
    view.range.value = state.range;
    view.selected.value = state.selected;
    view.scrollPx.value = state.scrollPx;
    view.panel.value = state.panel;
    view.searchText.value = state.searchText;
    view.timeUnit.value = state.timeUnit;
    view.frameSetId.value = state.frameSetId;
    view.chosenBudgetNs.value = state.budgetNs;
    view.laneFilter.value = state.laneFilter;
    view.pinned.value = state.pinned;
    view.collapsed.value = state.collapsed;
    settings.value = state.settings;
  });
}

/** Back returns to a place. What the user has set up since then stays. */
function withPlaceOf(place: UrlState): UrlState {
  const { visible, range, selected, scrollPx, panel } = place;
  const now = readState();
  const kept = Object.entries(now.settings).filter((entry) => !isPlaceInPage(entry));
  const restored = Object.entries(place.settings).filter(isPlaceInPage);
  const settings = Object.fromEntries([...kept, ...restored]);
  return { ...now, visible, range, selected, scrollPx, panel, settings };
}

function pageOf({ panel, settings }: UrlState): string {
  const place = Object.entries(settings).filter(isPlaceInPage).sort();
  return JSON.stringify([isTransactionsPage(panel), place]);
}

/** Takes the view from the address, and from then on keeps the two alike. */
export function syncWithUrl(isLive: () => boolean): void {
  let restoring = false;
  let last: UrlState | undefined;
  let lastJumps = view.jumps.peek();
  let gesture = { part: "", atMs: 0 };
  let timer: number | undefined;

  const cancelWrite = () => {
    clearTimeout(timer);
    timer = undefined;
  };
  const write = () => {
    cancelWrite();
    if (last) history.replaceState(OWN_ENTRY, "", `#${encodeUrlState(last)}`);
  };
  const restore = (onlyPlace: boolean) => {
    cancelWrite();
    gesture = { part: "", atMs: 0 };
    restoring = true;
    const state = decodeUrlState(location.hash);
    applyState(onlyPlace ? withPlaceOf(state) : state, isLive());
    restoring = false;
    if (onlyPlace) write();
    else history.replaceState(OWN_ENTRY, "");
  };
  /** A jump is a step for Back, and so are another page and the start of a gesture. */
  const isStep = (before: UrlState, after: UrlState, jumped: boolean) => {
    if (pageOf(before) !== pageOf(after)) return true;
    const parts = ["selected", "range", "visible"] as const;
    const part = parts.find((name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]));
    if (!part) return false;
    const atMs = performance.now();
    const goesOn = part === gesture.part && atMs - gesture.atMs < GESTURE_PAUSE_MS;
    gesture = { part: jumped ? "" : part, atMs };
    return jumped || !goesOn;
  };

  restore(false);
  addEventListener("popstate", (event) => restore(event.state === OWN_ENTRY));
  effect(() => {
    const state = readState();
    const jumps = view.jumps.value;
    if (last && !restoring) {
      if (isStep(last, state, jumps !== lastJumps)) {
        if (timer !== undefined) write();
        history.pushState(OWN_ENTRY, "", `#${encodeUrlState(state)}`);
      } else {
        timer ??= window.setTimeout(write, WRITE_INTERVAL_MS);
      }
    }
    last = state;
    lastJumps = jumps;
  });
}
