import { expect, test } from "vitest";
import type { Category, Segment, Transaction } from "../../api/transactions";
import { fittedSpan, listedSteps, NARROWEST_PIECE, piecesOf, subtreeEnds } from "./rows";

function segment(step: number, start_ns: number, duration_ns: number, category: Category = "app") {
  return { step, start_ns, duration_ns, category, is_unexplained: false } satisfies Segment;
}

test("subtrees and folds agree with a walk up from each step, in random trees", () => {
  let seed = 7;
  const below = (limit: number) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % limit;
  };
  for (let round = 0; round < 100; round++) {
    const depths = [0];
    for (let left = below(40); left > 0; left--) depths.push(1 + below((depths.at(-1) ?? 0) + 1));
    const ancestors = (index: number): number[] => {
      const parent = depths.slice(0, index).lastIndexOf(depths[index] - 1);
      return parent < 0 ? [] : [parent, ...ancestors(parent)];
    };
    const all = [...depths.keys()];
    const ends = subtreeEnds(depths.map((depth) => ({ depth })));
    expect(ends).toEqual(
      all.map((i) => i + 1 + all.filter((j) => ancestors(j).includes(i)).length),
    );

    const folded = all.map(() => below(5) === 0);
    const kept = all.map(() => below(4) > 0);
    const isHidden = (index: number) => ancestors(index).some((up) => folded[up] && kept[up]);
    const listed = listedSteps(
      ends,
      (index) => folded[index],
      (index) => kept[index],
    );
    expect(listed).toEqual(all.filter((index) => kept[index] && !isHidden(index)));
  }
});

test("a row has the segments of its steps, cut to the view", () => {
  const segments = [segment(0, 0, 30), segment(1, 30, 20, "disk"), segment(2, 50, 200, "query")];
  const view = { fromNs: 40, toNs: 140 };
  expect(piecesOf(segments, 0, 1, view)).toEqual([]);
  expect(piecesOf(segments, 1, 3, view)).toMatchObject([
    { from: 0, to: 0.1, category: "disk" },
    { from: 0.1, to: 1, category: "query" },
  ]);
});

test("very many segments make few pieces, with no gap, that look like the longest", () => {
  const segments = Array.from({ length: 10_000 }, (_, i) => [
    segment(0, 10 * i, 1),
    segment(0, 10 * i + 1, 9, "query"),
  ]).flat();
  const pieces = piecesOf(segments, 0, 1, { fromNs: 0, toNs: 100_000 });
  expect(pieces.length).toBeLessThanOrEqual(2 / NARROWEST_PIECE);
  expect(pieces.map(({ from }) => from)).toEqual([0, ...pieces.slice(0, -1).map(({ to }) => to)]);
  expect(new Set(pieces.map(({ category }) => category))).toEqual(new Set(["query"]));
});

test("a merged piece tells how little of it is its step's own time", () => {
  const segments = Array.from({ length: 10_000 }, (_, i) => segment(0, 10 * i, 1));
  const pieces = piecesOf(segments, 0, 1, { fromNs: 0, toNs: 100_000 });
  expect(pieces.reduce((sum, { filled }) => sum + filled, 0)).toBeCloseTo(0.1);
});

test("the view fits all, the delay, or a step with the queue that follows it", () => {
  const steps = [
    { start_ns: 100, duration_ns: 10 },
    { start_ns: 105, duration_ns: 0 },
    { start_ns: 130, duration_ns: 500 },
    { start_ns: 150, duration_ns: 0 },
  ];
  const segments = [segment(0, 100, 5), segment(1, 105, 25, "queue"), segment(2, 130, 20)];
  const transaction = { start_ns: 100, delay_ns: 50, steps, segments } as Transaction;
  const all = { fromNs: 100, toNs: 630 };
  expect(fittedSpan(transaction, "all", 0)).toEqual(all);
  expect(fittedSpan(transaction, "delay", 0)).toEqual({ fromNs: 100, toNs: 150 });
  expect(fittedSpan(transaction, "step", 1)).toEqual({ fromNs: 105, toNs: 130 });
  expect(fittedSpan(transaction, "step", 3)).toEqual(all);
  expect(fittedSpan({ ...transaction, delay_ns: null }, "delay", 0)).toEqual(all);
});
