import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test, zone } from "./fixtures";
import { button, openPanel, rows } from "./panels";
import {
  breakdown,
  checkout,
  enter,
  OUTLIER,
  otlp,
  type Span,
  shop,
  showSection,
  tableRows,
  traceIdOf,
  transactions,
} from "./spans";
import { buildProgram, serveLive } from "./tickline";
import { header, urlPart } from "./timeline";

test("a file of spans opens on its groups, and a cause of variability filters them", async ({
  page,
  openJson,
}) => {
  await openJson(otlp(shop()));
  const groups = tableRows(page, "Groups");
  await expect(groups.first().getByRole("cell")).toContainText(["checkout", "101", "1", "38.0 ms"]);
  await expect(groups.last()).toContainText("search");
  await expect(breakdown(page)).toContainText([/app/, /network 8\.00.ms/, /server/, /query 16\.4/]);
  await expect(tableRows(page, "Steps on the path").first()).toContainText("db.query");
  await expect(page.getByRole("table", { name: "Steps on the path" })).not.toContainText("audit");
  await expect(tableRows(page, "Parts that vary").first()).toContainText("db.query");
  await expect(transactions(page)).toContainText("request.id (like an id)");

  await tableRows(page, "Factors").filter({ hasText: "cache=miss" }).click();
  await expect(groups.getByRole("cell")).toContainText(["checkout", "25", "0"]);
  await enter(page, "Filter by attribute", "release=4.2");
  await expect(groups.getByRole("cell")).toContainText(["checkout", "12", "0", "98.0 ms"]);

  await page.reload();
  await expect(groups.getByRole("cell")).toContainText(["checkout", "12"]);
  await page.goBack();
  await expect(groups.getByRole("cell")).toContainText(["checkout", "25"]);
  await enter(page, "Filter by attribute", "cache=warm");
  await button(transactions(page), "Clear the filters").click();
  await expect(groups).toHaveCount(2);

  await enter(page, "Filter by attribute", "bytes>many");
  await expect(page.getByRole("alert")).toContainText("many");
  await button(transactions(page), "Remove bytes>many").click();
  await groups.last().press("Enter");
  await expect(breakdown(page)).toHaveText([/app 5\.00.ms 100\.0%/]);
});

test("paths, shapes, outliers and the chart each lead to a transaction", async ({
  page,
  openJson,
}) => {
  await openJson(otlp(shop()));
  const delay = page.getByTestId("delay");
  const plot = page.locator(".over-time .u-over");
  await plot.hover();
  const { width = 0 } = (await plot.boundingBox()) ?? {};
  await plot.click({ position: { x: (width * (OUTLIER + 0.7)) / 100, y: 20 } });
  await expect(delay).toHaveText("230 ms");
  await page.keyboard.press("Escape");

  await showSection(page, "Outliers");
  await expect(tableRows(page, "Outliers")).toHaveText([/230.ms.*200.ms.*db\.query/]);
  await tableRows(page, "Outliers").click();
  await expect(page.getByRole("tree")).toBeFocused();
  await expect(transactions(page)).toContainText(traceIdOf(OUTLIER));
  await page.goBack();
  await expect(tableRows(page, "Outliers")).toBeFocused();

  await showSection(page, "Paths");
  const paths = page.getByRole("list", { name: "critical paths" }).getByRole("listitem");
  await expect(paths).toHaveText([/^75\.0%/, /^25\.0%.*db\.query/]);
  await button(paths.last(), "Example").click();
  await expect(delay).toHaveText("98.0 ms");
  await page.goBack();

  await showSection(page, "Shapes");
  const shapes = page.getByRole("list", { name: "shapes" }).getByRole("listitem");
  await expect(shapes.last()).toContainText("+ db.query");
  await button(shapes.last(), "Only these").click();
  await expect(transactions(page)).toContainText("the mean of 25 transactions");
  await button(transactions(page), "Remove One shape").click();

  await button(transactions(page), "1 failed").click();
  await tableRows(page, "Transactions").filter({ hasText: "failed" }).click();
  await expect(page.getByRole("note")).toContainText("It failed.");
});

test("two values of an attribute are compared, and so are two captures", async ({
  page,
  openJson,
}) => {
  await openJson(otlp(shop()));
  await showSection(page, "Compare");
  await page.getByLabel("Compare by").selectOption({ label: "release" });
  const differences = tableRows(page, "Differences");
  await expect(differences).toHaveText([/^slower.*30\.0.ms → 38\.0.ms\+27%/]);
  const parts = tableRows(page, "Parts that changed");
  await expect(parts.first()).toHaveText(/^draw.*\+8\.00.ms$/);
  await page.getByLabel("After").selectOption({ label: "Another value…" });
  await enter(page, "After, typed", "5.0");
  await expect(differences).toHaveText([/^gone/]);

  const run = (queryMs: number) => otlp(Array.from({ length: 60 }, () => checkout({ queryMs })));
  await openJson(run(10), run(50));
  await showSection(page, "Compare");
  await expect(differences).toHaveText([/^faster.*80\.0.ms → 40\.0.ms−50%/]);
  await expect(parts.first()).toHaveText(/^db\.query.*−40\.0.ms$/);
  await page.keyboard.press("t");
  await expect(rows(await openPanel(page, "Diff"))).toHaveText([/^fastercheckouttransaction/]);
});

