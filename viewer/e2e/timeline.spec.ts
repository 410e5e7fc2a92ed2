import { expect, GAME_FRAMES, test, threadName, zone } from "./fixtures";
import { serve, tickline } from "./tickline";
import { details, drag, header, hover, pixelAt, shownLength, spot, urlPart } from "./timeline";

const TRACE = [
  threadName(1, "main"),
  threadName(2, "loader"),
  zone("frame", 0, 1000),
  zone("physics", 0, 600),
  zone("solve", 100, 300),
  zone("render", 700, 200),
  zone("level change", 1500, 500),
  zone("decode", 200, 250, { tid: 2 }),
];

test("a zone is drawn, tells on hover and gives details on a click", async ({
  page,
  openTrace,
}) => {
  await openTrace([...TRACE, zone("frame", 1100, 300)]);
  const { x, y } = await hover(page, "main", 1, 0.25, "physics");
  await expect(page.getByRole("tooltip")).toContainText("600 µs");
  const color = async (row: number, share: number) =>
    pixelAt(page, await spot(page, "main", row, share));
  await expect.poll(() => color(0, 0.45)).not.toBe(await color(2, 0.45));
  expect(await color(0, 0.66)).toBe(await color(0, 0.45));

  await page.mouse.click(x, y);
  await expect(details(page)).toContainText("physics");
  expect(urlPart(page, "item")).toMatch(/^z\d+_1_0$/);
});

test("the wheel zooms at the mouse, and a drag pans", async ({ page, openTrace }) => {
  await openTrace(TRACE);
  const point = await hover(page, "main", 1, 0.4, "render");
  await page.mouse.wheel(0, -600);
  await expect(shownLength(page)).toHaveText("344 µs");
  await hover(page, "main", 1, 0.4, "render");
  await hover(page, "main", 1, 0.6, "render");

  await drag(page, point, 700);
  await hover(page, "main", 1, 0.2, "physics");
  await expect(shownLength(page)).toHaveText("344 µs");
  expect(urlPart(page, "item")).toBeNull();
});

test("two fingers pinch", async ({ page, openTrace }) => {
  await openTrace(TRACE);
  const { x, y } = await hover(page, "main", 1, 0.4, "render");
  const session = await page.context().newCDPSession(page);
  const touch = (type: "touchStart" | "touchMove" | "touchEnd", ...xs: number[]) =>
    session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: xs.map((at, id) => ({ x: at, y, id })),
    });
  await touch("touchStart", x - 50, x + 50);
  await touch("touchMove", x - 200, x + 200);
  await touch("touchEnd");
  await expect(shownLength(page)).toHaveText("520 µs");
  await hover(page, "main", 1, 0.4, "render");
});

test("merged zones, spans, plots and messages tell what they are", async ({ page, openTrace }) => {
  const event = (ph: string, name: string, ts: number, more = {}) => ({
    ph,
    pid: 1,
    tid: 1,
    name,
    ts,
    ...more,
  });
  await openTrace([
    threadName(1, "main"),
    zone("run", 0, 1e6),
    zone("short", 500_000, 1),
    zone("longest", 500_002, 5),
    event("b", "download", 100_000, { cat: "net", id: 1 }),
    event("e", "download", 400_000, { cat: "net", id: 1 }),
    event("C", "heap", 0, { args: { value: 1234 } }),
    event("i", "round started", 500_000),
  ]);
  const tip = page.getByRole("tooltip");
  await hover(page, "async", 0, 0.25, "download");
  await hover(page, "heap", 0, 0.5, "heap.value");
  await expect(tip).toContainText("1,234");
  await hover(page, "main", 1, 0.5, "longest");
  await expect(tip).toContainText("2 zones");
  const { x, y } = await hover(page, "Messages", 0, 0.5, "round started");
  await page.mouse.click(x, y);
  await expect(details(page)).toContainText("round started");
});

