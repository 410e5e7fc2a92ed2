import { expect, test } from "vitest";
import type { Category, Transaction } from "../api/transactions";
import { clockNote, missingNote } from "./words";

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