test("the files of a client and a server are joined, and one alone says what it lacks", async ({
  page,
  openJson,
}) => {
  const { resourceSpans: all } = otlp([checkout({ queryMs: 60 }), checkout({})]);
  const fileOf = (service: string) => ({
    resourceSpans: all.filter((spans) => JSON.stringify(spans).includes(`"${service}"`)),
  });
  await openJson(fileOf("app"));
  await expect(breakdown(page)).toHaveText([/^app/, /^network 50\.0/]);
  await page.locator(".caveats summary").click();
  await expect(page.locator(".caveats li").filter({ hasText: "unserved_requests" })).toHaveText(
    /^2Transactions wait/,
  );

  await openJson(fileOf("app"), undefined, [fileOf("api")]);
  await expect(page.getByRole("heading", { level: 1 })).toContainText("and 1 more");
  await expect(breakdown(page)).toHaveText([/^app/, /^network 8\.00/, /^server/, /^query 30\.0/]);
  await expect(page.locator(".caveats")).toHaveCount(0);
});

test("names and attributes stay text, and a narrow window does not overflow", async ({
  page,
  openJson,
}) => {
  const name = `<img src=x onerror=alert(1)>\u202e & "${"long ".repeat(300)}`;
  const key = "<b>k=!</b>";
  const root = (value: string, endMs: number): Span => ({
    ...{ name, service: "</script>", at: [0, endMs], attributes: { [key]: value } },
    children: [{ name: "__proto__", at: [1, 2] }],
  });
  await page.setViewportSize({ width: 420, height: 760 });
  await openJson(otlp([root("a&b=#c", 10), root("a&b=#c", 10), root("<i>", 20)]));
  const overflowing = () =>
    page
      .locator(".app-toolbar, .panel-tools, .card, .clusters, .transaction")
      .evaluateAll((all) =>
        all.filter((part) => part.scrollWidth > innerWidth).map((part) => part.className),
      );
  for (const title of ["Paths", "Shapes", "List", "Compare", "Overview", "Attributes"]) {
    await showSection(page, title);
    await expect(transactions(page).locator("[aria-busy=true]")).toHaveCount(0);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await expect(transactions(page).locator("img, script")).toHaveCount(0);
    expect(await overflowing()).toEqual([]);
  }
  await page.getByRole("button", { name: "a&b=#c ×2" }).click();
  await expect(transactions(page)).toContainText("2 transactions in 1 group");
  await page.reload();
  await expect(transactions(page)).toContainText("2 transactions in 1 group");

  await enter(page, "Trace id", traceIdOf(2));
  await expect(page.getByRole("treeitem")).toContainText(["<img src=x", "__proto__"]);
  await expect(page.getByRole("region", { name: "Attributes" })).toContainText(`${key}<i>`);
  expect(await overflowing()).toEqual([]);
});

test("thousands of devices take one line of the timeline", async ({ page, openJson }) => {
  const device = (i: number): Span => ({ name: "tap", at: [0, 900], instance: `device ${i}` });
  await openJson(otlp([...Array(3000).keys()].map(device).concat(checkout({}))));
  await button(page.getByRole("navigation"), "Timeline").click();
  await expect(header(page, "api")).toBeVisible();
  await header(page, "3,001").getByRole("button", { expanded: false }).click();
  await expect(header(page, "steps").first()).toBeVisible();
  await page.goBack();
  await expect(tableRows(page, "Groups").first()).toContainText("3,000");
});

test("a capture without transactions has no such page", async ({ page, openTrace }) => {
  const server = await openTrace([zone("work", 0, 10)]);
  await expect(page.getByTestId("timeline")).toBeVisible();
  await expect(page.getByRole("navigation")).toHaveCount(0);
  await page.goto(`${server.url}#panel=transactions`);
  await expect(transactions(page)).toContainText("The capture has no transactions");
});

test("the page follows a recording", async ({ page }) => {
  const folder = await mkdtemp(join(tmpdir(), "tickline-e2e-"));
  const program = await buildProgram(folder, "transactions.c");
  const server = await serveLive(join(folder, "live.tickline"), program, "long");
  try {
    await page.goto(server.url);
    await button(page.getByRole("navigation"), "Transactions").click();
    const count = tableRows(page, "Groups").first().getByRole("cell").nth(1);
    const counted = async () => Number((await count.innerText()).replaceAll(",", ""));
    const first = await counted();
    await expect.poll(counted).toBeGreaterThan(first);
    await showSection(page, "Paths");
    await button(transactions(page), "Example").first().click();
    await expect(page.getByRole("treeitem").first()).toContainText("save");
    expect(urlPart(page, "transactions.trace")).toHaveLength(32);
  } finally {
    await page.goto("about:blank");
    await server.stop();
    await rm(folder, { recursive: true });
  }
});
