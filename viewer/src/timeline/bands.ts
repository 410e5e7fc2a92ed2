/** Arranges the lanes of a capture, top to bottom, under their processes and paths. */

import type { Lane, Layout, Process } from "../api/layout";
import { isOfGoroutine } from "../api/states";
import { formatCount } from "../format";

export const ROW_PX = 18;
/** Above the first row of a lane, and below the last. */
export const LANE_PADDING_PX = 3;
/** Of a thread's states or samples, with the space under it. */
export const STRIP_PX = 7;
const GROUP_PX = 24;
const PLOT_PX = 52;
/** A larger crowd starts collapsed: a function's goroutines, fibers, or processes of one name. */
const MAX_OPEN_CROWD = 16;
/** A busy service's steps would push the other services out of sight. */
const MAX_OPEN_STEP_ROWS = 24;

/** The first that fits a lane stands beside its name. */
const KIND_NOTES = Object.entries({
  spans: "async",
  frames: "frames",
  gpu: "GPU",
  pool: "pool",
  calls: "calls",
});

/** A process, a path or a lane. A path shows its own messages, and then goes by their lane's id. */
export interface Branch {
  id: string;
  title: string;
  note: string;
  lane?: Lane;
  /** A thread's states and samples, which lie above its zones. */
  strips?: Lane[];
  parent?: Branch;
  children: Branch[];
  startsCollapsed?: boolean;
  isProcess?: boolean;
}

/** A branch's own stripe of the timeline. */
export interface Band {
  branch: Branch;
  depth: number;
  top: number;
  height: number;
  /** How many rows of marks are shown. */
  rows: number;
  collapsible: boolean;
  collapsed: boolean;
  /** Pinned itself, or within a pinned group. */
  pinned: boolean;
}

export interface Arrangement {
  filter: string;
  pinned: readonly string[];
  /** Of a branch that starts collapsed, being listed opens it. */
  collapsed: readonly string[];
}

function laneTitle(lane: Lane): Pick<Branch, "title" | "note"> {
  if (lane.kind === "messages") return { title: "Messages", note: "" };
  if (lane.kind === "locks") return { title: "locks", note: "" };
  const kinds: (string | undefined)[] = [lane.kind, lane.track_kind, lane.plot_kind];
  const note = KIND_NOTES.find(([kind]) => kinds.includes(kind))?.[1] ?? "";
  return { title: lane.name || "(unnamed)", note: note === lane.name ? "" : note };
}

function isOfFiber(lane: Lane): boolean {
  return lane.track_kind === "fiber";
}

function pathOf(lane: Lane): string[] {
  if (isOfFiber(lane)) return ["Fibers"];
  return [lane.group ?? "", ...lane.path.split("/")].filter(Boolean);
}

/** The names that very many processes share, as an app does that runs on thousands of devices. */
function crowdedNames(processes: readonly Process[]): Set<string> {
  const counts = new Map<string, number>();
  for (const { name } of processes) counts.set(name, (counts.get(name) ?? 0) + 1);
  return new Set([...counts].flatMap(([name, count]) => (count > MAX_OPEN_CROWD ? [name] : [])));
}

function pathId(processId: number, path: string[]): string {
  return [`g${processId}`, ...path].join("/");
}

export function isStrip({ kind }: Lane): boolean {
  return kind === "states" || kind === "samples";
}

/** The id of the branch that shows a lane. */
export function branchIdOf(laneId: string): string {
  return laneId.replace(/^[tk]/, "z");
}

