import type { Lane } from "../api/layout";
import type { Marks } from "../api/timeline";
import type { Tip } from "../app/Tooltip";
import { currentPalette } from "../canvas/palette";
import { formatCount, formatDuration, formatTime } from "../format";
import { budgetOf, lateness } from "./frameSet";

export function frameTip(set: Lane, marks: Marks, index: number): Tip {
  const frameNs = marks.peakDurationNs[index];
  const budgetNs = budgetOf(set);
  return {
    title: `Frame ${formatCount(marks.key[index])}`,
    subtitle: set.name,
    color: currentPalette().frames[lateness(frameNs, budgetNs)],
    facts: [
      ["Duration", formatDuration(frameNs)],
      frameNs > budgetNs && ["Over budget by", formatDuration(frameNs - budgetNs)],
      ["Start", formatTime(marks.peakStartNs[index])],
      marks.items[index] > 1 && ["Worst of", `${formatCount(marks.items[index])} frames`],
    ],
  };
}
