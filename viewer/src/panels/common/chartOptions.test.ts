import { expect, test, vi } from "vitest";
import { axisRange, powersOfTen } from "./chartOptions";

// uPlot looks at the window as it loads.
vi.mock("uplot", () => ({ default: {} }));

test("a logarithmic axis has a tick at each power of ten within it", () => {
  expect(powersOfTen(1000, 2.5e6)).toEqual([1e3, 1e4, 1e5, 1e6]);
  expect(powersOfTen(2, 9)).toEqual([]);
  expect(powersOfTen(0, 9)).toEqual([]);
});

test("an axis has a length even if its data has none", () => {
  const format = String;
  expect(axisRange({ format }, 3, 3)).toEqual([3, 4]);
  expect(axisRange({ format, log: true }, 8, 8)).toEqual([4, 16]);
  expect(axisRange({ format, log: true }, 0, 0)).toEqual([1, 10]);
  expect(axisRange({ format, range: [0, 1] }, 0.2, 0.4)).toEqual([0, 1]);
});
