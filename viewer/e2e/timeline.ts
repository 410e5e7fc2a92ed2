import type { Page } from "@playwright/test";
import { expect } from "./fixtures";

const ROW_PX = 18;

export function urlPart(page: Page, key: string): string | null {
  return new URLSearchParams(new URL(page.url()).hash.slice(1)).get(key);
}

export function shownLength(page: Page) {
  return page.getByTestId("visible-length");
}

export function header(page: Page, title: string) {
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
