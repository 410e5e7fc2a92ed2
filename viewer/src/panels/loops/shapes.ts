/** Lays out what the panel's charts draw. */

import { EARLY_PERIODS, LATE_PERIODS, type TrendPoint, type WakeUpHistogram } from "./loop";

/** Times that read well on a clock, from a nanosecond to ten years. */
export const ROUND_STEPS_NS = [
  ...Array.from({ length: 10 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat(),
  ...[10, 15, 30].map((seconds) => seconds * 1e9),
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * 60e9),
  ...[1, 2, 3, 6, 12, 24, 240, 2400, 87600].map((hours) => hours * 3600e9),
];

/** The least of those that is at least `ns`. It holds still while a capture grows. */
export function roundStep(ns: number): number {
  return ROUND_STEPS_NS.find((step) => step >= ns) ?? Math.ceil(ns);
}

export interface Bar {
  /** -1 is below all bins, and their count is above them. */
  index: number;
  centre: number;
  count: number;
}

/** Marks late and early bars. Bins have six digits, so one on a limit may seem a hair off it. */
export function barTone(centreMs: number, periodNs: number) {
  const periods = Number(((1e6 * centreMs) / periodNs).toFixed(4));
  return periods >= LATE_PERIODS ? "error" : periods < EARLY_PERIODS ? "warning" : undefined;
}

const MOST_BARS = 200;

/** Reads "1,width,count,low,{index|count,…}". Of very many bins it gives those that are not empty. */
export function parseHistogram(text: string) {
  const [width, binCount, low] = text.split(",", 4).slice(1).map(Number);
  const counts = new Map([...text.matchAll(/(-?\d+)\|(\d+)/g)].map(([, i, n]) => [+i, +n]));
  const indexes =
    binCount <= MOST_BARS
      ? Array.from({ length: binCount + 2 }, (_, at) => at - 1)
      : [...counts.keys()];
  const bars = indexes.map(
    (index): Bar => ({ index, centre: low + index * width, count: counts.get(index) ?? 0 }),
  );
  return { width, binCount, low, bars, total: bars.reduce((sum, bar) => sum + bar.count, 0) };
}

/** The points, with a null wherever the loop rested for longer than `restNs`. */
export function withRests(points: TrendPoint[], restNs: number) {
  return points.flatMap((point, at): { x: number; point: TrendPoint | null }[] => {
    const endNs = point.time_ns + point.duration_ns;
    const rests = (points.at(at + 1)?.time_ns ?? 0) - endNs > restNs;
    return [{ x: point.time_ns, point }, ...(rests ? [{ x: endNs + 1, point: null }] : [])];
  });
}

export const HEAT_ROWS = 32;

/** Neighbouring bins of a wake-up histogram, which cover the rows from `row` to before `endRow`. */
export interface HeatCell {
  row: number;
  endRow: number;
  fromNs: number;
  toNs: number;
  count: number;
}

/** A logarithmic axis that holds every interval, and half and twice the period. */
export function heatScale(histograms: WakeUpHistogram[], binNs: number, periodNs: number) {
  const firsts = histograms.map(({ bins }) => bins[0].interval_ns);
  const lasts = histograms.map(({ bins }) => bins[bins.length - 1].interval_ns + binNs);
  const lowNs = Math.max(Math.min(0.4 * periodNs, ...firsts), binNs / 2);
  const highNs = 1.1 * Math.max(2 * periodNs, ...lasts);
  /** From 0 to 1. */
  const place = (ns: number) => Math.log(Math.max(ns / lowNs, 1)) / Math.log(highNs / lowNs);
  return { lowNs, highNs, place };
}

export function heatCells(
  { bins }: WakeUpHistogram,
  binNs: number,
  place: (ns: number) => number,
): HeatCell[] {
  const rowOf = (ns: number) => Math.min(Math.floor(HEAT_ROWS * place(ns)), HEAT_ROWS - 1);
  const cells: HeatCell[] = [];
  for (const { interval_ns: fromNs, count } of bins) {
    const [row, toNs] = [rowOf(fromNs), fromNs + binNs];
    const end = { endRow: Math.max(rowOf(toNs), row + 1), toNs };
    const last = cells.at(-1);
    if (last?.row === row) Object.assign(last, end, { count: last.count + count });
    else cells.push({ row, fromNs, count, ...end });
  }
  return cells;
}
