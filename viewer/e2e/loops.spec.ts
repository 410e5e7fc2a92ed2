import { expect, test, threadName, zone } from "./fixtures";
import { button, openPanel, rows } from "./panels";
import { laneHasColor, shownLength, themeColor, urlPart } from "./timeline";

test("a loop's glitches and violations lead to the timeline", async ({ page, loops }) => {
  await page.goto(loops.url);
  const panel = await openPanel(page, "Loops");
  await expect(panel.getByRole("status")).toContainText("Period 4.00 ms · on audio · 998 cycles");
  await expect(panel.getByRole("row", { name: "Load" })).toContainText(/25\.\d%.*175\.0%/);
  await expect(panel.getByRole("figure", { name: "Load" })).toBeVisible();

  await button(panel, "2 underruns").click();
  await expect(rows(panel)).toHaveText([/ran long10.0 ms7.00 ms/, /called late12.0 ms1.00 ms/]);
  await rows(panel).last().click();
  await expect(shownLength(page)).toHaveText("48.0 ms");
  await expect.poll(() => urlPart(page, "loops.at")).toMatch(/_12000000_\d+_700$/);
  await page.reload();
  await expect(rows(panel).last()).toHaveAttribute("aria-current", "true");
  await expect(panel.getByRole("heading", { level: 2 })).toContainText("called late");

  await button(panel, "Violations").click();
  await rows(panel)
    .filter({ hasText: /allocationvoices14.00 KiB/ })
    .click();
  await expect.poll(() => Number(urlPart(page, "from"))).toBeLessThan(1e9);

  await panel.getByLabel("Loop", { exact: true }).selectOption({ index: 1 });
  await expect(panel.getByRole("status")).toContainText("48 cycles");
  await button(panel, "Glitches").click();
  await expect(panel).toContainText("No underruns or overruns");
  await button(panel, "Timing").click();
  await expect(panel.getByRole("figure")).toHaveCount(1);
});

test("a loop's histograms take other bins, and show its wake-ups", async ({ page, loops }) => {
  await page.goto(`${loops.url}#panel=loops&loops.show=histograms&loops.loop=99&loops.work=bad`);
  const panel = page.getByRole("tabpanel", { name: "Loops" });
  const work = panel.getByRole("figure", { name: "Cycle time" });
  await expect(work).toContainText("1,0.25,20,2,{8|996,20|2}");
  await expect(panel.getByRole("figure", { name: "Latency" })).toContainText("1,2,10,10,{5|1}");
  await work.getByRole("textbox").fill("2, 8, 0");
  await page.keyboard.press("Enter");
  await work.getByRole("listitem", { name: "9 to 11 ms: 1" }).hover();
  await expect(work).toContainText("9 to 11 ms: 1 cycle");

  await button(panel, "Wake-ups").click();
  await expect(rows(panel)).toHaveText([/10.0 ms/, /12.0 ms/]);
  const heatmap = panel.getByRole("figure", { name: "Time between wake-ups" });
  await heatmap.locator("[data-tone=error]").first().click();
  await expect(heatmap).toContainText("1 interval of 10.0 ms to 10.1 ms");
  await expect(rows(panel).first()).toHaveAttribute("aria-current", "true");
  await expect(shownLength(page)).toHaveText("40.0 ms");
});

test("any zone of a trace serves as a loop", async ({ page, openTrace }) => {
  const name = "<b>callback</b>";
  const callback = (index: number) => {
    const ts = 500 * index + (index > 400 ? 1000 : 0);
    return [zone(name, ts, index === 400 ? 1100 : 100), zone("mix", ts, index === 400 ? 1050 : 50)];
  };
  const server = await openTrace([
    threadName(1, "audio"),
    zone("draw", 0, 10, { tid: 2 }),
    ...[...Array(800).keys()].flatMap(callback),
  ]);
  const panel = await openPanel(page, "Loops");
  await expect(panel).toContainText("The capture has no periodic loops");
  await panel.getByLabel("Loop", { exact: true }).selectOption({ label: name });
  await expect(panel.getByRole("status")).toContainText("Period 500 µs");

  // The underrun is in the middle of the range, and so of the chart.
  await panel.locator(".u-over").first().click();
  await expect(rows(panel)).toHaveText([/ran long1.50 ms1.10 ms/]);
  await expect(panel.getByRole("list", { name: "Causes" })).toContainText(/\+1.00 ms.*mix/);
  const red = await themeColor(page, "--error");
  await expect.poll(() => laneHasColor(page, "audio", 0.5, red)).toBe(true);

  await panel.getByLabel("Thread").selectOption({ label: "audio" });
  await expect(panel.locator("[aria-busy=true]")).toHaveCount(0);
  await expect(panel.getByRole("heading", { level: 2 })).toContainText("ran long");

  await panel.getByLabel("Period").fill("1.2ms");
  await page.keyboard.press("Enter");
  await expect(panel).toContainText("earlier rows left out");

  await page.goto("about:blank");
  await page.goto(`${server.url}#panel=loops&loops.loop=zone:gone`);
  await expect(panel.getByRole("alert")).toContainText("no zone is named 'gone'");
});
