import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { buildProgram, gamePath, type Server, serve, tickline } from "./tickline";

export { expect };

/** An event of a Chrome trace. Times are microseconds. */
export type TraceEvent = Record<string, unknown>;

export const GAME_FRAMES = 40;

export function zone(name: string, ts: number, dur: number, more: TraceEvent = {}): TraceEvent {
  return { ph: "X", pid: 1, tid: 1, name, ts, dur, ...more };
}

export function threadName(tid: number, name: string): TraceEvent {
  return { ph: "M", pid: 1, tid, name: "thread_name", args: { name } };
}

interface TestFixtures {
  /** Writes a Chrome trace, serves it and opens the viewer on it. */
  openTrace: (events: TraceEvent[]) => Promise<Server>;
  /** The same for any JSON file, for the one to compare it with, and for others to join with it. */
  openJson: (json: unknown, baseline?: unknown, others?: unknown[]) => Promise<Server>;
}

interface WorkerFixtures {
  /** A served recording of the example game, made once for all tests. */
  game: Server & { file: string };
  /** The same of program.c, with samples. */
  program: Server & { file: string };
  /** The same of loops.c. */
  loops: Server & { file: string };
  /** The same of transactions.c. */
  editor: Server & { file: string };
}

/** Records what `command` gives the words for, and serves that while `use` runs. */
async function withRecording(
  command: (folder: string) => Promise<string[]>,
  use: (recording: Server & { file: string }) => Promise<void>,
): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "tickline-e2e-"));
  const file = join(folder, "recording.tickline");
  await tickline("record", "--lossless", "-o", file, ...(await command(folder)));
  const server = await serve(file);
  await use({ ...server, file });
  await server.stop();
  await rm(folder, { recursive: true });
}

export const test = base.extend<TestFixtures, WorkerFixtures>({
  // Every test also holds the page to this: no uncaught error, and no request to another origin.
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    // A request may be told of after its page has been left.
    const visited = new Set<string>();
    page.on("request", (request) => {
      const { origin, protocol } = new URL(request.url());
      if (request.isNavigationRequest()) visited.add(origin);
      if (!visited.has(origin) && protocol !== "data:") faults.push(`request to ${request.url()}`);
    });
    await use(page);
    expect(faults).toEqual([]);
  },

  openTrace: ({ openJson }, use) => use((events) => openJson({ traceEvents: events })),

  openJson: async ({ page }, use) => {
    const folder = await mkdtemp(join(tmpdir(), "tickline-e2e-"));
    const servers: Server[] = [];
    const write = async (name: string, json: unknown) => {
      const file = join(folder, `${name}${servers.length}.json`);
      await writeFile(file, JSON.stringify(json));
      return file;
    };
    await use(async (json, baseline, others = []) => {
      const options = baseline ? ["--baseline", await write("baseline", baseline)] : [];
      const files = await Promise.all(
        [json, ...others].map((one, at) => write(`trace${at || ""}`, one)),
      );
      const server = await serve(files, ...options);
      servers.push(server);
      await page.goto(server.url);
      return server;
    });
    await Promise.all(servers.map((server) => server.stop()));
    await rm(folder, { recursive: true });
  },

  game: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
    ({}, use) =>
      withRecording(async () => ["--", gamePath(), "--frames", String(GAME_FRAMES)], use),
    { scope: "worker", timeout: 120_000 },
  ],

  program: [
    // biome-ignore lint/correctness/noEmptyPattern: as above
    ({}, use) =>
      withRecording(async (folder) => ["--sample", "--", await buildProgram(folder)], use),
    { scope: "worker", timeout: 120_000 },
  ],

  loops: [
    // biome-ignore lint/correctness/noEmptyPattern: as above
    ({}, use) =>
      withRecording(async (folder) => ["--", await buildProgram(folder, "loops.c")], use),
    { scope: "worker", timeout: 120_000 },
  ],

  editor: [
    // biome-ignore lint/correctness/noEmptyPattern: as above
    ({}, use) =>
      withRecording(async (folder) => ["--", await buildProgram(folder, "transactions.c")], use),
    { scope: "worker", timeout: 120_000 },
  ],
});
