/** Finds the places of a recording, whose times differ from run to run. */

import type { Page } from "@playwright/test";
import type { Layout } from "../src/api/layout";
import type { Server } from "./tickline";

export async function ask<T>(server: Server, route: string): Promise<T> {
  return (await fetch(new URL(`api/v1/${route}`, server.url))).json();
}

/** Undefined if there is none, as with thread states where the kernel gives none. */
export async function laneId(server: Server, kind: string, name: string) {
  const { lanes } = await ask<Layout>(server, "layout");
  return lanes.find((lane) => lane.kind === kind && lane.name === name)?.id;
}

/** Opens the viewer so that the first row of a query's `start_ns` and `duration_ns` fills the view. */
export async function goTo(page: Page, server: Server, table: string, more = "") {
  const query = encodeURIComponent(`SELECT start_ns, duration_ns FROM ${table}`);
  const [row] = await ask<{ start_ns: number; duration_ns: number }[]>(
    server,
    `sql?query=${query}`,
  );
  await page.goto("about:blank");
  await page.goto(`${server.url}#from=${row.start_ns}&to=${row.start_ns + row.duration_ns}${more}`);
}
