/** Going from hit to hit. */

import { signal } from "@preact/signals";
import { getJson, type Params } from "../../api/client";
import type { Warning } from "../../api/layout";
import { parseDuration } from "../../format";
import { reportFailure } from "../../state/capture";
import { selectedExtent } from "../../state/selection";
import * as view from "../../state/view";
import { scopeParams } from "../common/scope";
import { kind, minDuration } from "./searchView";
import { type Cursor, cursorOf, type Listing, Stepper, type Stop } from "./stepping";

export interface Hit {
  kind: string;
  text: string;
  time_ns: number;
  duration_ns: number | null;
  finished: boolean;
  thread: string;
  lane: string | null;
  row: number | null;
  message_id: number | null;
}

export interface Hits extends Listing<Hit> {
  warnings?: Warning[];
}

interface Visit extends Stop<Hit> {
  question: string;
  selection: view.Selection | null;
  wrapped: boolean;
}

const lastVisit = signal<Visit | null>(null);

export function searchParams(): Params {
  return {
    ...scopeParams(),
    pattern: view.searchText.value,
    kind: kind.value === "all" ? undefined : kind.value,
    "min-duration": parseDuration(minDuration.value),
  };
}

function question(): string {
  return JSON.stringify([searchParams(), view.captureNumber.value]);
}

/** The hit of this search that was last gone to, while it is selected. */
export function currentVisit(): Visit | null {
  const last = lastVisit.value;
  return last?.question === question() && last.selection === view.selected.value ? last : null;
}

export function visit(stop: Stop<Hit>, wrapped = false): void {
  const { lane, row, message_id: messageId, time_ns, duration_ns } = stop.hits[stop.at];
  view.reveal({ lane, row, messageId, startNs: time_ns, durationNs: duration_ns ?? 0 });
  lastVisit.value = { ...stop, question: question(), selection: view.selected.value, wrapped };
}

/** Where a step starts: at the selection if that is in view, or else at the edge of the view. */
function origin(backwards: boolean): Cursor {
  const { fromNs, toNs } = view.visible.value;
  const last = currentVisit();
  const cursor = last && cursorOf(last);
  const past = backwards ? 0 : 1;
  if (cursor && cursor.timeNs >= fromNs && cursor.timeNs <= toNs) {
    return { ...cursor, rank: cursor.rank + past };
  }
  const extent = selectedExtent.value;
  if (extent && extent.fromNs >= fromNs && extent.fromNs <= toNs) {
    return { timeNs: extent.fromNs + past, rank: 0 };
  }
  return { timeNs: Math.ceil(backwards ? toNs : fromNs), rank: 0 };
}

let stepping = Promise.resolve();

/** Steps are queued, so that each starts where the one before it ended. */
export function stepToHit(backwards: boolean): void {
  const [params, asked] = [searchParams(), question()];
  const { fromNs, toNs } = view.range.value ?? { fromNs: 0, toNs: view.durationNs.value + 1 };
  const stepper = new Stepper(
    (from, to, limit) => getJson<Hits>("search", { ...params, from, to, limit }),
    fromNs,
    toNs,
  );
  const from = (cursor: Cursor) => (backwards ? stepper.before(cursor) : stepper.atOrAfter(cursor));
  const take = async () => {
    const near = await from(origin(backwards));
    const stop = near ?? (await from({ timeNs: backwards ? toNs : fromNs, rank: 0 }));
    if (stop && asked === question()) visit(stop, !near);
  };
  stepping = stepping.then(take).catch(reportFailure);
}
