import type { Page } from "@playwright/test";
import { expect } from "./fixtures";

const ROW_PX = 18;

export function urlPart(page: Page, key: string): string | null {
  return new URLSearchParams(new URL(page.url()).hash.slice(1)).get(key);
}

export function shownLength(page: Page) {
  return page.getByTestId("visible-length");
}

/** `title` is a part of its text, or its lane's id. */
export function header(page: Page, title: string) {
  if (/^[a-z]\d+$/.test(title)) return page.locator(`.lane-header[data-lane=${title}]`);
  return page.getByRole("list", { name: "Lanes" }).getByRole("listitem").filter({ hasText: title });
}

export function details(page: Page) {
  return page.getByRole("tabpanel", { name: "Details" });
}

/** The place of a row of a lane, `share` of the way across the timeline. */
export async function spot(page: Page, lane: string, row: number, share: number) {
  const laneBox = await header(page, lane).boundingBox();
  const box = await page.getByTestId("timeline").boundingBox();
  if (!box || !laneBox) throw new Error(`The lane ${lane} is not on the screen.`);
  return { x: Math.round(box.x + share * box.width), y: laneBox.y + (row + 0.6) * ROW_PX };
}

/** Rests the mouse there until the zone has arrived and tells its name. */
export async function hover(page: Page, lane: string, row: number, share: number, name: string) {
  const { x, y } = await spot(page, lane, row, share);
  await page.mouse.move(x, y);
  await expect(page.getByRole("tooltip").locator("strong")).toHaveText(name);
  return { x, y };
}

export async function drag(page: Page, from: { x: number; y: number }, byPx: number) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(from.x + byPx, from.y, { steps: 4 });
  await page.mouse.up();
}

export function pixelAt(page: Page, point: { x: number; y: number }): Promise<string> {
  return page.getByTestId("timeline").evaluate((canvas: HTMLCanvasElement, { x, y }) => {
    const box = canvas.getBoundingClientRect();
    return String(canvas.getContext("2d")?.getImageData(x - box.x, y - box.y, 1, 1).data);
  }, point);
}

/** The colour of the theme's variable, as `pixelAt` gives it. */
export function themeColor(page: Page, name: string): Promise<string> {
  return page.evaluate((variable) => {
    const hex = getComputedStyle(document.documentElement).getPropertyValue(variable).trim();
    return `${[1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16))},255`;
  }, name);
}

/** Whether a lane has a pixel of that colour, `share` of the way across the timeline. */
export async function laneHasColor(page: Page, lane: string, share: number, color: string) {
  const { x } = await spot(page, lane, 0, share);
  const { y = 0, height = 0 } = (await header(page, lane).boundingBox()) ?? {};
  const rows = Array.from({ length: height }, (_, by) => pixelAt(page, { x, y: y + by }));
  return (await Promise.all(rows)).includes(color);
}
