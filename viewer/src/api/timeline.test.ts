import { expect, test } from "vitest";
import { decodeTimeline, type Marks, marksIn, severityOf } from "./timeline";

function reply(lanes: { id: string; count: number; columns: ArrayBufferView[] }[]): ArrayBuffer {
  const data: number[] = [];
  const entries = lanes.map(({ id, count, columns }) => {
    while (data.length % 8 !== 0) data.push(0);
    const offset = data.length;
    for (const column of columns) data.push(...new Uint8Array(column.buffer));
    return { id, count, offset, has_hidden_rows: id === "z1" };
  });
  const sites = [{ id: 7, name: "шаг", path: "physics" }];
  const header = { bucket_ns: 4, sites, labels: ["a"], gaps: [], lanes: entries };
  const text = new TextEncoder().encode(JSON.stringify(header));
  const dataOffset = Math.ceil((4 + text.length) / 8) * 8;
  const bytes = new Uint8Array(dataOffset + data.length);
  new DataView(bytes.buffer).setUint32(0, text.length, true);
  bytes.set(text, 4);
  bytes.set(data, dataOffset);
  return bytes.buffer;
}

const HOUR_NS = 3600e9;
const PLOT = {
  id: "p0",
  count: 1,
  columns: [Float64Array.of(1, 2, -3, 4, 0.5), Uint32Array.of(9)],
};
const ZONES = {
  id: "z1",
  count: 3,
  columns: [
    Float64Array.of(0, HOUR_NS + 1, 10),
    Float64Array.of(100, HOUR_NS + 21, 13),
    Float64Array.of(0, HOUR_NS + 1, 11),
    Float64Array.of(100, 20, 2),
    Float64Array.of(7, 7, 0),
    Float32Array.of(1, 1, 0.75),
    Uint32Array.of(1, 1, 2),
    Uint32Array.of(0, 1, 0),
    Uint16Array.of(0, 0, 2),
    Uint16Array.of(0, 1, 0),
  ],
};

test("every column of a plot and of marks is found", () => {
  const { lanes, sites, bucketNs } = decodeTimeline(reply([PLOT, ZONES]));
  expect(bucketNs).toBe(4);
  expect(sites.get(7)?.name).toBe("шаг");
  expect(lanes.get("p0")).toEqual({
    type: "samples",
    count: 1,
    firstNs: Float64Array.of(1),
    lastNs: Float64Array.of(2),
    min: Float64Array.of(-3),
    max: Float64Array.of(4),
    lastValue: Float64Array.of(0.5),
    samples: Uint32Array.of(9),
  });
  const names = "startNs endNs peakStartNs peakDurationNs key busy items label row flags".split(
    " ",
  );
  const columns = Object.fromEntries(names.map((name, i) => [name, ZONES.columns[i]]));
  expect(lanes.get("z1")).toEqual({ type: "marks", count: 3, hasHiddenRows: true, ...columns });
});

test("an empty lane at the end has no marks", () => {
  const { lanes } = decodeTimeline(reply([PLOT, { id: "m0", count: 0, columns: [] }]));
  expect(marksIn(lanes.get("m0") as Marks, 0, 0, 100)).toEqual([0, 0]);
});

test("a reply that is cut anywhere is refused", () => {
  const whole = reply([PLOT, ZONES]);
  for (let size = 0; size < whole.byteLength; size++) {
    expect(() => decodeTimeline(whole.slice(0, size))).toThrow("cut short");
  }
});

test("marks are found by row and time", () => {
  const marks = decodeTimeline(reply([ZONES])).lanes.get("z1") as Marks;
  expect(marksIn(marks, 0, 50, 60)).toEqual([0, 1]);
  expect(marksIn(marks, 0, 0, 2 * HOUR_NS)).toEqual([0, 2]);
  expect(marksIn(marks, 0, 101, HOUR_NS)).toEqual([1, 1]);
  expect(marksIn(marks, 1, 0, HOUR_NS)).toEqual([2, 2]);
  expect(marksIn(marks, 2, 0, HOUR_NS)).toEqual([2, 3]);
});

test("severity ignores the other flags", () => {
  expect([0, 2 | 8, 4 | 1, 6].map(severityOf)).toEqual([0, 1, 2, 3]);
});
