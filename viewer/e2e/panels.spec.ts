import { expect, test, threadName, zone } from "./fixtures";
import { button, detailsOf, fact, openPanel, rows, search, zoneNames } from "./panels";

function message(name: string, ts: number, more = {}) {
  return { ph: "i", pid: 1, tid: 1, name, ts, ...more };
}

const TRACE = [
  threadName(1, "main"),
  threadName(2, "loader"),
  zone("frame", 0, 1000),
  zone("physics", 0, 700),
  zone("solve", 100, 400, { cat: "sim" }),
  zone("render", 700, 200),
  zone("solve", 750, 50, { cat: "sim" }),
  zone("level change", 2000, 500),
  zone("solve", 2100, 100, { cat: "sim", args: { bodies: 1234, method: { kind: "jacobi" } } }),
  zone("decode", 0, 250, { tid: 2 }),
  message("round started", 10),
  message("texture is missing", 2200, { args: { file: "wall.png" } }),
  { ph: "b", pid: 1, tid: 1, cat: "net", id: 1, name: "download", ts: 100, args: { bytes: 77 } },
  { ph: "e", pid: 1, tid: 1, cat: "net", id: 1, name: "download", ts: 1600 },
];

test("statistics sort, filter, group and keep to a thread", async ({ page, openTrace }) => {
  await openTrace(TRACE);
  const panel = await openPanel(page, "Statistics");
  const names = zoneNames(panel);
  await expect(names).toHaveText(["frame", "physics", "solve", "level change", "decode", "render"]);
  await expect(rows(panel).nth(2).getByRole("cell")).toContainText(["3", "550 µs", "31.4%"]);

  await button(panel, "Self").click();
  await expect(names).toHaveText(["solve", "level change", "physics", "decode", "render", "frame"]);
  await panel.getByRole("searchbox").fill("DE");
  await expect(names).toHaveText(["decode", "render"]);
  await button(panel, "Thread").click();
  await expect(rows(panel)).toContainText(["loader", "main"]);
  await panel.getByRole("combobox", { name: "Thread" }).selectOption({ label: "main" });
  await expect(names).toHaveText(["render"]);
  await panel.getByRole("searchbox").fill("decode");
  await expect(panel).toContainText("No zone matches");
  await button(panel, "Look everywhere").click();
  await expect(names).toHaveText(["decode"]);
});

test("a maximum leads to the zone that set it", async ({ page, openTrace }) => {
  await openTrace([zone("step", 0, 20), zone("step", 100, 1234.567), zone("step", 2000, 1234.5)]);
  await rows(await openPanel(page, "Statistics"))
    .getByRole("button")
    .last()
    .click();
  await expect(rows(page.getByRole("tabpanel", { name: "Search" }))).toHaveText([/0\.000 100 000/]);
});

