import { batch } from "@preact/signals";
import { requestStep } from "../canvas/animation";
import { stepFrame } from "../frames/frameSet";
import { showsTransactions, togglePage } from "../state/page";
import { fit, fitCapture, type TreeStep, walk } from "../state/selection";
import { focusSearch, panel, range, selected } from "../state/view";
import { panBy, pointer, scrollBy, size, zoomAt } from "../timeline/viewport";
import { closeTransaction } from "../transactions/place";
import { helpIsOpen } from "./Help";

const PAN_PX_PER_MS = 1.1;
/** A held key zooms about 50 times a second: from an hour to 20 ns in under seven. */
const ZOOM_PER_MS = 0.004;
const SHIFT_SPEEDUP = 3;
/** What a press does at once, so that the shortest tap moves the view. */
const TAP_MS = 30;
const NUDGE_PX = 72;

/** By place on the keyboard, whatever its layout. Each takes the time that the key was held. */
const MOVES: Record<string, (ms: number) => void> = {
  KeyW: (ms) => zoom(-ms),
  KeyS: (ms) => zoom(ms),
  KeyA: (ms) => panBy(-ms * PAN_PX_PER_MS),
  KeyD: (ms) => panBy(ms * PAN_PX_PER_MS),
};

const EVERYWHERE: Record<string, () => void> = {
  t: togglePage,
  "/": openSearch,
  "?": () => {
    helpIsOpen.value = !helpIsOpen.value;
  },
};

const ON_TRANSACTIONS: Record<string, () => void> = { ...EVERYWHERE, Escape: closeTransaction };

const ON_TIMELINE: Record<string, () => void> = {
  ...EVERYWHERE,
  f: fit,
  F: fitCapture,
  "[": () => stepFrame("previous"),
  "]": () => stepFrame("next"),
  Escape: () => {
    if (selected.value) selected.value = null;
    else range.value = null;
  },
  ArrowUp: () => walkOr("parent", () => scrollBy(-NUDGE_PX)),
  ArrowDown: () => walkOr("child", () => scrollBy(NUDGE_PX)),
  ArrowLeft: () => walkOr("previous", () => panBy(-NUDGE_PX)),
  ArrowRight: () => walkOr("next", () => panBy(NUDGE_PX)),
  PageUp: () => scrollBy(-0.8 * size.value.height),
  PageDown: () => scrollBy(0.8 * size.value.height),
};

export function openSearch(): void {
  batch(() => {
    panel.value = "search";
    focusSearch.value++;
  });
}

function zoom(ms: number): void {
  zoomAt(pointer.value?.x ?? size.value.width / 2, Math.exp(ms * ZOOM_PER_MS));
}

function walkOr(step: TreeStep, otherwise: () => void): void {
  if (selected.value && "lane" in selected.value) walk(step);
  else otherwise();
}

function isTyping(target: EventTarget | null): target is HTMLElement {
  return target instanceof HTMLElement && target.matches("input, textarea, select");
}

/** Asks the page, since a dialog's close event comes a moment after it has gone. */
function showsDialog(): boolean {
  return document.querySelector("dialog[open]") !== null;
}

function scrollsPanel({ key, target }: KeyboardEvent): boolean {
  return key.startsWith("Page") && target instanceof Element && !!target.closest(".bottom-pane");
}

export function listenToKeys(): void {
  const held = new Set<string>();
  let speed = 1;
  let lastMs = 0;

  const step = (nowMs: number) => {
    // After a stall, a leap would lose the user's place.
    const elapsedMs = Math.min(Math.max(nowMs - lastMs, 0), 50);
    lastMs = nowMs;
    batch(() => {
      for (const code of held) MOVES[code](elapsedMs * speed);
    });
    if (held.size > 0) requestStep(step);
  };

  addEventListener("keydown", (event) => {
    speed = event.shiftKey ? SHIFT_SPEEDUP : 1;
    // Some layouts need AltGr for the brackets, and Windows reports it as Ctrl and Alt.
    const isChord = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
    if (event.defaultPrevented || event.metaKey || isChord) return;
    if (isTyping(event.target)) {
      if (event.key === "Escape") event.target.blur();
    } else if ((showsDialog() && event.key !== "?") || scrollsPanel(event)) {
      return;
    } else if (showsTransactions.value) {
      if (!(event.key in ON_TRANSACTIONS)) return;
      event.preventDefault();
      ON_TRANSACTIONS[event.key]();
    } else if (event.code in MOVES) {
      if (held.has(event.code) || size.value.width === 0) return;
      if (held.size === 0) lastMs = performance.now();
      held.add(event.code);
      MOVES[event.code](TAP_MS * speed);
      requestStep(step);
    } else if (event.key in ON_TIMELINE && size.value.width > 0) {
      event.preventDefault();
      ON_TIMELINE[event.key]();
    }
  });
  addEventListener("keyup", (event) => {
    speed = event.shiftKey ? SHIFT_SPEEDUP : 1;
    held.delete(event.code);
  });
  addEventListener("blur", () => held.clear());
}
