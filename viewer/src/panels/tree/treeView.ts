import { batch, signal } from "@preact/signals";
import type { Params } from "../../api/client";
import { panel } from "../../state/view";
import { fullName, type Named } from "../common/text";

export type Shape = "top-down" | "bottom-up" | "callers" | "callees";

/** The call tree and the flame graph are two pictures of the same tree. */
export const shape = signal<Shape>("top-down");
/** Whose callers or callees are shown. */
export const subject = signal<Named | null>(null);

export function showCalls(direction: "callers" | "callees", zone: Named) {
  batch(() => {
    subject.value = zone;
    shape.value = direction;
    panel.value = "tree";
  });
}

export function shapeParams(): Params {
  if (shape.value === "bottom-up") return { "bottom-up": 1 };
  if (shape.value === "top-down" || !subject.value) return {};
  return { [shape.value]: fullName(subject.value) };
}
