/** The choices of the Utilization panel. */

import { batch } from "@preact/signals";
import { choiceSetting, type Setting, setting } from "../../state/settings";
import { panel } from "../../state/view";
import { fullName, type Named } from "../common/text";
import { KINDS, type Kind } from "./answer";

const DEFAULT_KINDS = "stw,background,assist";

function flagSetting(key: `mmu.${string}`, byDefault: boolean): Setting<boolean> {
  return setting(
    key,
    (text) => (text === "1" || text === "0" ? text === "1" : byDefault),
    (value) => (value === byDefault ? null : String(Number(value))),
  );
}

function timeSetting(key: `mmu.${string}`, leastNs: number): Setting<number | null> {
  return setting(
    key,
    (text) => (/^\d{1,18}$/.test(text ?? "") && Number(text) >= leastNs ? Number(text) : null),
    (ns) => (ns === null ? null : String(ns)),
  );
}

export const kinds = setting<Kind[]>(
  "mmu.include",
  (text = DEFAULT_KINDS) => KINDS.filter((kind) => text.split(",").includes(kind)),
  (chosen) => {
    const text = KINDS.filter((kind) => chosen.includes(kind)).join(",") || "none";
    return text === DEFAULT_KINDS ? null : text;
  },
);

/** Their full names. A link has one on each line. */
export const zones = setting<string[]>(
  "mmu.zones",
  (text) => (text ? [...new Set(text.split("\n"))] : []),
  (names) => names.join("\n") || null,
);

export const view = choiceSetting("mmu.view", ["system", "per-proc"]);
export const showsPercentiles = flagSetting("mmu.percentiles", true);
export const showsBounded = flagSetting("mmu.bounded", false);
/** Null leaves the size to the panel. */
export const windowNs = timeSetting("mmu.window", 1);
/** Of the worst window that is marked on the timeline. */
export const markedStartNs = timeSetting("mmu.at", 0);

export function countAsPause(zone: Named): void {
  batch(() => {
    zones.value = [...zones.value, fullName(zone)];
    panel.value = "utilization";
  });
}
