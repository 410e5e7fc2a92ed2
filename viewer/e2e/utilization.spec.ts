import type { Locator, Page } from "@playwright/test";
import { expect, test, threadName, zone } from "./fixtures";
import { button, detailsOf, fact, openPanel, rows } from "./panels";
import { laneHasColor, shownLength, themeColor, urlPart } from "./timeline";

/** One thread for five seconds, which collects in the second and the fourth. */
const SQUARE_WAVE = [
  threadName(1, "main"),
  zone("run", 0, 5e6),
  zone("<b>gc</b>", 1e6, 1e6),
  zone("<b>gc</b>", 3e6, 1e6),
];

async function countCollections(page: Page): Promise<Locator> {
  await button(await detailsOf(page, "gc"), "Count as pause").click();
  return page.getByRole("tabpanel", { name: "Utilization" });
}

function curveIn(panel: Locator): Locator {
  return panel.getByRole("figure", { name: "Utilization by window size" });
}

async function typeSize(panel: Locator, size: string): Promise<void> {
  await panel.getByRole("textbox", { name: "Window" }).fill(size);
  await panel.page().keyboard.press("Enter");
}

test("a click on the curve chooses a size, whose worst windows lead to the timeline", async ({
  page,
  openTrace,
}) => {
  await openTrace(SQUARE_WAVE);
  const panel = await countCollections(page);
  await expect(panel.getByRole("note")).toContainText("60.0% of 1 processor over 5.00 s");
  await expect(rows(panel)).not.toHaveCount(0);

  const plot = curveIn(panel).locator(".u-over");
  const { width = 0 } = (await plot.boundingBox()) ?? {};
  await plot.click({ position: { x: (width * Math.log(3)) / Math.log(5), y: 20 } });
  await expect(curveIn(panel)).toContainText(/(2\.9|3\.0)\d s.*Minimum33\.\d%/);
  await expect(rows(panel)).toHaveText([/33\.\d%/]);

  await typeSize(panel, "1s");
  await expect(fact(panel, "p95")).toHaveText("5.0%");
  await expect(fact(panel, "Median")).toHaveText("50.0%");
  await expect(rows(panel).nth(1)).toHaveText(/^3\.000.000.000 s0\.0%100\.0%$/);
  await rows(panel).nth(1).click();
  await expect(shownLength(page)).toHaveText("2.00 s");
  await expect.poll(() => urlPart(page, "mmu.at")).toBe("3000000000");
  expect(urlPart(page, "from")).toBe("2500000000");

  await page.reload();
  await expect(rows(panel).nth(1)).toHaveAttribute("aria-current", "true");
  const red = await themeColor(page, "--error");
  await expect.poll(() => laneHasColor(page, "main", 0.3, red)).toBe(true);
  expect(await laneHasColor(page, "main", 0.1, red)).toBe(false);

  await button(panel, "<b>gc</b>").click();
  await expect(panel).toContainText("The capture has no pauses");
});

test("a rough curve with its band stands in until the exact one comes", async ({
  page,
  openTrace,
}) => {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route(
    (url) => url.pathname.endsWith("/mmu") && !url.searchParams.has("rough"),
    async (route) => {
      await released;
      await route.continue();
    },
  );
  const rare = Array.from({ length: 40 }, (_, index) => zone("gc", 120_000 * index, 1500));
  await openTrace([zone("run", 0, 5e6), ...rare]);
  const panel = await countCollections(page);
  const shadedPixels = () =>
    curveIn(panel)
      .locator("canvas")
      .evaluate((canvas: HTMLCanvasElement) => {
        const { width, height } = canvas;
        const bytes = canvas.getContext("2d")?.getImageData(0, 0, width, height).data ?? [];
        return [...bytes].filter((byte, index) => index % 4 === 3 && byte === 0x30).length;
      });
  await expect(panel.getByRole("note")).toContainText("rough curve");
  await expect.poll(shadedPixels).toBeGreaterThan(500);
  release();
  await expect(panel.getByRole("note")).toContainText("click to choose a size");
  await expect.poll(shadedPixels).toBeLessThan(200);
  await expect(rows(panel)).not.toHaveCount(0);
});

test("each source of a recording can be left out, and each option has its help", async ({
  page,
  program,
}) => {
  await page.goto(program.url);
  const panel = await openPanel(page, "Utilization");
  await typeSize(panel, "1us");
  await expect(fact(panel, "Min")).toHaveText("0.0%");
  await expect(panel.getByRole("columnheader", { name: "Stops" })).toBeVisible();

  const helps = { Stops: "TL_PAUSE", Sweep: "None here", Bounded: "never falls" };
  for (const [title, help] of Object.entries({ ...helps, "Per processor": "worst single one" })) {
    await button(panel, title).hover();
    await expect(panel.getByRole("note")).toContainText(help);
  }
  await button(panel, "Bounded").click();
  await button(panel, "Percentiles").click();
  await expect(curveIn(panel)).toContainText("Bounded");
  await expect(curveIn(panel)).not.toContainText("p95");

  await button(panel, "Stops").click();
  await expect(fact(panel, "Min")).toHaveText("100.0%");
  await expect.poll(() => urlPart(page, "mmu.include")).toBe("background,assist");
  await button(panel, "Background").click();
  await button(panel, "Assists").click();
  await expect(panel).toContainText("Choose at least one source");
  await button(panel, "Stops").click();
  await expect(fact(panel, "Min")).toHaveText("0.0%");
});

test("a link to a zone that the capture lacks names it", async ({ page, openTrace }) => {
  const server = await openTrace(SQUARE_WAVE);
  await page.goto(`${server.url}#panel=utilization&mmu.zones=sweep&mmu.window=soon`);
  await expect(page.getByRole("tabpanel").getByRole("alert")).toContainText("sweep");
});
