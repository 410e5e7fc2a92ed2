import { batch } from "@preact/signals";
import type { Params } from "../../api/client";
import { formatDuration } from "../../format";
import { frameSet, frameSetParams } from "../../frames/frameSet";
import { choiceSetting, textSetting } from "../../state/settings";
import { layout, panel } from "../../state/view";
import { counted, fullName, type Named } from "../common/text";
import type { Tree } from "./callTree";

/** The call tree and the flame graph are two pictures of the same tree. */
export const shape = choiceSetting("tree.shape", ["top-down", "bottom-up", "callers", "callees"]);
export const SOURCES = { zones: "Zones", samples: "Samples", faults: "Page faults" };
export const AGGREGATES = { sum: "Total", mean: "Average frame", max: "Frame maximum" };
export const source = choiceSetting("tree.source", SOURCES);
export const aggregate = choiceSetting("tree.frames", AGGREGATES);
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

export function showsSamples(): boolean {
  return !!layout.value?.has_samples && source.value !== "zones";
}

export function sourceParams(): Params {
  if (!showsSamples()) return {};
  return source.value === "faults" ? { "page-faults": true } : { samples: true };
}

/** Samples have no maximum, and a capture without frames has only its total. */
export function shownAggregate(): keyof typeof AGGREGATES {
  return !frameSet.value || (showsSamples() && aggregate.value === "max") ? "sum" : aggregate.value;
}

export function aggregateParams(): Params {
  return shownAggregate() === "sum" ? {} : { ...frameSetParams(), aggregate: shownAggregate() };
}

export function formatWeight({ source }: Tree, weight: number): string {
  return source === "page_faults" ? counted(weight, "fault") : formatDuration(weight);
}
