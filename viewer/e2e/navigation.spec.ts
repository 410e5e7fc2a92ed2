import { expect, test, threadName, zone } from "./fixtures";
import { button, fact, openPanel, rows, search, zoneNames } from "./panels";
import { details, header, hover, pixelAt, shownLength, spot, urlPart } from "./timeline";

const WHITE = "255,255,255,255";
const TRACE = [
  threadName(1, "main"),
  threadName(2, "loader"),
  zone("frame", 0, 1000),
  zone("solve", 100, 300),
  zone("decode", 200, 250, { tid: 2 }),
  { ph: "i", pid: 1, tid: 1, name: "round started", ts: 500 },
];

test("a flow keeps clear of names, and can be followed both ways", async ({ page, openTrace }) => {
  const flow = { pid: 1, tid: 1, cat: "job", name: "post", id: 1 };
  await openTrace([
    threadName(1, "main"),
    zone("send", 0, 100),
    zone("receive", 900, 100),
    { ...flow, ph: "s", ts: 50 },
    { ...flow, ph: "f", bp: "e", ts: 950 },
  ]);
  const { x, y } = await spot(page, "main", 0, 0.45);
  const column = (offsets: number[]) =>
    Promise.all(offsets.map((by) => pixelAt(page, { x, y: y + by })));
  const sender = await hover(page, "main", 0, 0.05, "send");
  await expect.poll(() => column([9, 10])).not.toEqual([WHITE, WHITE]);
  expect(await column([-1, 0, 1, 2, 3])).toEqual(Array(5).fill(WHITE));

  await page.mouse.click(sender.x, sender.y);
  const outgoing = details(page).getByRole("region", { name: "Outgoing flows" });
  await expect(outgoing).toContainText("main, 900 µs later");
  await button(outgoing, "receive").click();
  await expect(details(page).getByRole("heading", { level: 2 })).toHaveText("receive");
  await button(details(page).getByRole("region", { name: "Incoming flows" }), "send").click();
  await expect(details(page).getByRole("heading", { level: 2 })).toHaveText("send");
});

test("Enter steps from the view through all matches", async ({ page, openTrace }) => {
  const server = await openTrace(
    Array.from({ length: 600 }, (_, i) => zone(`job ${i}`, 10 * i, 5)),
  );
  await page.goto(`${server.url}#from=4495000&to=4700000`);
  const panel = await search(page, "job");
  const step = async (key: string, name: string, status: string) => {
    await page.keyboard.press(key);
    await expect(panel.getByRole("status")).toHaveText(status);
    await expect(panel.locator("tr[aria-current=true]")).toContainText(name);
  };
  await step("Enter", "job 450", "Match 451 of 600");
  await step("Shift+Enter", "job 449", "Match 450 of 600");
  await page.goto(`${server.url}#from=0&to=100000&panel=search&search=job`);
  await panel.getByRole("searchbox").first().focus();
  await step("Enter", "job 0", "Match 1 of 600");
  await step("Shift+Enter", "job 599", "Match 600 of 600; wrapped around");
  await rows(panel).last().click();
  await panel.getByRole("searchbox").first().focus();
  await step("Enter", "job 0", "Match 1 of 600; wrapped around");
});

test("a match in a hidden lane is brought into sight", async ({ page, openTrace }) => {
  const server = await openTrace(TRACE);
  for (const hiding of ["filter=loader", "collapse=g0", "collapse=z0&collapse=g0&filter=x"]) {
    for (const [pattern, lane] of [
      ["solve", "main"],
      ["round", "Messages"],
    ]) {
      await page.goto(`${server.url}#${hiding}`);
      await expect(header(page, lane)).toHaveCount(0);
      await search(page, pattern);
      await page.keyboard.press("Enter");
      await expect(header(page, lane)).toBeVisible();
      await expect.poll(() => urlPart(page, "filter")).toBeNull();
      await expect(header(page, lane).getByRole("button", { expanded: false })).toHaveCount(0);
    }
  }
});

test("a range within a zone says that it leaves the zone out", async ({ page, openTrace }) => {
  const server = await openTrace(TRACE);
  await page.goto(`${server.url}#range=600000_700000`);
  for (const title of ["Flame graph", "Call tree", "Statistics"]) {
    const note = (await openPanel(page, title)).getByRole("note");
    await expect(note).toContainText("frame began before the range");
  }
  const panel = page.getByRole("tabpanel");
  await button(panel, "Extend the range").click();
  await expect(zoneNames(panel)).toHaveText(["frame", "solve", "decode"]);
  await expect(panel.getByRole("note")).toHaveCount(0);
});

test("Back undoes a zoom and keeps what was set up since", async ({ page, openTrace }) => {
  await openTrace(TRACE);
  await hover(page, "main", 1, 0.25, "solve");
  await page.mouse.wheel(0, -600);
  await expect(shownLength(page)).toContainText("µs");
  await page.getByRole("button", { name: "Pin loader" }).click();
  await button(page.getByRole("tabpanel"), "Label").click();
  await page.goBack();
  await expect(shownLength(page)).toHaveText("1.00 ms");
  await expect(page.getByRole("button", { name: "Pin loader", pressed: true })).toBeVisible();
  await expect.poll(() => urlPart(page, "stats.by")).toBe("label");
});

test("a link holds the choices of the panels", async ({ page, openTrace }) => {
  await openTrace(TRACE);
  const stats = await openPanel(page, "Statistics");
  await button(stats, "Thread").click();
  await stats.getByRole("combobox").selectOption({ label: "loader" });
  await button(await search(page, "o"), "Zones").click();
  const sql = await openPanel(page, "SQL");
  const query = "SELECT 'a' AS name, 2, 1";
  await sql.getByRole("textbox").fill(query);
  await button(sql, "Run").click();
  await expect
    .poll(() => [urlPart(page, "sql.query"), urlPart(page, "sql.draft")])
    .toEqual([query, null]);

  await page.reload();
  await expect(sql.getByRole("textbox")).toHaveValue(query);
  await expect(sql.getByRole("columnheader")).toHaveText(["name", "2", "1"]);
  await expect(rows(await openPanel(page, "Statistics"))).toHaveText([/decode.*loader/]);
  const found = await openPanel(page, "Search");
  await expect(button(found, "Zones")).toHaveAttribute("aria-pressed", "true");
});

test("cycles apply to moments too, and a narrow window cuts no figure", async ({ page, game }) => {
  await page.setViewportSize({ width: 640, height: 800 });
  await page.goto(game.url);
  const median = await page.getByText(/^median /).boundingBox();
  const graph = await page.getByTestId("frame-bar").boundingBox();
  expect(median && graph && median.x + median.width <= graph.x).toBe(true);

  await expect(page.getByRole("tab", { name: "SQL" })).toBeInViewport({ ratio: 1 });

  const cycles = page.getByRole("button", { name: "Cycles" });
  test.skip(await cycles.isDisabled(), "This machine's clock gives no rate.");
  await cycles.click();
  await rows(await search(page, "solve"))
    .first()
    .click();
  await expect(fact(await openPanel(page, "Details"), "Start")).toHaveText(/^[\d,]+ cyc$/);
});
