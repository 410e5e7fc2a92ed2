/** What the user has chosen in the panel, and the way from there to the timeline. */

import { batch } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { cyclesPerNs, formatClock, formatDuration, formatTime } from "../../format";
import { culprits, type Extent } from "../../state/selection";
import { choiceSetting, setting, textSetting } from "../../state/settings";
import { showing } from "../../state/span";
import { jumpTo, layout, scrollTarget, visible } from "../../state/view";
import type { Cycle, Loop, Measure, Stretch } from "./loop";

export const SECTIONS = {
  timing: "Timing",
  glitches: "Glitches",
  violations: "Violations",
  histograms: "Histograms",
  wakeups: "Wake-ups",
};

export const section = choiceSetting("loops.show", SECTIONS);
/** A recorded loop's id, or "zone:" and a zone's name. Empty for the first loop. */
export const source = textSetting("loops.loop");
/** Of a zone; null for the median. */
export const periodNs = setting<number | null>(
  "loops.period",
  (text) => (/^[1-9]\d{0,14}$/.test(text ?? "") ? Number(text) : null),
  (ns) => (ns === null ? null : String(ns)),
);
export const bins = {
  work: textSetting("loops.work"),
  latency: textSetting("loops.latency"),
  warmup: textSetting("loops.warmup"),
} satisfies Record<Measure, unknown>;

/** It has an index if it is an underrun, which can be explained. */
type Chosen = Stretch & { index?: number };

export const chosen = setting<Chosen | null>(
  "loops.at",
  (text = "") => {
    if (!/^\d{1,16}(_\d{1,16}){2,3}$/.test(text)) return null;
    const [time_ns, duration_ns, track_id, index] = text.split("_").map(Number);
    return { time_ns, duration_ns, track_id, index };
  },
  (at) => at && [at.time_ns, at.duration_ns, at.track_id, at.index ?? []].flat().join("_"),
);

export function chooseSource(value: string): void {
  batch(() => {
    source.value = value;
    periodNs.value = null;
    chosen.value = null;
    for (const own of Object.values(bins)) own.value = "";
  });
}

/** On its thread's zones, or else in the plot of the loop's wake-ups. */
function extentOf(loop: Loop, { time_ns, duration_ns, track_id }: Stretch): Extent {
  const hasZones = layout.peek()?.lanes.some(({ id }) => id === `z${track_id}`);
  const lane = hasZones ? `z${track_id}` : `p${loop.plot_id}`;
  return { lane, row: 0, fromNs: time_ns, toNs: time_ns + duration_ns };
}

export function goTo(loop: Loop, at: Chosen): void {
  const extent = extentOf(loop, at);
  // Less than a period would show nothing of the cycle around it.
  const marginNs = Math.max(loop.period_ns - at.duration_ns, 0) / 2;
  const span = { fromNs: extent.fromNs - marginNs, toNs: extent.toNs + marginNs };
  batch(() => {
    chosen.value = at;
    scrollTarget.value = extent;
    jumpTo(showing(visible.peek(), span));
  });
}

export function goToCycle(loop: Loop, cycle: Cycle): void {
  const isUnderrun = cycle.kind === "underrun";
  batch(() => {
    goTo(loop, { ...cycle, index: isUnderrun ? cycle.index : undefined });
    if (isUnderrun) section.value = "glitches";
  });
}

/** For what has no thread of its own. */
export function onLoopThread(loop: Loop, time_ns: number, duration_ns: number): Stretch {
  return { time_ns, duration_ns, track_id: loop.threads.at(0)?.track_id ?? 0 };
}

export function isChosen({ time_ns, duration_ns }: Stretch): boolean {
  return chosen.value?.time_ns === time_ns && chosen.value.duration_ns === duration_ns;
}

/** Outlines what is chosen on the timeline, for as long as it is mounted. */
export function ChosenMark({ loop }: { loop: Loop }) {
  const at = chosen.value;
  const note = at?.duration_ns ? formatDuration(at.duration_ns) : "here";
  const marks = at ? [{ ...extentOf(loop, at), note }] : [];
  useEffect(() => {
    culprits.value = marks;
    return () => {
      if (culprits.peek() === marks) culprits.value = [];
    };
  }, [JSON.stringify(marks)]);
  return null;
}

/** With as many digits as tell apart moments that are `stepNs` from each other. */
export function formatMoment(ns: number, stepNs = 1e6): string {
  const decimals = Math.min(Math.max(Math.ceil(9 - Math.log10(stepNs)), 0), 9);
  return cyclesPerNs() > 0 ? formatTime(ns) : formatClock(ns, decimals);
}
