import { expect, test, threadName, zone } from "./fixtures";
import { button, detailsOf, fact, openPanel, rows } from "./panels";
import { laneId } from "./recording";
import { laneHasColor, shownLength, themeColor, urlPart } from "./timeline";

test("a click on a late frame tells why, and marks the wait and the holder", async ({
  page,
  program,
}) => {
  await page.goto(program.url);
  const panel = page.getByRole("tabpanel", { name: "Why" });
  await expect(page.getByLabel("Budget")).toHaveAttribute("placeholder", "700 ms");
  await expect(panel.getByRole("figure")).toContainText("30 frames");
  await expect(fact(panel, "1% low")).toContainText("fps");
  await rows(panel).filter({ hasText: "lock 'world'" }).click();
  await expect(panel.getByRole("heading", { level: 2 })).toContainText("Frame 10 of render");
  const [fromNs, toNs] = (urlPart(page, "range") ?? "").split("_").map(Number);

  await page.goto("about:blank");
  await page.goto(`${program.url}#from=${fromNs}&to=${toNs}&panel=stats`);
  const ruler = page.getByTestId("timeline");
  await ruler.hover({ position: { x: 500, y: 38 } });
  await expect(page.getByRole("tooltip")).toContainText("Over budget");
  await ruler.click({ position: { x: 500, y: 38 } });
  const cause = panel.getByRole("list", { name: "Causes" }).getByRole("listitem").first();
  await expect(cause).toContainText(/waited for the lock 'world'.*'saver' held it/);

  const red = await themeColor(page, "--error");
  const isMarked = async (kind: string, thread: string) =>
    laneHasColor(page, (await laneId(program, kind, thread)) ?? "", 0.5, red);
  await expect.poll(() => isMarked("locks", "main")).toBe(true);
  await expect.poll(() => isMarked("zones", "saver")).toBe(true);
  expect(await isMarked("zones", "main")).toBe(false);

  await openPanel(page, "Statistics");
  await expect.poll(() => isMarked("zones", "saver")).toBe(false);
  await button(await openPanel(page, "Why"), "All hitches").click();
  await page.getByLabel("Budget").fill("600s");
  await page.keyboard.press("Enter");
  await expect(panel).toContainText("No hitches");
});

test("a slow zone's excess is divided to scale, and a cause leads to its place", async ({
  page,
  openTrace,
}) => {
  const request = (index: number) => {
    const ts = 1e6 * index;
    const [parse, query] = index === 20 ? [2100, 6500] : [100, 500];
    return [
      zone("request", ts, 1400 + parse + query, { args: { id: `number ${index}!` } }),
      zone("render", ts, 1400),
      zone("parse", ts + 1400, parse),
      zone("query", ts + 1400 + parse, query),
    ];
  };
  await openTrace([threadName(1, "main"), ...[...Array(40).keys()].flatMap(request)]);
  await expect(await openPanel(page, "Why")).toContainText("Select a zone");
  await button(await detailsOf(page, "number 20!"), "Why so long?").click();

  const panel = page.getByRole("tabpanel", { name: "Why" });
  const causes = panel.getByRole("list", { name: "Causes" }).getByRole("listitem");
  await expect(causes).toHaveText([/\+6\.00 ms.*query/, /\+2\.00 ms.*parse/]);
  const parts = await panel.locator(".excess-bar > *").all();
  const widths = await Promise.all(
    parts.map(async (part) => (await part.boundingBox())?.width ?? 0),
  );
  expect(widths.map((width) => Math.round((10 * width) / widths[0]))).toEqual([10, 30, 10]);

  await page.getByRole("button", { name: "Fit everything" }).click();
  await causes.nth(1).getByRole("button").click();
  await expect(causes.nth(1)).toHaveAttribute("aria-current", "true");
  await expect(shownLength(page)).toHaveText("8.40 ms");
  const red = await themeColor(page, "--error");
  await expect.poll(() => laneHasColor(page, "main", 0.45, red)).toBe(true);
  expect(await laneHasColor(page, "main", 0.9, red)).toBe(false);
});
