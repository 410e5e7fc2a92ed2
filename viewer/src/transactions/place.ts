/** Where the user is in the page. A link holds all of it, and Back undoes each change. */

import { batch, signal } from "@preact/signals";
import type { Params } from "../api/client";
import { OUTCOMES } from "../api/transactions";
import { rangeParams } from "../panels/common/scope";
import { showPage } from "../state/page";
import { choiceSetting, setting, textSetting } from "../state/settings";
import { readConditions } from "./conditions";

export const SECTIONS = {
  overview: "Overview",
  paths: "Paths",
  shapes: "Shapes",
  outliers: "Outliers",
  list: "List",
  attributes: "Attributes",
  compare: "Compare",
};

export const section = choiceSetting("transactions.show", SECTIONS);
/** Null for the largest group. A name may be empty. */
export const groupName = setting<string | null>(
  "transactions.name",
  (text) => text ?? null,
  (name) => name,
);
export const conditions = setting("transactions.where", readConditions, (all) =>
  all.length > 0 ? JSON.stringify(all) : null,
);
export const outcome = choiceSetting("transactions.outcome", ["", "any", ...OUTCOMES]);
export const shapeId = textSetting("transactions.shape");
export const commonPathId = textSetting("transactions.path");
export const traceId = textSetting("transactions.trace");
/** Tells apart the transactions of a trace that has several roots. */
export const rootId = textSetting("transactions.root");
/** Not a place, or Back would retrace every press of an arrow. */
export const stepId = textSetting("waterfall.step");

/** The transaction that was open last, so that a list can be walked on from there. */
export const lastOpened = signal({ trace: "", root: "" });

/** What narrows every group. */
export function filterParams(): Params {
  return { ...rangeParams(), where: conditions.value, outcome: outcome.value || null };
}

/** What narrows the chosen group too. */
export function groupParams(name: string): Params {
  const clusters = { shape: shapeId.value || null, "common-path": commonPathId.value || null };
  return { ...filterParams(), name, ...clusters };
}

/** Makes several changes as one step for Back, and shows the page. */
export function go(change: () => void): void {
  batch(() => {
    change();
    showPage("Transactions");
  });
}

export function chooseGroup(name: string): void {
  go(() => {
    if (name !== groupName.value) shapeId.value = commonPathId.value = "";
    groupName.value = name;
    closeTransaction();
  });
}

export function addCondition(condition: string): void {
  go(() => {
    conditions.value = [...new Set([...conditions.value, condition])];
    closeTransaction();
  });
}

export function openTransaction(trace: string, root = "", step = ""): void {
  go(() => {
    lastOpened.value = { trace, root };
    traceId.value = trace;
    rootId.value = root;
    stepId.value = step;
  });
}

export function closeTransaction(): void {
  batch(() => {
    traceId.value = rootId.value = stepId.value = "";
  });
}
