import { expect, test } from "./fixtures";
import { button, fact, openPanel, rows, search, zoneNames } from "./panels";
import { serveLiveGame, tickline } from "./tickline";

test("finds the sound that was loaded late, and goes to it", async ({ page, game }) => {
  await page.goto(`${game.url}#from=0&to=1000`);
  const found = await search(page, "overtime*wav");
  const hit = rows(found).filter({ hasText: "label" }).first();
  await expect(hit.locator("mark")).toHaveText(["overtime", "wav"]);

  const { hits } = JSON.parse(await tickline("search", game.file, "overtime*wav", "--json"));
  const load = hits.find((each: { kind: string }) => each.kind === "label");
  await hit.click();
  await expect(page).toHaveURL(new RegExp(`item=${load.lane}_${load.row}_${load.time_ns}`));
  const view = new URLSearchParams(new URL(page.url()).hash.slice(1));
  expect(Number(view.get("from"))).toBeLessThanOrEqual(load.time_ns);
  expect(Number(view.get("to"))).toBeGreaterThanOrEqual(load.time_ns + load.duration_ns);

  const details = await openPanel(page, "Details");
  await expect(details.getByRole("heading", { level: 2 })).toContainText(load.text);
  await expect(fact(details, "Thread")).toHaveText("main");
  await expect(fact(details, "Source")).toHaveText(/assets\.cpp:\d+$/);
  await expect(page).toHaveURL(/panel=details/);
  await page.reload();
  await expect(details.getByRole("heading", { level: 2 })).toContainText(load.text);
});

test("every grouping gives the rows of the command", async ({ page, game }) => {
  await page.goto(game.url);
  const panel = await openPanel(page, "Statistics");
  for (const by of ["Label", "Site", "Path", "Thread", "Name"]) {
    const json = await tickline("stats", game.file, "--by", by.toLowerCase(), "--json");
    const zones: { name: string; path: string; label?: string }[] = JSON.parse(json).zones;
    await button(panel.getByRole("group", { name: "Group by" }), by).click();
    if (by === "Path") await expect(rows(panel)).toContainText(zones.map((row) => row.path));
    else await expect(zoneNames(panel)).toHaveText(zones.map((row) => row.label || row.name));
  }
});

test("every example query gives rows", async ({ page, game }) => {
  await page.goto(game.url);
  const panel = await openPanel(page, "SQL");
  const examples = await panel.locator("option:enabled").allTextContents();
  expect(examples).not.toEqual([]);
  for (const label of examples) {
    const answered = page.waitForResponse("**/api/v1/sql?*");
    await panel.getByRole("combobox").selectOption({ label });
    expect((await answered).status(), label).toBe(200);
    await expect(rows(panel), label).not.toHaveCount(0);
  }
});

test("statistics grow while the game is recorded", async ({ page }, testInfo) => {
  const server = await serveLiveGame(testInfo.outputPath("live.tickline"));
  try {
    await page.goto(server.url);
    const panel = await openPanel(page, "Statistics");
    await panel.getByRole("searchbox").fill("solve");
    await expect(zoneNames(panel)).toHaveText(["solve"]);
    const count = rows(panel).getByRole("cell").nth(1);
    await expect(count).not.toHaveText(await count.innerText());
  } finally {
    await server.stop();
  }
});
