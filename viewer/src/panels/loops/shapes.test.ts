import { expect, test } from "vitest";
import type { TrendPoint } from "./loop";
import {
  barTone,
  HEAT_ROWS,
  heatCells,
  heatScale,
  parseHistogram,
  roundStep,
  withRests,
} from "./shapes";

test("a step is round and never too short", () => {
  expect([0, 1, 1.1, 20, 21, 5e9, 4e11].map(roundStep)).toEqual([1, 1, 2, 20, 50, 5e9, 6e11]);
});

test("a histogram's string gives each bin, and one for either side", () => {
  const { bars, total } = parseHistogram("1,0.25,2,1e+06,{-1|3,1|4294967296}");
  expect(bars.map((bar) => bar.count)).toEqual([3, 0, 2 ** 32, 0]);
  expect(bars[2].centre).toBe(1_000_000.25);
  expect(total).toBe(2 ** 32 + 3);
  expect(parseHistogram("1,1,100000,0,{7|1}").bars).toEqual([{ index: 7, centre: 7, count: 1 }]);
});

test("the bars beyond the default bins are marked, though their edges are rounded", () => {
  const { bars } = parseHistogram("1,0.333333,20,2.66667,{}");
  const tones = bars.map((bar) => barTone(bar.centre, 5_333_333));
  expect(tones).toEqual(["warning", ...Array(20).fill(undefined), "error"]);
});

test("a line breaks where the loop rested, but not across a long cycle", () => {
  const point = (time_ns: number, duration_ns: number) => ({ time_ns, duration_ns }) as TrendPoint;
  const line = withRests([point(0, 90), point(100, 4), point(200, 4)], 20);
  expect(line.map(({ x, point }) => point && x)).toEqual([0, 100, null, 200]);
});

test("heat cells keep every interval, and never overlap", () => {
  const bins = [0, 1, 2, 39, 40, 41, 42, 43, 9000].map((at) => ({
    interval_ns: at * 100,
    count: 2,
  }));
  const histogram = { start_ns: 0, bins };
  const cells = heatCells(histogram, 100, heatScale([histogram], 100, 4000).place);
  expect(cells.reduce((sum, cell) => sum + cell.count, 0)).toBe(18);
  const edges = [0, ...cells.flatMap((cell) => [cell.row, cell.endRow]), HEAT_ROWS];
  expect(edges).toEqual([...edges].sort((a, b) => a - b));
  expect(cells.length).toBeLessThan(bins.length);
});
