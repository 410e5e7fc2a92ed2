import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

function ticklinePath(): string {
  const path = process.env.TICKLINE_BIN;
  if (!path) throw new Error("Set TICKLINE_BIN to the tickline command that is to be tested.");
  return resolve(path);
}

export function gamePath(): string {
  return join(dirname(ticklinePath()), "game");
}

/** Runs a command to its end, and gives its stdout. */
export async function tickline(...args: string[]): Promise<string> {
  return (await promisify(execFile)(ticklinePath(), args)).stdout;
}

export interface Server {
  url: string;
  stop(): Promise<void>;
}

/** Starts `tickline view` on a free port of loopback. */
export async function serve(file: string): Promise<Server> {
  const assets = process.env.TICKLINE_ASSETS;
  const args = ["view", file, "--port", "0", "--no-open"];
  if (assets) args.push("--assets", resolve(assets));
  const child = spawn(ticklinePath(), args, { stdio: ["ignore", "pipe", "pipe"] });
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  const closed = once(child, "close");
  const firstLine = once(createInterface(child.stdout), "line");
  const url = await Promise.race([firstLine.then(([line]) => String(line)), closed.then(() => "")]);
  if (!url) throw new Error(`tickline view ended without a URL: ${stderr}`);
  return {
    url,
    async stop() {
      child.kill();
      await closed;
    },
  };
}