test("the call tree folds, inverts, and shows callers and callees", async ({ page, openTrace }) => {
  await openTrace(TRACE);
  const panel = await openPanel(page, "Call tree");
  const names = zoneNames(panel);
  await button(panel, "Collapse all").click();
  await expect(names).toHaveText(["frame", "level change", "decode"]);
  await names.first().click();
  await expect(names).toHaveText(["frame", "physics", "render", "level change", "decode"]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowRight");
  await expect(names.nth(2)).toHaveText("solve");

  await button(panel, "Bottom-up").click();
  await expect(names.first()).toHaveText("solve");
  await button(panel, "Expand all").click();
  await rows(panel).first().hover();
  await button(rows(panel).first(), "Callers").click();
  await expect(names).toHaveText(["solve", "physics", "frame", "level change", "render", "frame"]);
  await rows(panel).nth(1).hover();
  await button(rows(panel).nth(1), "Callees").click();
  await expect(names).toHaveText(["physics", "solve"]);
});

test("the flame graph is to scale, and zooms", async ({ page, openTrace }) => {
  await openTrace(TRACE);
  const panel = await openPanel(page, "Flame graph");
  const widthOf = async (name: string) => (await button(panel, name).boundingBox())?.width ?? 0;
  expect((await widthOf("physics")) / (await widthOf("frame"))).toBeCloseTo(0.7);
  await button(panel, "physics").hover();
  await expect(panel).toContainText("self 300 µs, 1 call");

  await button(panel, "physics").click();
  await expect(button(panel, "render")).toBeHidden();
  expect((await widthOf("solve")) / (await widthOf("frame"))).toBeCloseTo(4 / 7);
  await panel.getByRole("button", { name: "Zoom out" }).click();
  await expect(button(panel, "render")).toBeVisible();
});

test("details tell of a zone, a span and a message", async ({ page, openTrace }) => {
  await openTrace(TRACE);
  await expect(await openPanel(page, "Details")).toContainText("Nothing is selected");

  const panel = await detailsOf(page, "jacobi");
  await expect(panel.getByRole("heading", { level: 2 })).toHaveText("solve");
  await expect(fact(panel, "Duration")).toHaveText("100 µs");
  await expect(fact(panel, "Category")).toHaveText("sim");
  await expect(fact(panel, "bodies")).toHaveText("1234");
  await expect(panel.getByRole("figure")).toContainText("3 zones");
  await expect(panel.locator(".histogram-bar")).toHaveCount(3);
  await expect(panel.locator(".histogram-mark")).toHaveText("100 µs");

  await detailsOf(page, "download");
  await expect(fact(panel, "Duration")).toHaveText("1.50 ms");
  await expect(fact(panel, "bytes")).toHaveText("77");

  await rows(await openPanel(page, "Messages"))
    .last()
    .click();
  await openPanel(page, "Details");
  await expect(fact(panel, "Text")).toHaveText("texture is missing");
  await expect(fact(panel, "file")).toHaveText("wall.png");
});

test("the panels follow the selected range", async ({ page, openTrace }) => {
  await openTrace(TRACE);
  await button(await detailsOf(page, "level change"), "Select its range").click();
  await expect(zoneNames(await openPanel(page, "Statistics"))).toHaveText([
    "level change",
    "solve",
  ]);
  await expect(zoneNames(await openPanel(page, "Call tree"))).toHaveText(["level change", "solve"]);
  await expect(rows(await openPanel(page, "Messages"))).toHaveText([/texture is missing/]);
  const sql = await openPanel(page, "SQL");
  await sql.getByRole("combobox").selectOption({ label: "Longest zones" });
  await expect(rows(sql)).toHaveText([/level change/, /solve/]);

  const found = await search(page, "solve");
  await expect(rows(found)).toHaveCount(1);
  await page.getByRole("button", { name: "Clear the range" }).click();
  await expect(rows(found)).toHaveCount(3);
});

test("Enter walks through the matches, and wraps around", async ({ page, openTrace }) => {
  await openTrace(TRACE);
  await expect(rows(await openPanel(page, "Statistics"))).not.toHaveCount(0);
  await page.keyboard.press("/");
  await expect(page.getByRole("searchbox", { name: "Search the capture" })).toBeFocused();
  await page.keyboard.type("solve");
  const current = page.locator("tr[aria-current=true]");
  for (const [key, duration] of [
    ["Enter", "400 µs"],
    ["Enter", "50.0 µs"],
    ["Shift+Enter", "400 µs"],
    ["Shift+Enter", "100 µs"],
  ]) {
    await page.keyboard.press(key);
    await expect(current).toContainText(duration);
  }
  await expect(await search(page, "no such text")).toContainText("No matches");
});

test("SQL answers, jumps to a zone, and gives the cause of an error", async ({
  page,
  openTrace,
}) => {
  await openTrace(TRACE);
  const panel = await openPanel(page, "SQL");
  const run = async (query: string) => {
    await panel.getByRole("textbox").fill(query);
    await panel.getByRole("textbox").press("Control+Enter");
  };
  await run("SELECT nonsense FROM zones");
  await expect(panel.getByRole("alert")).toContainText("no such column: nonsense");
  await run("SELECT name FROM zones WHERE depth > 9");
  await expect(panel).toContainText("No rows");
  await run("SELECT name, start_ns, duration_ns, track_id, depth FROM zones WHERE name = 'render'");
  await expect(rows(panel).getByRole("cell")).toContainText(["render", "700000", "200000"]);
  await rows(panel).click();
  await expect(fact(await openPanel(page, "Details"), "Duration")).toHaveText("200 µs");
});

test("a list that is cut says so, and gives more", async ({ page, openTrace }) => {
  const indices = [...Array(250).keys()];
  await openTrace(indices.flatMap((i) => [zone(`job ${i}`, 10 * i, 5), message("tick", 10 * i)]));
  for (const open of [
    () => openPanel(page, "Statistics"),
    () => openPanel(page, "Call tree"),
    () => openPanel(page, "Messages"),
    () => search(page, "job"),
  ]) {
    const panel = await open();
    await expect(panel).toContainText("The first 200 of 250");
    await button(panel, "Show more").click();
    await expect(rows(panel)).toHaveCount(250);
    await expect(panel).not.toContainText("The first");
  }
});

test("warnings are counted on their tab, and under the answers", async ({ page, openTrace }) => {
  await openTrace(TRACE);
  await expect(page.getByRole("tab")).toHaveText([
    "Details",
    "Why",
    "Statistics",
    "Call tree",
    "Flame graph",
    "Loops",
    "Messages",
    "Search",
    "SQL",
  ]);

  await openTrace([zone("done", 0, 10), { ph: "B", pid: 1, tid: 1, name: "stuck", ts: 5 }]);
  await expect(page.getByRole("tab", { name: "Warnings" })).toHaveText(/Warnings\s*1/);
  await (await openPanel(page, "Statistics")).locator(".panel-caveats").click();
  await expect(page.getByRole("tabpanel").getByRole("listitem")).toHaveText([/unfinished_zones/]);
  await expect(fact(await detailsOf(page, "stuck"), "Duration")).toContainText("at least");
});

test("markup in a capture stays text", async ({ page, openTrace }) => {
  const markup = `<img src=x onerror="document.title='ran'"></td><script>1</script>&amp;`;
  await openTrace([
    threadName(1, markup),
    threadName(2, "other"),
    zone(markup, 0, 100, { cat: markup, args: { [markup]: markup } }),
    zone("plain", 0, 10, { tid: 2 }),
    message(markup, 50),
  ]);
  const sql = await openPanel(page, "SQL");
  await sql.getByRole("combobox").selectOption({ label: "Longest zones" });
  for (const open of [
    ...["SQL", "Statistics", "Call tree", "Flame graph", "Messages"].map(
      (title) => () => openPanel(page, title),
    ),
    () => search(page, "<img*&amp;"),
    () => detailsOf(page, "onerror"),
  ]) {
    await expect((await open()).locator(".panel-answer")).toContainText(markup);
    await expect(page.locator("img[src=x], .panels script")).toHaveCount(0);
  }
  await expect(page).not.toHaveTitle("ran");
});

test("a panel shows that it waits, and recovers from a failure", async ({ page, openTrace }) => {
  await openTrace(TRACE);
  const request = new Promise<() => Promise<void>>((held) => {
    void page.route("**/api/v1/tree?*", (route) => held(() => route.abort()), { times: 1 });
  });
  const panel = await openPanel(page, "Call tree");
  await expect(panel).toContainText("Loading");
  await (await request)();
  await expect(panel.getByRole("alert")).toContainText("The server does not answer");
  await button(panel, "Try again").click();
  await expect(zoneNames(panel).first()).toHaveText("frame");
});
