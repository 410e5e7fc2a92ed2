import { expect, test } from "vitest";
import { clamped, lengthOf, shifted, showing, wholeCapture, zoomed } from "./span";

const DURATION_NS = 10 * 3600e9;

test("zooming from ten hours to 20 ns keeps the time under the mouse", () => {
  let view = wholeCapture(DURATION_NS);
  const anchorOf = () => view.fromNs + 0.7 * lengthOf(view);
  const anchorNs = anchorOf();
  while (lengthOf(view) > 20) view = zoomed(view, 0.8, 0.7, DURATION_NS);
  expect(Math.abs(anchorOf() - anchorNs)).toBeLessThan(0.5);
});

test("at the closest zoom, zooming in does not move the view", () => {
  const view = { fromNs: 1000, toNs: 1010 };
  expect(zoomed(view, 0.5, 0.1, 5000)).toEqual(view);
});

test("zooming out ends at the whole capture", () => {
  expect(zoomed({ fromNs: 10, toNs: 30 }, 1e6, 0.9, 5000)).toEqual(wholeCapture(5000));
});

test("panning never loses the capture", () => {
  const view = { fromNs: 0, toNs: 100 };
  expect(clamped(shifted(view, -1e9), 1e6)).toEqual({ fromNs: -50, toNs: 50 });
  expect(clamped(shifted(view, 1e9), 1e6)).toEqual({ fromNs: 1e6 - 50, toNs: 1e6 + 50 });
});

test("an empty capture has a view with a length", () => {
  expect(lengthOf(clamped({ fromNs: 0, toNs: 0 }, 0))).toBe(10);
});

test("showing an item moves no more than it must", () => {
  const view = { fromNs: 0, toNs: 10_000 };
  expect(showing(view, { fromNs: 100, toNs: 900 })).toBe(view);
  expect(showing(view, { fromNs: 50_000, toNs: 50_000 })).toEqual(shifted(view, 45_000));
  expect(showing(view, { fromNs: 100, toNs: 120 })).toEqual({ fromNs: 70, toNs: 150 });
  expect(showing(view, { fromNs: 0, toNs: 20_000 })).toEqual({ fromNs: -2000, toNs: 22_000 });
});

test("an instant in a long view is zoomed to", () => {
  const instant = { fromNs: 5e9, toNs: 5e9 };
  expect(showing(wholeCapture(DURATION_NS), instant)).toEqual({ fromNs: 4.9e9, toNs: 5.1e9 });
});
