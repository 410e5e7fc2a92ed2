import { batch, computed, signal } from "@preact/signals";
import type { Layout } from "../api/layout";
import { clamped, showing, type TimeSpan } from "./span";

export type { TimeSpan };
export type TimeUnit = "seconds" | "cycles";
export type Selection = { lane: string; row: number; timeNs: number } | { messageId: number };

/** Null until it has loaded. */
export const layout = signal<Layout | null>(null);
/** Rises whenever all that was loaded may be out of date. */
export const generation = signal(0);
/** Rises when another capture has taken the file's place. */
export const captureNumber = signal(0);
export const durationNs = computed(() => layout.value?.duration_ns ?? 0);

/** May have fractions of a nanosecond, and may reach past either end of the capture. */
export const visible = signal<TimeSpan>({ fromNs: 0, toNs: 1 });
/** The selected range, in whole nanoseconds within the capture. */
export const range = signal<TimeSpan | null>(null);
export const selected = signal<Selection | null>(null);
/** Empty until one is chosen. */
export const panel = signal("");
export const searchText = signal("");
export const timeUnit = signal<TimeUnit>("seconds");
/** Lane id of the chosen frame set; null for the main one. */
export const frameSetId = signal<string | null>(null);
/** The frame budget that the user chose; null for the default. */
export const chosenBudgetNs = signal<number | null>(null);
/** How far the lanes are scrolled down. */
export const scrollPx = signal(0);
export const laneFilter = signal("");
export const pinned = signal<readonly string[]>([]);
/** Ids of the lanes and groups that the user has collapsed, or opened if they start so. */
export const collapsed = signal<readonly string[]>([]);

/** Rises when the search box should take the focus. */
export const focusSearch = signal(0);
/** Whether the view keeps to the end of a growing capture. */
export const following = signal(false);
/** The row that the timeline should scroll to. */
export const scrollTarget = signal<{ lane: string; row: number } | null>(null);
/** Rises with each change of view that Back should undo by itself. */
export const jumps = signal(0);

/** A step of a gesture such as a drag. */
export function moveTo(span: TimeSpan): void {
  batch(() => {
    following.value = false;
    visible.value = clamped(span, durationNs.peek());
  });
}

export function jumpTo(span: TimeSpan): void {
  batch(() => {
    moveTo(span);
    jumps.value = jumps.peek() + 1;
  });
}

export interface Place {
  lane?: string | null;
  row?: number | null;
  startNs: number;
  durationNs: number;
  messageId?: number | null;
}

/** Selects an item, and scrolls and zooms to it. The panel stays, so that a list can be walked. */
export function reveal(place: Place): void {
  batch(() => {
    if (place.messageId != null) {
      selected.value = { messageId: place.messageId };
    } else if (place.lane) {
      selected.value = { lane: place.lane, row: place.row ?? 0, timeNs: place.startNs };
    }
    if (place.lane) scrollTarget.value = { lane: place.lane, row: place.row ?? 0 };
    const item = { fromNs: place.startNs, toNs: place.startNs + place.durationNs };
    jumpTo(showing(visible.peek(), item));
  });
}
