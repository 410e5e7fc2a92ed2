import { expect, test } from "vitest";
import { type Cause, culpritsOf } from "./causes";

const ZONE = { name: "wait", path: "" };
const place = (track_id: number, depth: number | null) => ({
  track_id,
  depth,
  start_ns: 5,
  duration_ns: 10,
});
const WAIT: Cause = {
  ...ZONE,
  kind: "lock",
  title: "",
  text: "",
  excess_ns: 7,
  thread: "main",
  place: place(1, null),
  call_path: [ZONE, ZONE, ZONE],
  stack: null,
  holders: [{ thread: "saver", doing: [ZONE, ZONE], place: place(2, 1) }],
  waited_for: [],
};

const marks = (changes: Partial<Cause>) =>
  culpritsOf({ ...WAIT, ...changes }).map(({ lane, row, note }) => `${lane} ${row} ${note}`);

test("a lock is marked at its wait and at its holder's zone", () => {
  expect(marks({})).toEqual(["l1 0 +7 ns", "z2 1 the holder"]);
});

test("a condition is marked in the waiting zone, with the work that grew or else its notifier", () => {
  const work: Cause = { ...WAIT, kind: "zone", place: place(3, 0) };
  expect(marks({ is_condition: true })).toEqual(["z1 2 +7 ns", "z2 1 the notifier"]);
  expect(marks({ is_condition: true, waited_for: [work] })).toEqual([
    "z1 2 +7 ns",
    "z3 0 waited for",
  ]);
});

test("a stretch within a zone says what it is", () => {
  expect(marks({ kind: "preempted", holders: [] })).toEqual(["z1 2 preempted +7 ns"]);
});
