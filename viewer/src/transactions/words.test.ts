import { expect, test } from "vitest";
import type { Category, Transaction } from "../api/transactions";
import { clockNote, factorText, missingNote, setAsideNotes } from "./words";

function request(category: Category, clock_error_ns: number | null): Transaction {
  const steps = [
    { id: "1", parent_id: null, kind: "request", on_path: true, clock_error_ns: null },
    { id: "2", parent_id: "1", kind: "serve", on_path: true, clock_error_ns },
  ];
  return { steps, segments: [{ step: 0, category }] } as Transaction;
}

test("the note on clocks gives their bound, or says that there is none", () => {
  expect(clockNote(request("network", 40e6))).toMatch(/only within ±40\.0\sms.*not split/);
  expect(clockNote(request("network", null))).toMatch(/^Nothing is known.*not split/);
  expect(clockNote(request("uplink", 300e3))).toMatch(/agree within ±300\sµs/);
  expect(clockNote(request("uplink", 0))).toBe("");
});

test("a kind of missing data that the viewer does not know is still shown", () => {
  expect(missingNote("constructor")).toBe("Missing: constructor.");
});

test("a bound reads as a time only if its key says so", () => {
  expect(factorText({ key: "rtt_ns", where: "rtt_ns>=285480000" })).toMatch(/^rtt_ns ≥ 285\sms$/);
  expect(factorText({ key: "bytes", where: "bytes<=4096" })).toBe("bytes ≤ 4096");
  expect(factorText({ key: "rule_ns", where: "rule_ns=a>=5" })).toBe("rule_ns=a>=5");
});

test("attributes that are set aside for one reason are named together", () => {
  const notes = setAsideNotes([
    { key: "db.system", reason: "comes_with", other_key: "cache" },
    { key: "user", reason: "identifier", other_key: null },
    { key: "db.name", reason: "comes_with", other_key: "cache" },
  ]);
  expect(notes).toEqual(["db.system, db.name (coming with cache)", "user (like an id)"]);
});
