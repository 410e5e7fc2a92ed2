import { expect, test } from "vitest";
import { equality, parseTraceId, readConditions } from "./conditions";

const ID = "4bf92f3577b34da6a3ce929d0e0e4736";

test("the signs in a key are quoted, and those in a value are not", () => {
  expect(equality("a=b!<>\\", "x=y\\")).toBe("a\\=b\\!\\<\\>\\\\=x=y\\");
  expect(equality("retry", false)).toBe("retry=false");
});

test.each([
  ['["a=1","b","a=1"]', ["a=1", "b"]],
  ['["a",7,null]', ["a"]],
  ['{"a":1}', []],
  ["[", []],
  [undefined, []],
])("the conditions of a link with %s", (text, conditions) => {
  expect(readConditions(text)).toEqual(conditions);
});

test.each([
  ` ${ID.toUpperCase()} `,
  `00-${ID}-00f067aa0ba902b7-01`,
  `Traceparent: 00-${ID}-00f067aa0ba902b7-01`,
  "4bf92f35-77b3-4da6-a3ce-929d0e0e4736",
])("a trace id is found in %s", (text) => {
  expect(parseTraceId(text)).toBe(ID);
});

test.each(["", "checkout", `${ID}0`, "12-34"])("'%s' is no trace id", (text) => {
  expect(parseTraceId(text)).toBeNull();
});
