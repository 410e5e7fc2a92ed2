import type { Locator, Page } from "@playwright/test";
import { expect } from "./fixtures";

/** Opens a tab of the bottom pane, and gives its content. */
export async function openPanel(page: Page, title: string): Promise<Locator> {
  await page.getByRole("tab", { name: title }).click();
  return page.getByRole("tabpanel", { name: title });
}

export async function search(page: Page, pattern: string): Promise<Locator> {
  const panel = await openPanel(page, "Search");
  await panel.getByRole("searchbox", { name: "Search the capture" }).fill(pattern);
  await expect(panel.locator("[aria-busy=false]")).toBeVisible();
  return panel;
}

/** Selects the first match of a pattern, and gives its details. */
export async function detailsOf(page: Page, pattern: string): Promise<Locator> {
  await rows(await search(page, pattern))
    .first()
    .click();
  return openPanel(page, "Details");
}

export function rows(panel: Locator): Locator {
  return panel.locator("tbody tr");
}

/** The names of the zones in a table, from the top. */
export function zoneNames(panel: Locator): Locator {
  return rows(panel).locator(".zone-name > bdi:first-of-type");
}

/** The value beside a title in the details. */
export function fact(panel: Locator, title: string): Locator {
  return panel.locator(`dt:text-is("${title}") + dd`);
}

export function button(within: Locator, name: string): Locator {
  return within.getByRole("button", { name, exact: true });
}
