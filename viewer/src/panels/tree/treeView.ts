import { batch } from "@preact/signals";
import type { Params } from "../../api/client";
import { choiceSetting, textSetting } from "../../state/settings";
import { panel } from "../../state/view";
import { fullName, type Named } from "../common/text";

/** The call tree and the flame graph are two pictures of the same tree. */
export const shape = choiceSetting("tree.shape", ["top-down", "bottom-up", "callers", "callees"]);
const subjectName = textSetting("tree.name");
const subjectPath = textSetting("tree.path");

/** Whose callers or callees are shown. */
export function subject(): Named | null {
  const zone = { name: subjectName.value, path: subjectPath.value };
  return zone.name || zone.path ? zone : null;
}

export function showCalls(direction: "callers" | "callees", zone: Named) {
  batch(() => {
    subjectName.value = zone.name;
    subjectPath.value = zone.path;
    shape.value = direction;
    panel.value = "tree";
  });
}

export function shapeParams(): Params {
  if (shape.value === "bottom-up") return { "bottom-up": 1 };
  const zone = subject();
  return shape.value === "top-down" || !zone ? {} : { [shape.value]: fullName(zone) };
}
