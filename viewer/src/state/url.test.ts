import { expect, test } from "vitest";
import { decodeUrlState, encodeUrlState, type UrlState } from "./url";

const DEFAULTS = decodeUrlState("");

test("the default view needs no words", () => {
  expect(encodeUrlState(DEFAULTS)).toBe("");
});

test("every part of a view survives a link", () => {
  const state: UrlState = {
    visible: { fromNs: 7_200_000_000_000.25, toNs: 7_200_000_000_020.5 },
    range: { fromNs: 0, toNs: 16_666_667 },
    selected: { lane: "z12", row: 0, timeNs: 7_200_000_000_001 },
    scrollPx: 340,
    panel: "search",
    searchText: "50% & #1=звук*wav",
    timeUnit: "cycles",
    frameSetId: "f1",
    budgetNs: 16_600_000,
    laneFilter: "worker 1",
    pinned: ["z3", "g0/a,b"],
    collapsed: ["g1"],
    settings: { "sql.query": "SELECT 'a&b'\nFROM zones", "sql.draft": "" },
  };
  expect(decodeUrlState(`#${encodeUrlState(state)}`)).toEqual(state);
});

test("zero and times before the start are values like any other", () => {
  const state = { ...DEFAULTS, visible: { fromNs: -50_000, toNs: 0 }, selected: { messageId: 0 } };
  expect(decodeUrlState(encodeUrlState(state))).toEqual(state);
});

test.each([
  "from=9&to=3",
  "from=abc&to=5",
  "from=0&to=Infinity",
  "from=-1e308&to=1e308",
  "to=5",
  "range=5_5",
  "range=1.5_9",
  "item=z1_x_3",
  "message=-1",
  "y=-4&budget=-1&unit=miles",
  "%E0%A4%A",
])("the damaged link %s opens the default view", (hash) => {
  expect(decodeUrlState(hash)).toEqual(DEFAULTS);
});
