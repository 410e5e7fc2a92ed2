import { writeFile } from "node:fs/promises";
import { expect, type TraceEvent, test, threadName, zone } from "./fixtures";
import { button, openPanel, zoneNames } from "./panels";
import { serve, tickline } from "./tickline";
import { header, hover, pixelAt, shownLength, spot, urlPart } from "./timeline";

test("a capture that is written anew replaces the old one", async ({ page }, testInfo) => {
  const [trace, file] = ["trace.json", "capture.tickline"].map((name) => testInfo.outputPath(name));
  const write = async (traceEvents: TraceEvent[]) => {
    await writeFile(trace, JSON.stringify({ traceEvents }));
    await tickline("import", trace, "-o", file, "--force");
  };
  await write([threadName(1, "old thread"), zone("old", 0, 1000)]);
  const server = await serve(file);
  try {
    await page.goto(`${server.url}#range=0_500`);
    await hover(page, "old thread", 0, 0.5, "old");
    await write([threadName(1, "new thread"), zone("new", 0, 3000)]);
    await expect(header(page, "new thread")).toBeVisible();
    await hover(page, "new thread", 0, 0.9, "new");
    await expect(shownLength(page)).toHaveText("3.00 ms");
    await expect(zoneNames(page.getByRole("tabpanel"))).toHaveText(["new"]);
    expect(urlPart(page, "range")).toBeNull();
  } finally {
    await server.stop();
  }
});

test("one Try again brings everything back, and until then nothing is made up", async ({
  page,
  openTrace,
}) => {
  await openTrace([
    threadName(1, "main"),
    zone("run", 0, 1e6),
    zone("first", 500_000, 20),
    zone("second", 500_200, 10),
  ]);
  await hover(page, "main", 1, 0.5, "first");
  // An error, unlike silence, is not tried again unasked.
  await page.route(/api\/v1\/(timeline|tree)/, (route) =>
    route.fulfill({ status: 503, json: { error: "too many queries" } }),
  );
  await page.evaluate(() => {
    location.hash = "from=500000000&to=500210000";
  });
  const banner = page.locator(".app-failure");
  await expect(banner).toContainText("too many queries");
  const darkness = async (share: number) => {
    const pixel = await pixelAt(page, await spot(page, "main", 1, share));
    return pixel.split(",").reduce((sum, channel) => sum + 255 - Number(channel), 0);
  };
  await expect.poll(async () => (await darkness(0.085)) > 3 * (await darkness(0.55))).toBe(true);

  const panel = await openPanel(page, "Call tree");
  await expect(panel.getByRole("alert")).toBeVisible();
  await page.unrouteAll();
  await button(panel, "Try again").click();
  await expect(banner).toBeHidden();
  await hover(page, "main", 1, 0.98, "second");
  await expect(zoneNames(panel).first()).toHaveText("run");
});

test("a server that comes back is found again", async ({ page, openTrace }) => {
  await openTrace([threadName(1, "main"), zone("run", 0, 1000)]);
  await hover(page, "main", 0, 0.5, "run");
  await page.route("**/api/v1/**", (route) => route.abort());
  const panel = await openPanel(page, "Call tree");
  await expect(page.locator(".app-failure")).toContainText("does not answer");
  await expect(panel.getByRole("alert")).toBeVisible();
  await page.unrouteAll();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(zoneNames(panel)).toHaveText(["run"]);
});
