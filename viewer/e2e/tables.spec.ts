import { writeFile } from "node:fs/promises";
import { expect, test, zone } from "./fixtures";
import { button, openPanel, rows, zoneNames } from "./panels";
import { serve, serveLiveGame, tickline } from "./tickline";

test("the live table is per frame, flat or as a tree, for a group", async ({ page, program }) => {
  await page.goto(program.url);
  const panel = await openPanel(page, "Live table");
  const zones = panel.getByRole("table", { name: "Zones" });
  const counter = rows(panel.getByRole("table", { name: "Counters" })).getByRole("cell");
  await expect(panel.getByRole("status")).toContainText("30 frames (0 to 29)");
  await expect(rows(zones).filter({ hasText: "burn" }).getByRole("cell").nth(1)).toHaveText(
    "0.0333",
  );
  await expect(counter).toHaveText(["voices", "0.233", "0", "7"]);
  await expect(panel.getByRole("switch")).toHaveCount(0);

  await button(panel, "Tree").click();
  await expect(rows(zones).filter({ hasText: "burn" }).locator(".name-cell")).toHaveCSS(
    "padding-left",
    "14px",
  );
  await button(panel, "Audio").click();
  await expect(zones).toHaveCount(0);
  await expect(counter.first()).toHaveText("voices");
});

test("a switch turns a group on in the running game", async ({ page }, testInfo) => {
  const file = testInfo.outputPath("live.tickline");
  const server = await serveLiveGame(file);
  const isOn = async () => {
    const { groups } = JSON.parse(await tickline("groups", file, "--json"));
    return groups.find(({ name }: { name: string }) => name === "Bodies").is_enabled;
  };
  try {
    await page.goto(server.url);
    const panel = await openPanel(page, "Live table");
    await button(panel, "Bodies").click();
    await expect(panel).toContainText("Nothing in these frames");
    const toggle = panel.getByRole("switch", { name: "Record Bodies" });
    await toggle.click();
    await expect(zoneNames(panel)).not.toHaveCount(0);
    expect(await isOn()).toBe(true);
    await toggle.click();
    await expect.poll(isOn).toBe(false);
    await expect(toggle).not.toBeChecked();
  } finally {
    await server.stop();
  }
});

test("the call tree gives the total, the average frame or the maximum", async ({
  page,
  program,
}) => {
  await page.goto(program.url);
  const panel = await openPanel(page, "Call tree");
  await button(panel, "Expand all").click();
  const count = (name: string) => rows(panel).filter({ hasText: name }).getByRole("cell").nth(3);
  for (const [choice, updates, burns] of [
    ["Average frame", "1", "0.0333"],
    ["Frame maximum", "1", "1"],
    ["Total", "30", "1"],
  ]) {
    await button(panel, choice).click();
    await expect(count("update")).toHaveText(updates);
    await expect(count("burn")).toHaveText(burns);
  }
});

test("with a baseline, the diff lists what changed", async ({ page }, testInfo) => {
  const write = async (name: string, solveUs: number, extra: string) => {
    const step = (i: number) => [
      zone("solve", 1000 * i, solveUs),
      zone("draw", 1000 * i + 500, 50),
    ];
    const traceEvents = [...[...Array(200).keys()].flatMap(step), zone(extra, 700, 10)];
    await writeFile(testInfo.outputPath(name), JSON.stringify({ traceEvents }));
    return testInfo.outputPath(name);
  };
  const baseline = await write("before.json", 100, "old step");
  const server = await serve(await write("after.json", 200, "fresh step"), "--baseline", baseline);
  try {
    await page.goto(server.url);
    const panel = await openPanel(page, "Diff");
    await expect(rows(panel).first()).toContainText(
      /slower.*solve.*\+20\.0 ms.*100 µs → 200 µs\+100%/,
    );
    await expect(rows(panel).filter({ hasText: "fresh step" })).toContainText("new");
    await expect(rows(panel).filter({ hasText: "old step" })).toContainText("gone");
    await expect(panel.getByRole("status")).toHaveText("3 changes from before.json");
    await expect(rows(panel)).toHaveCount(3);
    await button(panel, "Everything").click();
    await expect(zoneNames(panel).last()).toHaveText("draw");
  } finally {
    await server.stop();
  }
});
