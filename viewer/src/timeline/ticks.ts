import { formatClock, formatCount, formatDuration } from "../format";
import { lengthOf, type TimeSpan } from "../state/span";

const MIN_SPACING_PX = 110;
/** Round steps of a clock face, in seconds. */
const CLOCK_STEPS = [15, 30, 60, 120, 300, 600, 900, 1800, 3600];

export interface Tick {
  timeNs: number;
  label: string;
  /** Whether the label counts from the first tick, and not from the capture's start. */
  isOffset: boolean;
}

/** The least of 1, 2, 5, 10, 20, … that reaches `least`. */
function decimalStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

function timeStep(leastNs: number): number {
  if (leastNs <= 10e9) return decimalStep(leastNs);
  const seconds = CLOCK_STEPS.find((step) => step * 1e9 >= leastNs);
  return 1e9 * (seconds ?? 3600 * decimalStep(leastNs / 3600e9));
}

/** Round moments within `view`: of seconds, or of clock cycles if `cyclesPerNs` is not 0. */
export function ticksFor(view: TimeSpan, widthPx: number, cyclesPerNs: number): Tick[] {
  const leastNs = (lengthOf(view) / widthPx) * MIN_SPACING_PX;
  const stepNs = cyclesPerNs ? decimalStep(leastNs * cyclesPerNs) / cyclesPerNs : timeStep(leastNs);
  const decimals = Math.max(9 - Math.floor(Math.log10(stepNs) + 1e-9), 0);
  // Long labels that differ only in their last digits are hard to read.
  const useOffsets = cyclesPerNs > 0 || decimals > 3;
  const first = Math.max(Math.ceil(view.fromNs / stepNs), 0);
  const ticks: Tick[] = [];
  for (let i = 0; i <= widthPx / MIN_SPACING_PX && (first + i) * stepNs <= view.toNs; i++) {
    const timeNs = (first + i) * stepNs;
    if (useOffsets && i > 0) {
      ticks.push({ timeNs, label: `+${formatDuration(i * stepNs)}`, isOffset: true });
    } else {
      const label = cyclesPerNs
        ? `${formatCount(timeNs * cyclesPerNs)} cyc`
        : formatClock(timeNs, decimals > 3 ? Math.ceil(decimals / 3) * 3 : decimals);
      ticks.push({ timeNs, label, isOffset: false });
    }
  }
  return ticks;
}
