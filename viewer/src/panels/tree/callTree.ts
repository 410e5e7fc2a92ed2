import type { Role, Warning } from "../../api/layout";

export interface TreeNode {
  name: string;
  path: string;
  group: string;
  role?: Role;
  /** Only a sampled function has one. */
  module?: string;
  depth: number;
  parent: number | null;
  count: number;
  /** These three are nanoseconds, or numbers of page faults. */
  total: number;
  self: number;
  weight: number;
}

export interface Tree {
  /** Depth first, the heaviest child first. */
  nodes: TreeNode[];
  weight: number;
  hidden_branches: number;
  source: "zones" | "samples" | "page_faults";
  /** How many frames an average or a maximum is of. */
  frames?: number;
  warnings: Warning[];
}

/** Reads an answer of `tree`, and takes the unit off its keys: `source` tells that. */
export function parseTree(json: string): Tree {
  const tree = JSON.parse(json);
  const unit = tree.source === "page_faults" ? "faults" : "ns";
  tree.weight = tree[`weight_${unit}`];
  for (const node of tree.nodes) {
    for (const key of ["total", "self", "weight"]) node[key] = node[`${key}_${unit}`];
  }
  return tree;
}

export interface Branch extends TreeNode {
  /** The same for the same chain of calls in any answer, so that a refresh keeps what is open. */
  key: number;
  above: Branch | null;
  children: Branch[];
  /** The weight of everything to its left in a flame graph. */
  offset: number;
}

const keys = new Map<string, number>();

function keyOf(above: Branch | null, node: TreeNode): number {
  const chain = JSON.stringify([above?.key, node.group, node.path, node.name, node.module]);
  const key = keys.get(chain) ?? keys.size;
  keys.set(chain, key);
  return key;
}

/** Links the flat list of an answer, and keeps its order. */
export function linkBranches(nodes: TreeNode[]): Branch[] {
  const branches: Branch[] = [];
  const tops: Branch[] = [];
  for (const node of nodes) {
    const above = node.parent === null ? null : (branches[node.parent] ?? null);
    const siblings = above?.children ?? tops;
    const left = siblings.at(-1);
    const offset = left ? left.offset + left.weight : (above?.offset ?? 0);
    const branch = { ...node, key: keyOf(above, node), above, children: [], offset };
    siblings.push(branch);
    branches.push(branch);
  }
  return branches;
}

/** The branches with no closed one above them. */
export function unfolded(branches: Branch[], isOpen: (branch: Branch) => boolean): Branch[] {
  let closedDepth = Number.POSITIVE_INFINITY;
  return branches.filter((branch) => {
    if (branch.depth > closedDepth) return false;
    closedDepth = isOpen(branch) ? Number.POSITIVE_INFINITY : branch.depth;
    return true;
  });
}

export interface Flame {
  branch: Branch;
  /** As shares of the graph's width. */
  left: number;
  width: number;
}

/** The boxes of a flame graph that `focus` and its callers fill, or else the whole tree. */
export function flames(branches: Branch[], whole: number, focus: Branch | undefined): Flame[] {
  const from = focus?.offset ?? 0;
  const span = focus?.weight ?? whole;
  return branches.flatMap((branch) => {
    const left = Math.max(0, (branch.offset - from) / span);
    const right = Math.min(1, (branch.offset + branch.weight - from) / span);
    return right > left ? [{ branch, left, width: right - left }] : [];
  });
}