test("a 20 ns zone can be reached from two hours", async ({ page, openTrace }) => {
  const hourUs = 3600e6;
  await openTrace([threadName(1, "main"), zone("run", 0, 2 * hourUs), zone("blink", hourUs, 0.02)]);
  await expect(shownLength(page)).toHaveText("2 h 0 min");
  const { x, y } = await hover(page, "main", 1, 0.5, "blink");
  await page.mouse.dblclick(x, y);
  await expect(shownLength(page)).toHaveText("22 ns");
  await hover(page, "main", 1, 0.06, "blink");
  await page.reload();
  await hover(page, "main", 1, 0.94, "blink");
  await expect(page.getByRole("tooltip")).toContainText("20 ns");
});

test("keys zoom, pan, walk the tree, fit and help", async ({ page, openTrace }) => {
  await openTrace(TRACE);
  const { x, y } = await hover(page, "main", 0, 0.3, "frame");
  await page.mouse.click(x, y);
  const title = details(page).getByRole("heading").first();
  for (const [key, name] of [
    ["ArrowDown", "physics"],
    ["ArrowRight", "render"],
    ["ArrowLeft", "physics"],
    ["ArrowDown", "solve"],
    ["ArrowUp", "physics"],
  ]) {
    await page.keyboard.press(key);
    await expect(title).toContainText(name);
  }
  await page.keyboard.press("f");
  await expect(shownLength(page)).toHaveText("660 µs");

  const fromNs = () => Number(urlPart(page, "from"));
  for (const [key, direction] of [
    ["d", 1],
    ["w", 1],
    ["a", -1],
    ["s", -1],
  ] as const) {
    const beforeNs = fromNs();
    await page.keyboard.press(key);
    await expect.poll(() => Math.sign(fromNs() - beforeNs)).toBe(direction);
    await page.keyboard.press("f");
    await expect.poll(fromNs).toBe(beforeNs);
  }

  await page.keyboard.press("Escape");
  await page.keyboard.press("f");
  await expect(shownLength(page)).toHaveText("2.00 ms");
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Zoom in and out");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.keyboard.press("/");
  await expect(page.getByRole("searchbox", { name: "Search the capture" })).toBeFocused();
  await page.keyboard.type("was");
  await expect(shownLength(page)).toHaveText("2.00 ms");
});

test("a dragged range narrows the statistics, and Back undoes each step", async ({
  page,
  openTrace,
}) => {
  await openTrace(TRACE);
  const rows = page.getByRole("tabpanel").locator("tbody tr");
  await expect(rows).toHaveCount(6);
  await page.keyboard.down("Shift");
  await drag(page, await spot(page, "main", 0, 0.65), 200);
  await page.keyboard.up("Shift");
  await expect(rows).toHaveText([/level change/]);
  await page.keyboard.press("f");
  await expect(shownLength(page)).toContainText("µs");

  await page.goBack();
  await expect(shownLength(page)).toHaveText("2.00 ms");
  await expect(rows).toHaveCount(1);
  await page.goBack();
  await expect(rows).toHaveCount(6);
  await page.goForward();
  await expect(rows).toHaveCount(1);
});

test("lanes collapse, pin and filter, and a link keeps that", async ({ page, openTrace }) => {
  await openTrace(TRACE);
  const titles = page.locator(".lane-header:not(.process) .lane-title");
  await header(page, "main").getByRole("button", { expanded: true }).click();
  await page.getByRole("button", { name: "Pin loader" }).click();
  await expect(titles).toHaveText(["loader", "main"]);
  await hover(page, "loader", 0, 0.15, "decode");
  await expect.poll(() => urlPart(page, "pin")).not.toBeNull();

  await page.reload();
  await expect(titles).toHaveText(["loader", "main"]);
  await expect(header(page, "main").getByRole("button", { expanded: false })).toBeVisible();
  await page.getByLabel("Filter lanes").fill("nothing");
  await expect(titles).toHaveText(["loader"]);
});

