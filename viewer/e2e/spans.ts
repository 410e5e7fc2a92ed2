/** Writes OTLP JSON, and finds the parts of the Transactions page. */

import type { Locator, Page } from "@playwright/test";
import { button } from "./panels";

const EPOCH_NS = 1_700_000_000_000_000_000n;
const KINDS = { internal: 1, server: 2, client: 3 };

export interface Span {
  name: string;
  /** Milliseconds from its trace's start. */
  at: [from: number, to: number];
  /** By default, its parent's. */
  service?: string;
  instance?: string;
  kind?: keyof typeof KINDS;
  attributes?: Record<string, string>;
  hasError?: boolean;
  /** It is not written, but its children are. */
  isLost?: boolean;
  children?: (Span | false)[];
}

export function traceIdOf(index: number): string {
  return (0xabc000 + index).toString(16).padStart(32, "0");
}

function keyValues(attributes: Record<string, string | undefined> = {}) {
  return Object.entries(attributes).flatMap(([key, stringValue]) =>
    stringValue === undefined ? [] : { key, value: { stringValue } },
  );
}

/** A trace for each root, a second apart. */
export function otlp(roots: Span[]) {
  const resourceSpans: unknown[] = [];
  let spanCount = 0;
  const add = (span: Span, trace: number, outer: string, parentSpanId?: string) => {
    const { name, service = outer, kind = "internal" } = span;
    const spanId = (++spanCount).toString(16).padStart(16, "0");
    const [startTimeUnixNano, endTimeUnixNano] = span.at.map((ms) =>
      String(EPOCH_NS + BigInt(Math.round(1e9 * trace + 1e6 * ms))),
    );
    const written = {
      ...{ traceId: traceIdOf(trace), spanId, parentSpanId, name, kind: KINDS[kind] },
      ...{ startTimeUnixNano, endTimeUnixNano, attributes: keyValues(span.attributes) },
      status: { code: span.hasError ? 2 : 0 },
    };
    const attributes = keyValues({ "service.name": service, "service.instance.id": span.instance });
    if (!span.isLost) {
      resourceSpans.push({ resource: { attributes }, scopeSpans: [{ spans: [written] }] });
    }
    for (const child of span.children ?? []) if (child) add(child, trace, service, spanId);
  };
  for (const [trace, root] of roots.entries()) add(root, trace, "app");
  return { resourceSpans };
}

/**
 * 30 ms: 10 in the app, 8 on the network and 12 in the server, whose audit nobody waits for. A miss
 * of the cache adds a query.
 */
export function checkout(options: { queryMs?: number; slowerMs?: number }, more = {}): Span {
  const { queryMs = 0, slowerMs = 0 } = options;
  const served = 18 + queryMs;
  const end = served + 12 + slowerMs;
  const server: Span = {
    ...{ name: "handle", service: "api", kind: "server", at: [6, served] },
    children: [
      { name: "cache.get", at: [7, 9], attributes: { cache: queryMs > 0 ? "miss" : "hit" } },
      queryMs > 0 && { name: "db.query", at: [9, 9 + queryMs], attributes: { "db.system": "sql" } },
      { name: "audit", at: [served - 1, served + 40] },
    ],
  };
  return {
    name: "checkout",
    at: [0, end],
    children: [
      { name: "POST", kind: "client", at: [2, served + 4], children: [server] },
      { name: "draw", at: [served + 4, end] },
    ],
    ...more,
  };
}

export const OUTLIER = 40;

/**
 * 100 checkouts, of which every fourth misses the cache, and one of those badly. Release 4.2 draws
 * 8 ms longer. Then a checkout that fails, and 20 searches.
 */
export function shop(): Span[] {
  const checkouts = Array.from({ length: 100 }, (_, i) => {
    const isNew = Math.floor(i / 4) % 2 === 1;
    const queryMs = i === OUTLIER ? 200 : i % 4 === 0 ? 60 : 0;
    const attributes = { release: isNew ? "4.2" : "4.1", "request.id": `request ${i}` };
    return checkout({ queryMs, slowerMs: isNew ? 8 : 0 }, { attributes });
  });
  const searches = Array.from({ length: 20 }, (): Span => ({ name: "search", at: [0, 5] }));
  return [...checkouts, checkout({}, { hasError: true }), ...searches];
}

export function transactions(page: Page): Locator {
  return page.getByRole("region", { name: "Transactions", exact: true });
}

export function tableRows(page: Page, label: string): Locator {
  return page.getByRole("table", { name: label, exact: true }).locator("tbody tr");
}

export function showSection(page: Page, title: string): Promise<void> {
  return button(page.getByRole("group", { name: "Show" }), title).click();
}

export async function enter(page: Page, label: string, text: string): Promise<void> {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

export function stepRow(page: Page, name: string): Locator {
  return page.getByRole("treeitem").filter({ has: page.getByText(name, { exact: true }) });
}

export function chosenStep(page: Page): Locator {
  return page.getByRole("treeitem", { selected: true });
}

export function breakdown(page: Page): Locator {
  return page.getByRole("list", { name: "Breakdown" }).getByRole("listitem");
}