/** Every branch by its id, parents before their children. */
export function buildBranches(layout: Layout, omittedLane?: string): Map<string, Branch> {
  const branches = new Map<string, Branch>();
  const processes = new Map(layout.processes.map((process) => [process.id, process]));
  const ensure = (fields: Omit<Branch, "children">): Branch => {
    let branch = branches.get(fields.id);
    if (!branch) {
      branch = { ...fields, children: [] };
      branches.set(branch.id, branch);
      branch.parent?.children.push(branch);
    }
    return branch;
  };
  const messageLanes = new Map(
    layout.lanes
      .filter((lane) => lane.kind === "messages")
      .map((lane) => [pathId(lane.process_id, pathOf(lane)), lane]),
  );
  const crowded = crowdedNames(layout.processes);
  const crowds = new Set<Branch>();
  const makeProcess = (id: number): Branch => {
    const process = processes.get(id);
    const title = process?.name || "Process";
    const isCrowded = process && crowded.has(process.name);
    const parent = isCrowded ? ensure({ id: `all/${title}`, title, note: "" }) : undefined;
    if (parent) crowds.add(parent);
    const note = process?.pid ? `pid ${process.pid}` : "";
    return ensure({ id: pathId(id, []), title, note, parent, isProcess: true });
  };
  const makePath = (lane: Lane): Branch => {
    let parent = makeProcess(lane.process_id);
    const path = pathOf(lane);
    for (const [depth, title] of path.entries()) {
      const id = pathId(lane.process_id, path.slice(0, depth + 1));
      const messages = messageLanes.get(id);
      const note = messages ? "messages" : "";
      parent = ensure({ id: messages?.id ?? id, title, note, lane: messages, parent });
    }
    return parent;
  };
  // There may be 100,000 lanes, and few paths.
  const paths = new Map<string, Branch>();
  for (const lane of layout.lanes) {
    if (lane.id === omittedLane) continue;
    const key = `${lane.process_id}/${isOfFiber(lane)}/${lane.group ?? ""}/${lane.path}`;
    let parent = paths.get(key) ?? makePath(lane);
    paths.set(key, parent);
    if (isOfGoroutine(lane) || isOfFiber(lane)) crowds.add(parent);
    if (lane.track_kind === "steps") {
      const thread = branches.get(`z${lane.parent_track_id}`);
      const names =
        thread || lane.parent_track_id === null
          ? { title: "steps", note: "" }
          : { title: lane.name.replace(/ \(steps\)$/, ""), note: "steps" };
      const startsCollapsed = lane.rows > MAX_OPEN_STEP_ROWS;
      ensure({ id: lane.id, ...names, lane, parent: thread ?? parent, startsCollapsed });
      continue;
    }
    if (isStrip(lane) || lane.kind === "locks") {
      // The thread may have no zones.
      parent = ensure({ id: `z${lane.track_id}`, title: lane.name, note: "", parent });
    }
    if (isStrip(lane)) parent.strips = [...(parent.strips ?? []), lane];
    else ensure({ id: lane.id, ...laneTitle(lane), lane, parent });
  }
  for (const branch of crowds) {
    branch.note = formatCount(branch.children.length);
    branch.startsCollapsed = branch.children.length > MAX_OPEN_CROWD;
  }
  return branches;
}

/** The branch, then its parent, and so on. */
export function lineage(branch: Branch): Branch[] {
  return branch.parent ? [branch, ...lineage(branch.parent)] : [branch];
}

export function stripsPx(branch: Branch): number {
  return (branch.strips?.length ?? 0) * STRIP_PX;
}

function heightOf(branch: Branch, rows: number, collapsed: boolean): number {
  if (!branch.lane) return GROUP_PX;
  if (branch.lane.kind === "plot" && !collapsed) return PLOT_PX;
  return stripsPx(branch) + rows * ROW_PX + 2 * LANE_PADDING_PX;
}

/** Pinned branches come first, whatever the filter. */
export function arrange(branches: Map<string, Branch>, arrangement: Arrangement): Band[] {
  const words = arrangement.filter.toLowerCase().split(/\s+/).filter(Boolean);
  const pinnedIds = new Set(arrangement.pinned);
  const collapsedIds = new Set(arrangement.collapsed);
  const matches = (branch: Branch) => {
    if (words.length === 0) return true;
    const names = lineage(branch)
      .flatMap(({ title, note, isProcess }) => (isProcess ? [title, note] : title))
      .concat(branch.note)
      .map((name) => name.toLowerCase());
    return words.every((word) => names.some((name) => name.includes(word)));
  };
  const isShown = (branch: Branch, pinned: boolean): boolean => {
    if (pinnedIds.has(branch.id)) return false;
    if ((branch.lane || branch.strips) && (pinned || matches(branch))) return true;
    return branch.children.some((child) => isShown(child, pinned));
  };

  const bands: Band[] = [];
  let top = 0;
  const add = (branch: Branch, depth: number, pinned: boolean) => {
    const { lane } = branch;
    // The waits and holds of a thread lie over one another.
    const allRows = lane?.kind === "locks" ? 1 : Math.max(lane?.rows ?? 1, 1);
    const startsCollapsed = branch.startsCollapsed ?? false;
    // Else it would hide what the filter has found.
    const staysOpen = startsCollapsed && !lane && words.length > 0 && !pinned;
    const collapsible =
      !staysOpen && (branch.children.length > 0 || lane?.kind === "plot" || allRows > 1);
    const collapsed = collapsible && collapsedIds.has(branch.id) !== startsCollapsed;
    const rows = collapsed ? 1 : allRows;
    const height = heightOf(branch, rows, collapsed);
    bands.push({ branch, depth, top, height, rows, collapsible, collapsed, pinned });
    top += height;
    if (collapsed) return;
    for (const child of branch.children) if (isShown(child, pinned)) add(child, depth + 1, pinned);
  };
  for (const id of pinnedIds) {
    const branch = branches.get(id);
    if (branch) add(branch, 0, true);
  }
  for (const branch of branches.values()) {
    if (!branch.parent && isShown(branch, false)) add(branch, 0, false);
  }
  return bands;
}