test("a far lane is scrolled to and loaded", async ({ page, openTrace }) => {
  const tids = Array.from({ length: 300 }, (_, i) => 100 + i);
  await openTrace(
    tids.flatMap((tid) => [threadName(tid, `thread ${tid}`), zone(`job ${tid}`, 0, 9, { tid })]),
  );
  const { x, y } = await hover(page, "thread 100", 0, 0.5, "job 100");
  await expect(header(page, "thread 399")).toHaveCount(0);
  await page.mouse.move(x - 650, y);
  await page.mouse.wheel(0, 10_000);
  await hover(page, "thread 399", 0, 0.5, "job 399");
});

test("a click in the frame graph goes to that frame, and keys to the next", async ({
  page,
  game,
}) => {
  await page.goto(game.url);
  await expect(page.getByRole("region", { name: "Frames" })).toContainText(`${GAME_FRAMES} frames`);
  const graph = page.getByTestId("frame-bar");
  const tip = page.getByRole("tooltip").locator("strong");
  await graph.hover();
  await expect(tip).toContainText("Frame");
  const index = Number((await tip.innerText()).replace("Frame ", ""));
  const set = (await page.getByRole("combobox", { name: "Frame set" }).inputValue()).slice(1);
  const selectedFrame = async () => {
    const range = urlPart(page, "range") ?? "0";
    const url = new URL(`api/v1/frame?set-id=${set}&time=${range.split("_")[0]}&step=at`, game.url);
    const { frame } = await (await fetch(url)).json();
    const isWhole = frame && range === `${frame.start_ns}_${frame.start_ns + frame.duration_ns}`;
    return isWhole ? frame.index : null;
  };
  await graph.click();
  await expect.poll(selectedFrame).toBe(index);
  const step = index > 0 ? -1 : 1;
  await page.keyboard.press(step < 0 ? "[" : "]");
  await expect.poll(selectedFrame).toBe(index + step);

  await page.getByRole("combobox", { name: "Frame set" }).selectOption({ label: "audio" });
  await expect(header(page, "render").filter({ hasText: "frames" })).toBeVisible();
});

test("the theme follows the system until it is chosen", async ({ page, openTrace }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await openTrace(TRACE);
  const empty = await spot(page, "main", 2, 0.63);
  await expect.poll(() => pixelAt(page, empty)).toBe("20,23,28,255");
  await page.getByRole("button", { name: "Light theme" }).click();
  await expect.poll(() => pixelAt(page, empty)).toBe("255,255,255,255");
  await page.reload();
  await expect(page.getByRole("button", { name: "Dark theme" })).toBeVisible();
});

test("a server that has gone is reported, and what was loaded stays", async ({
  page,
  openTrace,
}) => {
  const server = await openTrace(TRACE);
  await hover(page, "main", 1, 0.4, "render");
  await server.stop();
  await page.mouse.wheel(0, -600);
  await expect(
    page.getByRole("alert").filter({ hasText: "does not answer" }).first(),
  ).toBeVisible();
  await hover(page, "main", 1, 0.6, "render");
});

test("opening tells that it waits, why it failed, and that there is nothing", async ({
  page,
}, testInfo) => {
  const file = testInfo.outputPath("empty.tickline");
  await tickline("record", "-o", file, "--", "true");
  const server = await serve(file);
  let fail = () => {};
  const failing = new Promise<void>((resolve) => {
    fail = resolve;
  });
  await page.route(
    "**/api/v1/layout",
    async (route) => {
      await failing;
      await route.fulfill({ status: 500, json: { error: "the disk is gone" } });
    },
    { times: 1 },
  );
  try {
    await page.goto(server.url);
    await expect(page.getByText("Opening the capture")).toBeVisible();
    fail();
    await expect(page.getByText("the disk is gone")).toBeVisible();
    await page.getByRole("button", { name: "Try again" }).click();
    await expect(page.getByText("This capture is empty")).toBeVisible();
  } finally {
    await server.stop();
  }
});
