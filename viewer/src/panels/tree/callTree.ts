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
  total_ns: number;
  self_ns: number;
  weight_ns: number;
}

export interface Tree {
  /** Depth first, the heaviest child first. */
  nodes: TreeNode[];
  weight_ns: number;
  hidden_branches: number;
  source: "zones" | "samples" | "page_faults";
  /** How many frames an average or a maximum is of. */
  frames?: number;
  warnings: Warning[];
}

export interface Branch extends TreeNode {
  /** The same for the same chain of calls in any answer, so that a refresh keeps what is open. */
  key: number;
  above: Branch | null;
  children: Branch[];
  /** The weight of everything to its left in a flame graph. */
  offsetNs: number;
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
    const offsetNs = left ? left.offsetNs + left.weight_ns : (above?.offsetNs ?? 0);
    const branch = { ...node, key: keyOf(above, node), above, children: [], offsetNs };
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
export function flames(branches: Branch[], wholeNs: number, focus: Branch | undefined): Flame[] {
  const fromNs = focus?.offsetNs ?? 0;
  const spanNs = focus?.weight_ns ?? wholeNs;
  return branches.flatMap((branch) => {
    const left = Math.max(0, (branch.offsetNs - fromNs) / spanNs);
    const right = Math.min(1, (branch.offsetNs + branch.weight_ns - fromNs) / spanNs);
    return right > left ? [{ branch, left, width: right - left }] : [];
  });
}
