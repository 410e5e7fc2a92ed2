import { batch, effect, signal } from "@preact/signals";
import { ApiError, errorText, getJson } from "../api/client";
import type { Layout, Status } from "../api/layout";
import { syncWithUrl } from "./history";
import { clamped, lengthOf, wholeCapture } from "./span";
import * as view from "./view";

/** A finished capture is watched too: it may be recorded anew. */
const POLL_INTERVAL_MS = { live: 1000, finished: 2000 };

export const status = signal<Status | null>(null);
/** The cause of the latest failed request, until everything has been loaded again. */
export const failure = signal<string | null>(null);

const followedLengthNs = signal(10e9);
const retries = signal(0);
/** Whether the next answer of the server should load everything again. */
let mustReload = true;

export function reportFailure(error: unknown): void {
  if (error instanceof DOMException && error.name === "AbortError") return;
  if (error instanceof ApiError && error.status === 0) mustReload = true;
  failure.value = errorText(error);
}

export function retry(): void {
  mustReload = true;
  retries.value++;
}

/** Keeps to the end of the capture; if the user has zoomed in, at that zoom. */
export function follow(): void {
  batch(() => {
    const lengthNs = lengthOf(view.visible.value);
    if (lengthNs < view.durationNs.value) followedLengthNs.value = lengthNs;
    view.following.value = true;
  });
}

/** A capture only grows, and only while it is live. */
function isAnotherCapture(before: Layout, after: Layout): boolean {
  if (!status.peek()?.live) return JSON.stringify(before) !== JSON.stringify(after);
  const pids = new Set(after.processes.map(({ pid }) => pid));
  return (
    after.duration_ns < before.duration_ns || before.processes.some(({ pid }) => !pids.has(pid))
  );
}

/** Times and ids of the old capture mean nothing in the new one. */
function startOver(live: boolean): void {
  view.captureNumber.value++;
  view.selected.value = null;
  view.range.value = null;
  view.visible.value = wholeCapture(view.durationNs.peek());
  view.following.value = live;
}

async function refresh(): Promise<void> {
  const next = await getJson<Status>("status");
  const last = status.peek();
  if (!mustReload && next.generation === last?.generation && next.live === last.live) return;
  const before = view.layout.peek();
  const after = await getJson<Layout>("layout");
  mustReload = false;
  batch(() => {
    view.layout.value = after;
    if (before && isAnotherCapture(before, after)) startOver(next.live);
    status.value = next;
    failure.value = null;
    view.generation.value++;
  });
  // After the batch, in which a following view has moved to the final end.
  if (!next.live) view.following.value = false;
  document.title = `${next.name} – Tickline`;
  if (!before) syncWithUrl(() => status.peek()?.live ?? false);
}

/** Loads the capture, and keeps up with it when it grows or is replaced. */
export function openCapture(): void {
  let timer: number | undefined;
  let busy = false;
  const poll = async () => {
    if (busy) return;
    busy = true;
    clearTimeout(timer);
    await refresh().catch(reportFailure);
    busy = false;
    if (!view.layout.peek()) return;
    timer = window.setTimeout(poll, POLL_INTERVAL_MS[status.peek()?.live ? "live" : "finished"]);
  };
  retries.subscribe(() => void poll());
  effect(() => {
    if (!view.following.value) return;
    const lengthNs = followedLengthNs.value;
    const toNs = view.durationNs.value + 0.02 * lengthNs;
    view.visible.value = clamped({ fromNs: toNs - lengthNs, toNs }, view.durationNs.value);
  });
}
