import { batch, effect, signal } from "@preact/signals";
import { errorText, getJson } from "../api/client";
import type { Layout, Status } from "../api/layout";
import { syncWithUrl } from "./history";
import { clamped, lengthOf } from "./span";
import { durationNs, following, generation, layout, visible } from "./view";

const POLL_INTERVAL_MS = 1000;

export const status = signal<Status | null>(null);
/** The cause of the latest failed request, until it is dismissed or retried. */
export const failure = signal<string | null>(null);
/** Rises when the user asks to try again. */
export const retries = signal(0);

const followedLengthNs = signal(10e9);

export function reportFailure(error: unknown): void {
  if (error instanceof DOMException && error.name === "AbortError") return;
  failure.value = errorText(error);
}

export function retry(): void {
  batch(() => {
    failure.value = null;
    retries.value++;
  });
}

/** Keeps to the end of the capture; if the user has zoomed in, at that zoom. */
export function follow(): void {
  batch(() => {
    const lengthNs = lengthOf(visible.value);
    if (lengthNs < durationNs.value) followedLengthNs.value = lengthNs;
    following.value = true;
  });
}

async function refresh(): Promise<void> {
  const next = await getJson<Status>("status");
  const isFirst = !layout.peek();
  const changed = isFirst || next.generation !== generation.peek() || !next.live;
  const nextLayout = changed ? await getJson<Layout>("layout") : layout.peek();
  batch(() => {
    status.value = next;
    layout.value = nextLayout;
    generation.value = next.generation;
  });
  // After the batch, in which a following view has moved to the final end.
  if (!next.live) following.value = false;
  if (isFirst) {
    document.title = `${next.name} – Tickline`;
    syncWithUrl(() => status.peek()?.live ?? false);
  }
}

/** Loads the capture, and keeps up with it while it grows. */
export function openCapture(): void {
  let stopped = true;
  const poll = async () => {
    stopped = false;
    try {
      await refresh();
      if (status.peek()?.live) setTimeout(poll, POLL_INTERVAL_MS);
    } catch (error) {
      stopped = true;
      reportFailure(error);
    }
  };
  retries.subscribe(() => {
    if (stopped) poll();
  });
  effect(() => {
    if (!following.value) return;
    const lengthNs = followedLengthNs.value;
    const toNs = durationNs.value + 0.02 * lengthNs;
    visible.value = clamped({ fromNs: toNs - lengthNs, toNs }, durationNs.value);
  });
}
