import { expect, test } from "vitest";
import { flames, linkBranches, parseTree, type TreeNode, unfolded } from "./callTree";

function node(name: string, depth: number, parent: number | null, weight: number): TreeNode {
  const totals = { count: 1, total: weight, self: 0, weight };
  return { name, path: "", group: "", depth, parent, ...totals };
}

const NODES = [
  node("frame", 0, null, 80),
  node("physics", 1, 0, 40),
  node("solve", 2, 1, 20),
  node("render", 1, 0, 20),
  node("solve", 2, 3, 10),
  node("mix", 0, null, 20),
];

test.each([
  ["samples", "ns"],
  ["page_faults", "faults"],
])("the figures of a tree of %s are read from its keys", (source, unit) => {
  const figures = { [`total_${unit}`]: 3, [`self_${unit}`]: 1, [`weight_${unit}`]: 4 };
  const tree = parseTree(JSON.stringify({ source, nodes: [figures], [`weight_${unit}`]: 9 }));
  expect(tree).toMatchObject({ weight: 9, nodes: [{ total: 3, self: 1, weight: 4 }] });
});

test("a chain of calls keeps its key when the answer changes", () => {
  const before = linkBranches(NODES);
  const after = linkBranches([node("frame", 0, null, 9), node("render", 1, 0, 5)]);
  expect(after[1]?.key).toBe(before[3]?.key);
  expect(new Set(before.map((branch) => branch.key)).size).toBe(NODES.length);
});

test("a closed branch hides all below it, and nothing beside it", () => {
  const shown = unfolded(linkBranches(NODES), (branch) => branch.name !== "physics");
  expect(shown.map((branch) => branch.name)).toEqual([
    "frame",
    "physics",
    "render",
    "solve",
    "mix",
  ]);
});

test("flames lie side by side within their caller", () => {
  const lefts = flames(linkBranches(NODES), 100, undefined).map((flame) => flame.left);
  expect(lefts).toEqual([0, 0, 0, 0.4, 0.4, 0.8]);
});

test("a focused flame and its callers fill the width, and the others go", () => {
  const branches = linkBranches(NODES);
  const shown = flames(branches, 100, branches[3]).map((f) => [f.branch.name, f.left, f.width]);
  expect(shown).toEqual([
    ["frame", 0, 1],
    ["render", 0, 1],
    ["solve", 0, 0.5],
  ]);
});
