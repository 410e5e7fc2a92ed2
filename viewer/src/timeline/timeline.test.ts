import { describe, expect, test } from "vitest";
import type { Lane, LaneKind, Process } from "../api/layout";
import { lengthOf } from "../state/span";
import { type Arrangement, arrange, buildBranches } from "./bands";
import { windowFor } from "./LaneCache";
import { ticksFor } from "./ticks";

describe("the ruler", () => {
  const labels = (fromNs: number, toNs: number, cyclesPerNs = 0) =>
    ticksFor({ fromNs, toNs }, 400, cyclesPerNs).map(({ label }) => label.replace(/\s/g, " "));

  test("counts hours as a clock does, and nothing before the start", () => {
    expect(labels(-100e9, 5500e9)).toEqual(["0 s", "30:00", "1:00:00", "1:30:00"]);
  });

  test("gives as many decimals as its step needs", () => {
    expect(labels(1e9, 1.05e9)).toEqual(["1.00 s", "1.02 s", "1.04 s"]);
  });

  test("counts from its first tick when zoomed far in", () => {
    expect(labels(3600e9 + 1, 3600e9 + 31)).toEqual(["1:00:00.000 000 010", "+10 ns", "+20 ns"]);
  });

  test("has round numbers of cycles", () => {
    expect(ticksFor({ fromNs: 1, toNs: 101 }, 400, 2.5).map((t) => t.timeNs)).toEqual([40, 80]);
    expect(labels(1, 101, 2.5)[0]).toBe("100 cyc");
  });
});

test("a request covers the view with a margin, within the server's limits", () => {
  for (const widthPx of [300, 2000, 7680]) {
    for (let lengthNs = 10; lengthNs < 1e14; lengthNs *= 1.7) {
      const view = { fromNs: 123.4, toNs: 123.4 + lengthNs };
      const window = windowFor(view, widthPx);
      expect(window.fromNs).toBeLessThan(view.fromNs - 0.4 * lengthNs);
      expect(window.toNs).toBeGreaterThan(view.toNs + 0.4 * lengthNs);
      expect(Number.isInteger(window.fromNs) && Number.isInteger(window.toNs)).toBe(true);
      expect(lengthOf(window) / window.bucketNs).toBeLessThanOrEqual(8192);
    }
  }
});

