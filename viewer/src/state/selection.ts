import { batch, effect, signal } from "@preact/signals";
import { getJson } from "../api/client";
import { reportFailure } from "./capture";
import { lengthOf, padded, showing, type TimeSpan, wholeCapture } from "./span";
import * as view from "./view";

export type TreeStep = "parent" | "child" | "previous" | "next";

/** Where the selected item lies. */
export interface Extent extends TimeSpan {
  lane: string;
  row: number;
}

interface ItemReply {
  item: { lane: string; row: number; start_ns: number; duration_ns: number } | null;
}

interface MessagesReply {
  messages: { time_ns: number; track_id: number; path: string }[];
}

export const selectedExtent = signal<Extent | null>(null);
/** What the Why panel blames, to be marked on the timeline. */
export const culprits = signal<readonly (Extent & { note: string })[]>([]);

async function itemExtent(
  { lane, row, timeNs }: { lane: string; row: number; timeNs: number },
  step?: TreeStep,
  abort?: AbortSignal,
): Promise<Extent | null> {
  const { item } = await getJson<ItemReply>("item", { lane, row, time: timeNs, step }, abort);
  if (!item) return null;
  const toNs = item.start_ns + item.duration_ns;
  return { lane: item.lane, row: item.row, fromNs: item.start_ns, toNs };
}

async function messageExtent(id: number, abort: AbortSignal): Promise<Extent | null> {
  const [message] = (await getJson<MessagesReply>("messages", { id }, abort)).messages;
  if (!message) return null;
  const lanes = view.layout.peek()?.lanes ?? [];
  const processId = lanes.find((lane) => lane.track_id === message.track_id)?.process_id;
  const ofPath = lanes.filter((lane) => lane.kind === "messages" && lane.path === message.path);
  const lane = ofPath.find((candidate) => candidate.process_id === processId) ?? ofPath[0];
  return lane ? { lane: lane.id, row: 0, fromNs: message.time_ns, toNs: message.time_ns } : null;
}

export function trackSelection(): void {
  let scrolledTo: view.Selection | null = null;
  effect(() => {
    const selected = view.selected.value;
    // An unfinished zone grows with the capture.
    view.generation.value;
    if (!selected) {
      selectedExtent.value = null;
      return;
    }
    const request = new AbortController();
    const found =
      "lane" in selected
        ? itemExtent(selected, undefined, request.signal)
        : messageExtent(selected.messageId, request.signal);
    found.then((extent) => {
      if (request.signal.aborted) return;
      selectedExtent.value = extent;
      // A list knows a message's id but not its lane, so it could not scroll there.
      if (selected !== scrolledTo && "messageId" in selected) view.scrollTarget.value = extent;
      scrolledTo = selected;
    }, reportFailure);
    return () => request.abort();
  });
}

export function select(selection: view.Selection): void {
  batch(() => {
    view.following.value = false;
    view.selected.value = selection;
    view.panel.value = "details";
  });
}

export function selectRange(aNs: number, bNs: number): void {
  const fromNs = Math.max(Math.round(Math.min(aNs, bNs)), 0);
  const toNs = Math.min(Math.round(Math.max(aNs, bNs)), view.durationNs.value + 1);
  batch(() => {
    view.following.value = false;
    view.range.value = fromNs < toNs ? { fromNs, toNs } : null;
  });
}

let walking = Promise.resolve();

/** Steps are queued, so that each starts where the one before it ended. */
export function walk(step: TreeStep): void {
  const take = async () => {
    const from = view.selected.peek();
    if (!from || !("lane" in from)) return;
    const extent = await itemExtent(from, step);
    if (!extent || view.selected.peek() !== from) return;
    batch(() => {
      select({ lane: extent.lane, row: extent.row, timeNs: extent.fromNs });
      selectedExtent.value = extent;
      view.scrollTarget.value = extent;
      view.moveTo(showing(view.visible.value, extent));
    });
  };
  walking = walking.then(take).catch(reportFailure);
}

export function fitCapture(): void {
  view.jumpTo(wholeCapture(view.durationNs.value));
}

export function fitSpan(span: TimeSpan): void {
  view.jumpTo(padded(span, 0.05));
}

/** Fits the selected zone, or else the selected range, or else everything. */
export function fit(): void {
  const extent = selectedExtent.value;
  const target = extent && lengthOf(extent) > 0 ? extent : view.range.value;
  if (target) fitSpan(target);
  else fitCapture();
}
