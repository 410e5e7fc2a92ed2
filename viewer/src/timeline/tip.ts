/** What the tooltip says of a thing under the mouse. */

import { MARKER, type Marks, severityOf, UNFINISHED } from "../api/timeline";
import type { Tip } from "../app/Tooltip";
import { zoneColor } from "../colors";
import { formatCount, formatDuration, formatPlotValue, formatTime } from "../format";
import { frameTip } from "../frames/frameTip";
import { lockTip, sampleTip, stateTip } from "./activityTip";
import { gapTitle } from "./draw/gaps";
import { type Hit, markName } from "./hit";

const SEVERITIES = ["Debug", "Info", "Warning", "Error"];

export const ROLE_NOTES = {
  idle: "Idle: it has nothing to do",
  stall: "Stall: it has work, but is blocked",
  pause: "Pause: the thread is taken from the program",
};

function zoneTip({ data, lane }: Hit, marks: Marks, index: number): Tip {
  const site = data.reply.sites.get(marks.key[index]);
  const duration = formatDuration(marks.peakDurationNs[index]);
  const items = marks.items[index];
  const merged = `${formatCount(items)} ${lane.kind}, ${Math.round(100 * marks.busy[index])}% busy`;
  return {
    title: markName(data, marks, index),
    subtitle: site?.path,
    color: site && zoneColor(site.path, site.name, site.role),
    facts: [
      ["Duration", marks.flags[index] & UNFINISHED ? `at least ${duration}; unfinished` : duration],
      ["Start", formatTime(marks.peakStartNs[index])],
      !!site && site.role !== "work" && ["Kind", ROLE_NOTES[site.role]],
      items > 1 && ["Longest of", merged],
    ],
  };
}

function messageTip({ data, lane }: Hit, marks: Marks, index: number): Tip {
  const kind = marks.flags[index] & MARKER ? "Marker" : "Message";
  const label = marks.label[index];
  return {
    title: label > 0 ? data.reply.labels[label - 1] : `${kind} (click to read it)`,
    subtitle: lane.path,
    facts: [
      ["Time", formatTime(marks.peakStartNs[index])],
      ["Severity", SEVERITIES[severityOf(marks.flags[index])]],
      marks.items[index] > 1 && ["Most severe of", `${formatCount(marks.items[index])} messages`],
    ],
  };
}

export function tipFor(hit: Hit): Tip {
  if (hit.type === "gap") {
    const { gap } = hit;
    return {
      title: gapTitle(gap),
      color: "var(--error)",
      facts: [
        ["Reason", gap.reason],
        ["Duration", formatDuration(gap.end_ns - gap.start_ns)],
        ["Start", formatTime(gap.start_ns)],
      ],
    };
  }
  if (hit.type === "sample") {
    const { samples, index, lane } = hit;
    const value = (column: Float64Array) => formatPlotValue(column[index], lane.unit);
    const merged = samples.samples[index] > 1;
    if (hit.cleared) {
      return { title: lane.name, facts: [["Value", formatPlotValue(0, lane.unit)]] };
    }
    return {
      title: lane.name,
      subtitle: lane.path,
      facts: [
        [merged ? "Last value" : "Value", value(samples.lastValue)],
        ["Time", formatTime(samples.lastNs[index])],
        merged && ["Range", `${value(samples.min)} to ${value(samples.max)}`],
        merged && ["Samples", formatCount(samples.samples[index])],
      ],
    };
  }
  if (hit.lane.kind === "states") return stateTip(hit);
  if (hit.lane.kind === "locks") return lockTip(hit);
  if (hit.lane.kind === "samples") return sampleTip(hit);
  if (hit.lane.kind === "frames") return frameTip(hit.lane, hit.marks, hit.index);
  return (hit.lane.kind === "messages" ? messageTip : zoneTip)(hit, hit.marks, hit.index);
}
