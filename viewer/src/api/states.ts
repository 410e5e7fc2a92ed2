/** The words for the states of a thread, which differ for a goroutine. */

import type { ThreadState } from "./item";
import type { Lane } from "./layout";

interface StateWords {
  /** A title and an explanation for each state that it can be in. */
  states: Partial<Record<ThreadState, readonly [string, string]>>;
  runsOn: string;
  hasLeft: string;
}

const OF_THREAD: StateWords = {
  states: {
    running: ["Running", ""],
    preempted: ["Preempted", "It could run, but the core was taken from it."],
    sleeping: ["Sleeping", "It blocked, or was woken and had no core yet."],
  },
  runsOn: "Core",
  hasLeft: "Left core",
};

const OF_GOROUTINE: StateWords = {
  states: {
    running: ["Running", ""],
    preempted: ["Runnable", "It could run, but had no processor."],
    sleeping: ["Waiting", "It blocked. Its last run on a processor says on what."],
    syscall: ["In a system call", "Or in C code."],
  },
  runsOn: "Processor",
  hasLeft: "Last processor",
};

export function isOfGoroutine(lane?: Lane): boolean {
  return lane?.track_kind === "goroutine";
}

export function stateWords(lane?: Lane): StateWords {
  return isOfGoroutine(lane) ? OF_GOROUTINE : OF_THREAD;
}
