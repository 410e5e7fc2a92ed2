import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures";
import { button, detailsOf, fact, openPanel, rows, zoneNames } from "./panels";
import { goTo, laneId } from "./recording";
import { details, header, hover, laneHasColor, spot } from "./timeline";

const NO_KERNEL_EVENTS = "This machine does not allow perf_event_open.";

/** Points at a thread's first or second strip, in the middle of the view. */
async function pointAtStrip(page: Page, thread: string, strip: number) {
  const { x } = await spot(page, thread, 0, 0.5);
  const box = await header(page, thread).boundingBox();
  await page.mouse.move(x, (box?.y ?? 0) + 5 + 7 * strip);
}

test.use({ viewport: { width: 1400, height: 1100 } });

test("a wait names its holder, and leads to the hold", async ({ page, program }) => {
  await goTo(page, program, "zones WHERE name = 'compress'");
  const locks = (await laneId(program, "locks", "main")) ?? "";
  const { x, y } = await hover(page, locks, 0, 0.9, "Waits for world");
  await expect(page.getByRole("tooltip")).toContainText("saver, in compress");
  await page.mouse.click(x, y);
  await expect(fact(details(page), "In").first()).toHaveText("update");
  await button(details(page), "saver").click();
  await expect(details(page).getByRole("heading", { level: 2 })).toHaveText("Holds world");
  await page.reload();
  await expect(fact(details(page), "Thread")).toHaveText("saver");

  const panel = await openPanel(page, "Locks");
  await expect(rows(panel).getByRole("cell")).toContainText(["world", "2", "50.0%"]);
  await button(panel, "Who made whom wait").click();
  await expect(rows(panel).getByRole("cell")).toContainText(["world", "main", "saver", "1"]);
  await button(panel, "Longest waits").click();
  await rows(panel).click();
  await openPanel(page, "Details");
  await expect(details(page).getByRole("heading", { level: 2 })).toHaveText("Waits for world");
});

test("a thread's states show above its zones, and in their panel", async ({ page, program }) => {
  test.skip(!(await laneId(program, "states", "main")), NO_KERNEL_EVENTS);
  await goTo(page, program, "zones WHERE name = 'compress'");
  await pointAtStrip(page, "main", 0);
  await expect(page.getByRole("tooltip")).toContainText(/Sleeping.*Left core\d+/);
  await page.mouse.down();
  await page.mouse.up();
  await expect(details(page).getByRole("heading", { level: 2 })).toHaveText("Sleeping");
  await expect(fact(await detailsOf(page, "compress"), "State")).toContainText("sleeping");
  const threads = rows(await openPanel(page, "Threads"));
  await expect(threads.filter({ hasText: "saver" }).locator("[title^=sleeping]")).toBeVisible();
});

test("samples show on the timeline, in the tree and in the flame graph", async ({
  page,
  program,
}) => {
  test.skip(!(await laneId(program, "samples", "main")), NO_KERNEL_EVENTS);
  await page.goto(`${program.url}#panel=tree`);
  const tree = page.getByRole("tabpanel");
  await button(tree, "Samples").click();
  await button(tree, "Bottom-up").click();
  await expect(zoneNames(tree).first()).toContainText("burn_cpu");
  await expect(button(await openPanel(page, "Flame graph"), "burn_cpu").first()).toBeVisible();

  await goTo(
    page,
    program,
    "(SELECT time_ns - 1000 AS start_ns, 2000 AS duration_ns FROM stack_samples WHERE cpu_ns > 0 AND function = 'burn_cpu')",
  );
  await pointAtStrip(page, "main", 1);
  await expect(page.getByRole("tooltip")).toContainText("burn_cpu");
  await page.mouse.down();
  await page.mouse.up();
  const stack = details(page).getByRole("region", { name: "Call stack" });
  await expect(stack.getByRole("listitem").first()).toContainText(/burn_cpu.*program\.c:\d+/);
});

test("idle zones, pauses, GPU work, sublabels and stacks are told apart", async ({
  page,
  program,
}) => {
  await goTo(page, program, "zones WHERE name = 'rest'");
  await hover(page, "main", 2, 0.5, "rest");
  await expect(page.getByRole("tooltip")).toContainText("Idle");
  await goTo(page, program, "zones WHERE name = 'collect'");
  await hover(page, "main", 2, 0.5, "collect");
  await expect(page.getByRole("tooltip")).toContainText("Pause");
  await expect.poll(() => laneHasColor(page, "main", 0.5, "242,163,158,255")).toBe(true);

  await goTo(page, program, "zones WHERE name = 'shadows'");
  await hover(page, "GPU", 0, 0.5, "shadows");
  const panel = await detailsOf(page, "3 logs");
  await expect(fact(panel, "Notes")).toHaveText("3 logs");
  const stack = panel.getByRole("region", { name: "Call stack" });
  await expect(stack.getByRole("listitem").first()).toContainText("do_one_of_each");
  await expect(panel.getByRole("region", { name: "Attributes" })).toHaveCount(0);
});

test("a counter lies under its group and holds for one frame", async ({ page, program }) => {
  for (const [frame, value] of [
    [20, "7"],
    [25, "0"],
  ] as const) {
    await goTo(page, program, `frames WHERE frame_index = ${frame}`, "&filter=audio");
    await expect(page.locator(".lane-title")).toHaveText(["program", "Audio", "voices"]);
    await hover(page, "voices", 0, 0.5, "voices");
    await expect(page.getByRole("tooltip").locator("dd").first()).toHaveText(value);
  }
  await page.getByLabel("Filter lanes").fill("position");
  await hover(page, "position", 0, 0.5, "position");
  await expect(page.getByRole("tooltip")).toContainText("01:02:03.250");
});

test("the memory panel tells what is live", async ({ page, program }) => {
  await page.goto(program.url);
  const panel = await openPanel(page, "Memory");
  const cells = (name: string) => rows(panel.getByRole("table", { name })).getByRole("cell");
  await expect(cells("Pools")).toHaveText(["meshes", "4.00 KiB", "4.00 KiB", "1", "0"]);
  await expect(cells("Live blocks")).toHaveText(["teapot", /program\.c:\d+/, "1", "4.00 KiB"]);
});
