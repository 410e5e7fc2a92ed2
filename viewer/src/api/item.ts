/** What the `item` route tells of one mark; docs/timeline-api.md has the keys. */

import type { Place } from "../state/view";
import type { Role } from "./layout";

export interface Attribute {
  key: string;
  value: string | number | boolean;
}

export interface Located {
  lane: string;
  row: number;
  thread: string;
  start_ns: number;
  duration_ns: number;
}

export const THREAD_STATES = ["running", "preempted", "sleeping", "syscall"] as const;
export type ThreadState = (typeof THREAD_STATES)[number];
export type StateTimes = Record<`${ThreadState}_ns`, number>;

export interface ZoneItem extends Located {
  kind: "zones" | "spans";
  self_ns: number | null;
  finished: boolean;
  label: string | null;
  site: {
    name: string;
    path: string;
    group: string;
    role: Role;
    category: string;
    file: string;
    line: number;
    function: string;
  };
  attributes: Attribute[];
  states: StateTimes | null;
  /** Of a transaction's step only. */
  trace_id?: string;
  step_id?: string;
}

export interface StateItem extends Located {
  kind: "states";
  state: ThreadState;
  core: number;
}

export interface SampleItem extends Located {
  kind: "samples";
  cpu_ns: number;
  page_faults: number;
  stack: { function: string; module: string; file: string; line: number }[];
}

export interface LockUse extends Omit<Located, "lane"> {
  track_id: number;
  action: "wait" | "failed_wait" | "timed_out_wait" | "hold" | "notify";
  finished: boolean;
  is_shared: boolean;
  /** Outermost first. */
  zones: { name: string; path: string }[];
}

export interface LockEvent extends LockUse {
  lock: { name: string; path: string; is_condition: boolean; address: string };
  holder: (LockUse & { overlap_ns: number }) | null;
}

export interface LockItem extends LockEvent {
  kind: "locks";
  lane: string;
}

export type Item = ZoneItem | StateItem | SampleItem | LockItem;

export function placeOf({ lane, row, start_ns, duration_ns }: Located): Place {
  return { lane, row, startNs: start_ns, durationNs: duration_ns };
}

export function placeOfLockUse(use: LockUse): Place {
  return placeOf({ ...use, lane: `l${use.track_id}` });
}
