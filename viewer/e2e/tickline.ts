import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

function ticklinePath(): string {
  const path = process.env.TICKLINE_BIN;
  if (!path) throw new Error("Set TICKLINE_BIN to the tickline command that is to be tested.");
  return resolve(path);
}

export function gamePath(): string {
  return join(dirname(ticklinePath()), "game");
}

/** Builds a C file of this folder against the runtime that was built with the command. */
export async function buildProgram(folder: string, file = "program.c"): Promise<string> {
  const [source, include] = [file, "../../include"].map((path) =>
    fileURLToPath(new URL(path, import.meta.url)),
  );
  const runtime = join(dirname(ticklinePath()), "../src/runtime/libtickline.a");
  const program = join(folder, "program");
  const options = ["-g", "-pthread", "-I", include, "-o", program];
  await promisify(execFile)(process.env.CC ?? "cc", [...options, source, runtime]);
  return program;
}

/** Runs a command to its end, and gives its stdout. */
export async function tickline(...args: string[]): Promise<string> {
  return (await promisify(execFile)(ticklinePath(), args)).stdout;
}

export interface Server {
  url: string;
  stop(): Promise<void>;
}

/** Starts a command that serves the viewer on a free port of loopback, and waits for its URL. */
async function startServer(command: string, rest: string[]): Promise<Server> {
  const assets = process.env.TICKLINE_ASSETS;
  const options = ["--port", "0", "--no-open", ...(assets ? ["--assets", resolve(assets)] : [])];
  const child = spawn(ticklinePath(), [command, ...options, ...rest], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  const closed = once(child, "close");
  const url = await new Promise<string>((found, fail) => {
    let output = "";
    const read = (chunk: Buffer) => {
      output += chunk;
      const match = /(http:\S+)\n/.exec(output);
      if (match) found(match[1]);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    closed.then(() => fail(new Error(`tickline ${command} ended without a URL: ${output}`)), fail);
  });
  return {
    url,
    async stop() {
      child.kill();
      await closed;
    },
  };
}

export function serve(files: string | string[], ...options: string[]): Promise<Server> {
  return startServer("view", [...options, files].flat());
}

/** Records a command into `file` until it is stopped, and serves that as it grows. */
export function serveLive(file: string, ...command: string[]): Promise<Server> {
  return startServer("record", ["--view", "-o", file, "--", ...command]);
}

export function serveLiveGame(file: string): Promise<Server> {
  return serveLive(file, gamePath(), "--frames", "20000");
}
