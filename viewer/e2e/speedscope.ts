/** Opens a file in speedscope's own page, and reads what it made of it from its own export. */

import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";

const PAGE = new URL("../node_modules/speedscope/dist/release/index.html", import.meta.url);

interface Saved {
  shared: { frames: { name: string }[] };
  profiles: { events: { type: "O" | "C"; frame: number; at: number }[] }[];
}

export interface Call {
  name: string;
  /** In the file's unit. */
  total: number;
  self: number;
}

export async function callsInSpeedscope(page: Page, file: string): Promise<Call[]> {
  await page.goto(PAGE.href);
  const refused = page.waitForEvent("dialog", { timeout: 0 }).then((dialog) => {
    throw new Error(`speedscope refused ${file}: ${dialog.message()}`);
  });
  refused.catch(() => {}); // It also fails when the page closes.
  await page.setInputFiles("input[type=file]", file);
  const [download] = await Promise.race([
    Promise.all([page.waitForEvent("download"), page.getByText("Export").click()]),
    refused,
  ]);
  const { shared, profiles }: Saved = JSON.parse(await readFile(await download.path(), "utf8"));

  const calls: Call[] = [];
  for (const { events } of profiles) {
    const open: { start: number; inner: number }[] = [];
    for (const { type, frame, at } of events) {
      if (type === "O") {
        open.push({ start: at, inner: 0 });
        continue;
      }
      const [{ start, inner }] = open.splice(-1);
      const total = at - start;
      calls.push({ name: shared.frames[frame].name, total, self: total - inner });
      if (open.length > 0) open[open.length - 1].inner += total;
    }
  }
  return calls;
}
