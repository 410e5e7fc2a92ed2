/** Holds the durations from `low_ns` to `high_ns`, both included. */
export interface Bucket {
  low_ns: number;
  high_ns: number;
  count: number;
}

export interface Bar extends Bucket {
  /** As shares of the chart's width. */
  left: number;
  width: number;
}

const MOST_BARS = 64;
// On the logarithmic axis. It is several of the server's buckets, so neighbours get like numbers.
const NARROWEST_BAR = 0.1;
const MARGIN = 0.4;

/** A logarithmic axis around the buckets, which are in order, and the bars that they merge into. */
export function histogramScale(buckets: Bucket[]) {
  const low = Math.max(0, Math.log1p(buckets[0].low_ns) - MARGIN);
  const high = Math.log1p(buckets[buckets.length - 1].high_ns + 1) + MARGIN;
  const place = (ns: number) => (Math.log1p(ns) - low) / (high - low);
  const slots = Math.min(MOST_BARS, Math.ceil((high - low) / NARROWEST_BAR));

  const bars = new Map<number, Bar>();
  for (const bucket of buckets) {
    const slot = Math.floor(slots * place(bucket.low_ns));
    const bar = bars.get(slot) ?? { ...bucket, count: 0, left: slot / slots, width: 0 };
    bar.count += bucket.count;
    bar.high_ns = bucket.high_ns;
    // At a few nanoseconds, one bucket is wider than a slot.
    bar.width = Math.max(1, Math.floor(slots * place(bucket.high_ns + 1)) - slot) / slots;
    bars.set(slot, bar);
  }
  return { place, bars: [...bars.values()], ticks: ticks(Math.expm1(low), Math.expm1(high)) };
}

/** Round durations between two others, few enough for their labels to fit. */
function ticks(lowNs: number, highNs: number): number[] {
  const decades = Math.log10(highNs / Math.max(lowNs, 1));
  const steps = decades > 2.5 ? [1] : decades > 0.8 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 7];
  const all: number[] = [];
  for (let power = 1; power <= highNs; power *= decades > 8 ? 1000 : 10) {
    all.push(...steps.map((step) => step * power));
  }
  return all.filter((ns) => Number.isInteger(ns) && ns >= lowNs && ns <= highNs);
}
