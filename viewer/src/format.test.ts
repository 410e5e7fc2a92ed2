import { expect, test } from "vitest";
import { formatClock, formatDuration, formatPlotValue, formatTime, parseDuration } from "./format";
import { layout, timeUnit } from "./state/view";

test.each([
  [0, "0 ns"],
  [999.6, "1.00 µs"],
  [9996, "10.0 µs"],
  [16_666_667, "16.7 ms"],
  [999_600_000, "1.00 s"],
  [119.7e9, "2 min 0 s"],
  [7290e9, "2 h 2 min"],
  [-1500, "−1.50 µs"],
])("%d ns last %s", (ns, text) => {
  expect(formatDuration(ns)).toBe(text);
});

test("durations are in cycles only where the clock's rate is known", ({ onTestFinished }) => {
  onTestFinished(() => {
    timeUnit.value = "seconds";
  });
  const capture = { duration_ns: 1, complete: true, processes: [], lanes: [], warnings: [] };
  timeUnit.value = "cycles";
  layout.value = { ...capture, counter_hz: 3e9 };
  expect([20, 1e6].map(formatDuration)).toEqual(["60 cyc", "3.00 Mcyc"]);
  expect(formatTime(1e6 + 1)).toBe("3,000,003 cyc");
  layout.value = { ...capture, counter_hz: 0 };
  expect(formatDuration(20)).toBe("20 ns");
});

test("a moment keeps its last nanosecond", () => {
  expect(formatTime(1_250_000_020).replace(/\s/g, " ")).toBe("1.250 000 020 s");
  expect(formatTime(3723e9 + 1).replace(/\s/g, " ")).toBe("1:02:03.000 000 001");
  expect(formatClock(90e9, 0)).toBe("1:30");
});

test("a budget is read with its unit, or as milliseconds", () => {
  expect(["16.6", " 250 us", "2s", ".5ms"].map(parseDuration)).toEqual([16.6e6, 250e3, 2e9, 5e5]);
  expect(["", "0", "-1", "fast", "1 h"].map(parseDuration)).toEqual(Array(5).fill(null));
});

test("a plot's value has the plot's unit", () => {
  expect(formatPlotValue(1536, "bytes")).toBe("1.50 KiB");
  expect(formatPlotValue(3723.25e9, "timecode")).toBe("01:02:03.250");
  expect(formatPlotValue(255, "hex")).toBe("0xff");
  expect(formatPlotValue(12.5, "percent")).toBe("12.5%");
  expect(formatPlotValue(12_345_678)).toBe("12,345,678");
});

test("a value of any size is short", () => {
  expect(formatPlotValue(1e300)).toBe("1e+300");
  expect(formatPlotValue(-1.2345678e-300)).toBe("-1.23457e-300");
  for (const unit of ["bytes", "hex", "percent", "ns"] as const) {
    expect(formatPlotValue(1e300, unit)).toMatch(/^1e\+300.{0,3}$/);
  }
});
