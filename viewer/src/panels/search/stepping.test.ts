import { expect, test } from "vitest";
import { cursorOf, Stepper } from "./stepping";

test.each([
  ["even", (i: number) => 1000 * i],
  ["crowded at the start", (i: number) => (i < 690 ? i : 1e9 + i)],
  ["in ties", (i: number) => 7 * Math.floor(i / 3)],
  ["in ties longer than a page", (i: number) => 50 * Math.floor(i / 300)],
])("steps visit every hit once, both ways, with times that are %s", async (_, timeOf) => {
  const all = Array.from({ length: 700 }, (_, id) => ({ id, time_ns: timeOf(id) }));
  const stepper = new Stepper(
    async (fromNs, toNs, limit) => {
      expect(fromNs).toBeLessThan(toNs);
      const hits = all.filter((hit) => hit.time_ns >= fromNs && hit.time_ns < toNs);
      return { total: hits.length, hits: hits.slice(0, limit) };
    },
    0,
    2e9,
  );
  const seen = [];
  for (let stop = await stepper.atOrAfter({ timeNs: 0, rank: 0 }); stop; ) {
    seen.push(stop.hits[stop.at]);
    expect(all.length - stop.total + stop.at).toBe(stop.hits[stop.at].id);
    const { timeNs, rank } = cursorOf(stop);
    stop = await stepper.atOrAfter({ timeNs, rank: rank + 1 });
  }
  expect(seen).toEqual(all);
  for (let stop = await stepper.before({ timeNs: 2e9, rank: 0 }); stop; ) {
    expect(stop.hits[stop.at]).toBe(seen.pop());
    stop = await stepper.before(cursorOf(stop));
  }
  expect(seen).toEqual([]);
});
