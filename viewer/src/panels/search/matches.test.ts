import { expect, test } from "vitest";
import { splitAtMatches } from "./matches";

function marked(text: string, pattern: string): string {
  return splitAtMatches(text, pattern)
    .map((piece) => (piece.matched ? `«${piece.text}»` : piece.text))
    .join("");
}

test("marks each part of a pattern, in order and in any case", () => {
  expect(marked("wav\\Overtime4.wav", "overtime*wav")).toBe("wav\\«Overtime»4.«wav»");
  expect(marked("Загрузка", "ЗАГ")).toBe("«Заг»рузка");
});

test("nothing but the star is special", () => {
  expect(marked("axb a.b (c)[\\", "a.b*(c)[\\")).toBe("axb «a.b» «(c)[\\»");
});

test("a text that only the server could match stays whole", () => {
  expect(marked("Straße", "str*sse")).toBe("Straße");
});

test("a match far into a text is brought near the start", () => {
  expect(marked(`${"x".repeat(1000)}needle`, "needle")).toBe(`…${"x".repeat(60)}«needle»`);
});