describe("lanes", () => {
  const lane = (id: string, kind: LaneKind, name: string, path = "", rows = 1): Lane => {
    return { id, kind, name, path, rows, process_id: 0, track_id: null };
  };
  const branches = buildBranches({
    duration_ns: 1,
    complete: true,
    counter_hz: 0,
    warnings: [],
    processes: [{ id: 0, pid: 5, name: "game" }],
    lanes: [
      lane("z0", "zones", "main", "", 4),
      lane("z1", "zones", "worker"),
      lane("p0", "plot", "entities", "world/ai"),
      lane("m0", "messages", "", "world/ai"),
    ],
  });
  const bands = (choices: Partial<Arrangement>) =>
    arrange(branches, { filter: "", pinned: [], collapsed: [], ...choices });
  const outline = (choices: Partial<Arrangement>) =>
    bands(choices).map(({ depth, branch }) => "-".repeat(depth) + branch.title);

  test("nest under their process and path, and a path shows its messages", () => {
    expect(outline({})).toEqual(["game", "-main", "-worker", "-world", "--ai", "---entities"]);
    expect(bands({})[4].branch.lane?.id).toBe("m0");
  });

  test("are filtered by their own names and those above them", () => {
    expect(outline({ filter: "WORLD ent" })).toEqual(["game", "-world", "--ai", "---entities"]);
    expect(outline({ filter: "nothing" })).toEqual([]);
  });

  test("come first when pinned, whatever the filter", () => {
    expect(outline({ pinned: ["z1", "gone"], filter: "main" })).toEqual([
      "worker",
      "game",
      "-main",
    ]);
  });

  test("of a thread stay together, even if it has no zones", () => {
    const ofThread = (id: string, kind: LaneKind) => ({
      ...lane(id, kind, "io", "", 3),
      track_id: 4,
    });
    const lanes = [ofThread("t4", "states"), ofThread("l4", "locks"), ofThread("k4", "samples")];
    const tree = buildBranches({
      duration_ns: 1,
      complete: true,
      counter_hz: 0,
      warnings: [],
      processes: [],
      lanes,
    });
    const [, thread, locks] = arrange(tree, { filter: "io", pinned: [], collapsed: [] });
    expect(thread.branch.strips?.map(({ id }) => id)).toEqual(["t4", "k4"]);
    expect([thread.branch.title, locks.branch.id, locks.rows]).toEqual(["io", "l4", 1]);
  });

  test("hide the goroutines of a function that has many, until opened or filtered", () => {
    const goroutine = (id: number, name: string): Lane => ({
      ...lane(`t${id}`, "states", `G${id} ${name}`, `Goroutines/${name}`, 3),
      track_id: id,
      track_kind: "goroutine",
    });
    const many = Array.from({ length: 20 }, (_, i) => goroutine(100 + i, "serve"));
    const tree = buildBranches({
      duration_ns: 1,
      complete: true,
      counter_hz: 0,
      warnings: [],
      processes: [],
      lanes: [goroutine(1, "main"), ...many],
    });
    const titles = (filter: string, collapsed: string[]) =>
      arrange(tree, { filter, pinned: [], collapsed }).map(({ branch }) => branch.title);
    expect(titles("", [])).toEqual(["Process", "Goroutines", "main", "G1 main", "serve"]);
    expect(titles("", ["g0/Goroutines/serve"])).toHaveLength(25);
    expect(titles("G107", []).slice(2)).toEqual(["serve", "G107 serve"]);
  });

  const outlineOf = (lanes: Lane[], processes: Process[], choices: Partial<Arrangement> = {}) => {
    const layout = { duration_ns: 1, complete: true, counter_hz: 0, warnings: [] };
    const tree = buildBranches({ ...layout, processes, lanes });
    return arrange(tree, { filter: "", pinned: [], collapsed: [], ...choices }).map(
      ({ depth, branch, rows }) => `${"-".repeat(depth)}${branch.title}|${branch.note}|${rows}`,
    );
  };
  const steps = (id: number, more: Partial<Lane>): Lane => ({
    ...lane(`s${id}`, "spans", "pool", "", 2),
    track_kind: "steps",
    ...more,
  });

  test("of steps follow their thread or fiber, and start collapsed if very deep", () => {
    const lanes = [
      lane("z0", "zones", "main"),
      { ...lane("z1", "zones", "loader"), track_kind: "fiber" },
      steps(2, { parent_track_id: 0 }),
      steps(3, { parent_track_id: 1 }),
      steps(4, { parent_track_id: 9, name: "pool (steps)", rows: 300 }),
    ];
    expect(outlineOf(lanes, [])).toEqual([
      "Process||1",
      "-main||1",
      "--steps||2",
      "-Fibers|1|1",
      "--loader||1",
      "---steps||2",
      "-pool|steps|1",
    ]);
  });

  test("of very many like processes take one line, and are found by pid", () => {
    const processes = Array.from({ length: 1001 }, (_, id) => ({
      id,
      pid: 70_000 + id,
      name: id < 1000 ? "app" : "server",
    }));
    const lanes = processes.map(({ id }) => steps(id, { process_id: id }));
    expect(outlineOf(lanes, processes)).toEqual([
      "app|1,000|1",
      "server|pid 71000|1",
      "-pool|steps|2",
    ]);
    expect(outlineOf(lanes, processes, { collapsed: ["all/app"] })).toHaveLength(2003);
    expect(outlineOf(lanes, processes, { filter: "70321" })).toEqual([
      "app|1,000|1",
      "-app|pid 70321|1",
      "--pool|steps|2",
    ]);
  });

  test("collapse to one row, and a group to its title", () => {
    expect(bands({ collapsed: ["z0"] })[1].rows).toBe(1);
    expect(outline({ collapsed: ["g0/world"] })).toEqual(["game", "-main", "-worker", "-world"]);
  });
});
