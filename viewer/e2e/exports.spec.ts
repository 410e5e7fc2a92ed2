/** `tickline export`, as readers that are not ours see it. */

import { readFile, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { expect, type TraceEvent, test, zone } from "./fixtures";
import { spansBySchema } from "./otlp";
import { type Call, callsInSpeedscope } from "./speedscope";
import { tickline } from "./tickline";

const SHOP = fileURLToPath(new URL("../../tests/formats/data/shop-otlp.jsonl.gz", import.meta.url));

async function exported(file: string, format: string, ...options: string[]): Promise<string> {
  const out = test.info().outputPath(`export-${format}`);
  await tickline("export", file, "--format", format, "-o", out, "--force", ...options);
  return out;
}

async function traceOf(events: TraceEvent[]): Promise<string> {
  const file = test.info().outputPath("trace.json");
  await writeFile(file, JSON.stringify(events));
  return file;
}

/** A query's `name` and `ns`. */
async function ask(file: string, query: string, ...options: string[]) {
  const rows: { name: string; ns: number }[] = JSON.parse(
    await tickline("sql", file, query, "--json", ...options),
  );
  return sums(rows.map(({ name, ns }) => [name, ns]));
}

function sums(parts: [string, number][]): Record<string, number> {
  const byName = new Map<string, number>();
  for (const [name, ns] of parts) if (ns > 0) byName.set(name, (byName.get(name) ?? 0) + ns);
  return Object.fromEntries(byName);
}

/** speedscope puts an event's args after its name. */
function nanosOfChrome(calls: Call[], part: "total" | "self") {
  return sums(
    calls.map((call) => [call.name.replace(/ \{.*/s, ""), Math.round(call[part] * 1000)]),
  );
}

test("speedscope has the times of a recording, whole and in a range", async ({ page, game }) => {
  for (const range of [[], ["--from", "100ms", "--to", "300ms"]]) {
    const totals = await ask(game.file, "SELECT name, total_ns AS ns FROM site_stats", ...range);
    expect(totals.frame).toBeGreaterThan(0);
    const chrome = await callsInSpeedscope(page, await exported(game.file, "chrome", ...range));
    expect(nanosOfChrome(chrome, "total")).toEqual(totals);

    const folded = await callsInSpeedscope(page, await exported(game.file, "folded", ...range));
    expect(sums(folded.map(({ name, self }) => [name.replace(/^\(.*?\)/, ""), self]))).toEqual(
      await ask(game.file, "SELECT name, self_ns AS ns FROM site_stats", ...range),
    );
  }
});

test("speedscope nests zones that touch, or that have no length", async ({ page }) => {
  const events: TraceEvent[] = [];
  for (const [tid, unitNs] of [1000, 101].entries()) {
    const add = (name: string, start: number, length: number) =>
      events.push(zone(name, (start * unitNs) / 1000, (length * unitNs) / 1000, { tid }));
    for (let start = 7; start < 2000; start += 10) {
      add(start % 20 === 7 ? "even" : "odd", start, 10);
      add("empty", start, 0);
      add("first", start, 3);
      add("second", start + 3, 7);
      add("last", start + 6, 4);
    }
  }
  const file = await traceOf(events);
  const calls = await callsInSpeedscope(page, await exported(file, "chrome"));
  for (const part of ["total", "self"] as const) {
    expect(nanosOfChrome(calls, part)).toEqual(
      await ask(file, `SELECT name, ${part}_ns AS ns FROM site_stats`),
    );
  }
});

test("awkward names stay one name each", async ({ page }) => {
  const names = ['say "hi"', "a;b", "two\nlines\u2028", "# note", "=1+1", "水 🌊", "<b>"];
  const file = await traceOf(names.map((name, at) => zone(name, at * 2, 1)));
  const namesIn = async (format: string) =>
    (await callsInSpeedscope(page, await exported(file, format))).map(({ name }) => name).sort();
  expect(await namesIn("chrome")).toEqual(names.toSorted());
  expect(await namesIn("folded")).toEqual(
    ['say "hi"', "a\\x3bb", "two\\nlines\\u2028", "\\x23 note", "=1+1", "水 🌊", "<b>"].sort(),
  );
  const spans = spansBySchema(await readFile(await exported(file, "otlp"), "utf8"));
  expect(spans.map(({ name }) => name)).toEqual(names);
});

test("OTLP fits OpenTelemetry's schema, with the same durations", async ({ game, editor }) => {
  for (const [file, rows, ...options] of [
    [
      game.file,
      "(SELECT name, duration_ns FROM zones UNION ALL SELECT name, duration_ns FROM spans)",
    ],
    [editor.file, "steps"],
    [SHOP, "steps", "--request-size", "100KiB"],
  ]) {
    const text = await readFile(await exported(file, "otlp", ...options), "utf8");
    const spans = text.trimEnd().split("\n").flatMap(spansBySchema);
    expect(spans.length).toBeGreaterThan(10);
    expect(
      sums(
        spans.map((span) => [
          span.name,
          Number(BigInt(span.endTimeUnixNano) - BigInt(span.startTimeUnixNano)),
        ]),
      ),
    ).toEqual(await ask(file, `SELECT name, duration_ns AS ns FROM ${rows}`));
  }
});
