/** What the tooltip says of thread states, locks and samples. */

import { signal } from "@preact/signals";
import { getJson } from "../api/client";
import { type LockItem, type LockUse, THREAD_STATES } from "../api/item";
import { stateWords } from "../api/states";
import { marksIn, UNFINISHED } from "../api/timeline";
import type { Tip } from "../app/Tooltip";
import { formatCount, formatDuration, formatTime } from "../format";
import { generation } from "../state/view";
import type { Hit } from "./hit";

type MarkHit = Hit & { type: "mark" };

const REST_MS = 80;

export function stateTip({ lane, data, marks, index, timeNs }: MarkHit): Tip {
  const row = marks.row[index];
  const { bucketNs } = data.window;
  const { states, runsOn, hasLeft } = stateWords(lane);
  const titles = Object.values(states).map(([title]) => title);
  if (marks.items[index] === 1 && marks.peakDurationNs[index] >= bucketNs) {
    return {
      title: titles[row],
      subtitle: lane.name,
      color: `var(--${THREAD_STATES[row]})`,
      facts: [
        ["Duration", formatDuration(marks.peakDurationNs[index])],
        [row === 0 ? runsOn : hasLeft, String(marks.key[index])],
        ["Start", formatTime(marks.peakStartNs[index])],
      ],
    };
  }
  const [fromNs, toNs] = [timeNs - 2 * bucketNs, timeNs + 2 * bucketNs];
  const timesNs = titles.map((_, state) => {
    const [begin, end] = marksIn(marks, state, fromNs, toNs);
    let sumNs = 0;
    for (let i = begin; i < end; i++) {
      sumNs +=
        marks.busy[i] * (Math.min(marks.endNs[i], toNs) - Math.max(marks.startNs[i], fromNs));
    }
    return sumNs;
  });
  const knownNs = timesNs.reduce((a, b) => a + b) || 1;
  return {
    title: `About ${formatDuration(toNs - fromNs)} here`,
    subtitle: lane.name,
    facts: timesNs.map((ns, state) => [titles[state], `${Math.round((100 * ns) / knownNs)}%`]),
  };
}

const answered = signal<{ question: string; item: LockItem | null }>({ question: "", item: null });
let pending = { question: "", timer: 0 };

/** Marks do not name a holder, so it is asked for once the mouse rests. */
function waitAt(lane: string, time: number): LockItem | null {
  const question = `${lane} ${time} ${generation.value}`;
  if (question !== pending.question) {
    clearTimeout(pending.timer);
    const ask = async () => {
      const asked = getJson<{ item: LockItem | null }>("item", { lane, row: 0, time });
      const { item } = await asked.catch(() => ({ item: null }));
      if (question === pending.question) answered.value = { question, item };
    };
    pending = { question, timer: window.setTimeout(ask, REST_MS) };
  }
  return answered.value.question === question ? answered.value.item : null;
}

/** As in "autosave, in save world". */
export function whoAndWhere({ thread, zones }: LockUse): string {
  const zone = zones.at(-1);
  return zone ? `${thread}, in ${zone.name}` : thread;
}

export function lockTip({ lane, data, marks, index }: MarkHit): Tip {
  const lock = data.reply.locks.get(marks.key[index]);
  const durationNs = marks.peakDurationNs[index];
  const isHold = marks.row[index] > 0;
  const isWait = !isHold && !(lock?.is_condition && durationNs === 0);
  const wait = isWait ? waitAt(lane.id, marks.peakStartNs[index]) : null;
  const atLeast = marks.flags[index] & UNFINISHED ? "at least " : "";
  return {
    title: `${isHold ? "Holds" : isWait ? "Waits for" : "Notifies"} ${lock?.name ?? "a lock"}`,
    subtitle: lock?.is_condition ? "condition" : lock?.path,
    color: `var(--${lock?.is_condition ? "sleeping" : isHold ? "lock-hold" : "lock-wait"})`,
    facts: [
      ["Duration", atLeast + formatDuration(durationNs)],
      !!wait && [
        lock?.is_condition ? "Notified by" : "Held by",
        wait.holder ? whoAndWhere(wait.holder) : "not recorded",
      ],
      ["Start", formatTime(marks.peakStartNs[index])],
      marks.items[index] > 1 && ["Longest of", formatCount(marks.items[index])],
    ],
  };
}

export function sampleTip({ data, marks, index }: MarkHit): Tip {
  const kind = marks.row[index] === 0 ? "Call-stack sample" : "Page fault sample";
  const name = data.reply.labels[marks.label[index] - 1];
  return {
    title: name ?? kind,
    subtitle: name ? kind : "click for its stack",
    facts: [
      ["Time", formatTime(marks.peakStartNs[index])],
      marks.items[index] > 1 && ["One of", `${formatCount(marks.items[index])} samples`],
    ],
  };
}
