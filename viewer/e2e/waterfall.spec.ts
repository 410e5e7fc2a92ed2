import { expect, test } from "./fixtures";
import { button, fact, openPanel } from "./panels";
import {
  breakdown,
  checkout,
  chosenStep,
  enter,
  OUTLIER,
  otlp,
  type Span,
  shop,
  showSection,
  stepRow,
  tableRows,
  traceIdOf,
  transactions,
} from "./spans";
import { details, header, urlPart } from "./timeline";

test("a waterfall marks the critical path to scale, and tells why", async ({ page, openJson }) => {
  await openJson(otlp(shop()));
  await enter(page, "Trace id", "f00d");
  await expect(page.getByRole("alert")).toContainText("f00d");
  await enter(page, "Trace id", `00-${traceIdOf(OUTLIER)}-00f067aa0ba902b7-01`);
  await expect(breakdown(page)).toHaveText([
    /app 10\.0/,
    /network 8\.00/,
    /server 12\.0/,
    /query 200/,
  ]);
  await expect(transactions(page)).toContainText("not split into uplink and downlink");
  await expect(stepRow(page, "audit").locator(".path-piece")).toHaveCount(0);
  await expect(stepRow(page, "POST").locator(".path-piece[title=network]")).toHaveCount(2);

  await button(page.getByRole("group", { name: "Fit" }), "Delay").click();
  const query = stepRow(page, "db.query");
  const widthOf = async (part: string) => (await query.locator(part).boundingBox())?.width ?? 0;
  const share = async () => (await widthOf(".path-piece")) / (await widthOf(".waterfall-track"));
  await expect.poll(share).toBeCloseTo(200 / 230, 2);

  const cause = page.getByRole("list", { name: "Causes" }).getByRole("button").first();
  await expect(cause).toContainText(/\+200.ms.*db\.query/);
  await cause.click();
  await expect(chosenStep(page)).toContainText("db.query");
  await expect(fact(transactions(page), "On the path")).toHaveText("200 ms query");

  await button(transactions(page), "Critical path").click();
  await expect(stepRow(page, "audit")).toHaveCount(0);
  await stepRow(page, "cache.get").click();
  await button(transactions(page), "miss").click();
  await expect(transactions(page)).toContainText("25 transactions in 1 group");
});

test("the keys walk and fold a waterfall of thousands of steps", async ({ page, openJson }) => {
  const item = (i: number): Span => ({
    ...{ name: `item ${i}`, at: [i, i + 0.9] },
    children: [{ name: `read ${i}`, at: [i + 0.1, i + 0.5] }],
  });
  await openJson(
    otlp([{ name: "batch", at: [0, 3000], children: [...Array(3000).keys()].map(item) }]),
  );
  await enter(page, "Trace id", traceIdOf(0));
  await expect(transactions(page)).toContainText("6,001 steps");
  await expect(page.getByRole("tree")).toBeFocused();
  const press = async (key: string, name: string) => {
    await page.keyboard.press(key);
    await expect(chosenStep(page)).toContainText(name);
    await expect(chosenStep(page)).toBeInViewport({ ratio: 0.9 });
  };
  await press("End", "read 2999");
  expect(await page.getByRole("tree").locator("*").count()).toBeLessThan(4000);
  await press("ArrowLeft", "item 2999");
  await press("ArrowLeft", "item 2999");
  await expect(stepRow(page, "read 2999")).toHaveCount(0);
  await press("ArrowUp", "read 2998");

  const stepId = await fact(transactions(page), "Step id").innerText();
  await expect.poll(() => urlPart(page, "waterfall.step")).toBe(stepId);
  await page.reload();
  await expect(chosenStep(page)).toContainText("read 2998");
  await press("f", "read 2998");
  const bar = await chosenStep(page).locator(".path-piece").boundingBox();
  expect(bar?.width).toBeGreaterThan(400);
  await press("Home", "batch");
});

test("what a trace lacks is said", async ({ page, openJson }) => {
  const unanswered: Span = {
    ...{ name: "ping", at: [0, 20] },
    children: [
      { name: "GET", kind: "client", at: [1, 9] },
      { name: "lost", at: [10, 19], isLost: true, children: [{ name: "orphan", at: [11, 18] }] },
    ],
  };
  await openJson(otlp([unanswered, checkout({})]));
  await enter(page, "Trace id", traceIdOf(0));
  await expect(page.getByRole("note")).toContainText("No server is seen to answer");
  await expect(stepRow(page, "GET").locator("[data-unexplained=true]")).toBeVisible();
  await expect(transactions(page)).toContainText("orphan");
});

test("a recorded step leads to its span and its zones, and back", async ({ page, editor }) => {
  await page.goto(editor.url);
  const laneFilter = page.getByLabel("Filter lanes");
  await laneFilter.fill("fibers");
  await expect(header(page, "speller")).toBeVisible();
  await laneFilter.fill("async");
  await expect(header(page, "async")).toBeVisible();
  await laneFilter.clear();
  await laneFilter.blur();
  await page.keyboard.press("t");
  await expect(page.locator(".outcome-counts > *")).toHaveText([
    "6 completed",
    "1 failed",
    "1 abandoned",
    "1 without an update",
  ]);
  await showSection(page, "List");
  await tableRows(page, "Transactions").filter({ hasText: "no update" }).click();
  await expect(page.getByRole("note")).toContainText("never updated the screen");
  await page.goBack();
  await tableRows(page, "Transactions").filter({ hasText: "abandoned" }).click();
  await expect(page.getByRole("note")).toHaveText("It was abandoned: “the window was closed”.");
  await page.getByRole("treeitem").last().click();
  await expect(page.getByRole("region", { name: "Attributes" })).toContainText("window was closed");
  await page.goBack();

  await button(transactions(page), "Newest").click();
  await expect(tableRows(page, "Transactions").first()).toContainText("no update");
  await tableRows(page, "Transactions").filter({ hasText: "completed" }).first().click();
  await expect(breakdown(page)).toContainText(["app", "queue", "disk"]);
  await stepRow(page, "flush").click();
  await expect(fact(transactions(page), "Thread")).toHaveText("writer");
  await page.getByRole("button", { name: "sync pages" }).click();
  await expect(page.getByRole("tabpanel", { name: "Waterfall" })).toBeVisible();
  const selectedLane = () => header(page, (urlPart(page, "item") ?? "").split("_")[0]);
  await expect(selectedLane()).toContainText("writer");
  await expect(selectedLane()).toBeInViewport();
  await expect((await openPanel(page, "Details")).getByRole("heading").first()).toHaveText(
    "sync pages",
  );

  await openPanel(page, "Waterfall");
  await stepRow(page, "flush").click();
  await expect.poll(() => urlPart(page, "item")).toMatch(/^s/);
  await openPanel(page, "Details");
  await expect(details(page).getByRole("heading").first()).toHaveText("flush");
  await button(details(page), "Its transaction").click();
  await expect(chosenStep(page)).toContainText("flush");
  await expect(page.getByRole("treeitem").first()).toContainText("save");
});
