import { expect, test } from "vitest";
import { type Bucket, histogramScale } from "./histogramScale";

test("fine buckets merge into bars that lose nothing and do not overlap", () => {
  const buckets: Bucket[] = [];
  for (let ns = 0; ns < 1e6; ns += Math.ceil((ns + 1) / 32)) {
    buckets.push({ low_ns: ns, high_ns: ns + Math.ceil((ns + 1) / 32) - 1, count: 3 });
  }
  const { bars } = histogramScale(buckets);
  expect(bars.length).toBeLessThanOrEqual(64);
  expect(bars.reduce((sum, bar) => sum + bar.count, 0)).toBe(3 * buckets.length);
  for (const [index, bar] of bars.entries()) {
    expect(bar.left + bar.width).toBeLessThanOrEqual((bars[index + 1]?.left ?? 1) + 1e-9);
  }
});

test.each([0, 20, 3.6e12])("a lone duration of %d ns has a bar and a tick", (ns) => {
  const { bars, place, ticks } = histogramScale([{ low_ns: ns, high_ns: ns, count: 1 }]);
  expect(place(ns)).toBeGreaterThanOrEqual(bars[0].left);
  expect(place(ns)).toBeLessThanOrEqual(bars[0].left + bars[0].width);
  expect(ticks).not.toEqual([]);
});
