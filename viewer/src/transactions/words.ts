/** What the page says for the words of the reports. */

import type { Category, Factor, Group, Outcome, Transaction } from "../api/transactions";
import { formatDuration } from "../format";
import { clipped } from "../panels/common/text";

export const CATEGORY_NOTES: Record<Category, string> = {
  app: "The app's own code",
  queue: "Waiting for a callback's turn",
  sensor: "Waiting for a sensor",
  disk: "Waiting for a disk",
  radio: "Waking the radio",
  dns: "Looking up the server's name",
  connect: "Setting up the connection",
  uplink: "On the way to the server",
  network: "On the way there and back; the two cannot be told apart",
  server: "The code of another service",
  query: "A database",
  downlink: "On the way back from the server",
  render: "Parsing and drawing",
};

const OUTCOME_NOTES: Record<Exclude<Outcome, "completed">, string> = {
  failed: "It failed",
  abandoned: "It was abandoned",
  no_update: "It never updated the screen, so it has no delay and no critical path",
  incomplete: "Its root is missing or has not ended, so its delay is not known",
};

/** How it ended, with the program's reason; empty if it completed. */
export function outcomeNote({ outcome, steps }: Transaction): string {
  if (outcome === "completed") return "";
  const mark = steps.find(({ kind }) => kind === (outcome === "failed" ? "failure" : "abandon"));
  const reason = mark?.attributes.reason ?? steps[0].attributes["otel.status_description"];
  return `${OUTCOME_NOTES[outcome]}${reason ? `: “${clipped(String(reason))}”` : ""}.`;
}

const MISSING_NOTES = new Map([
  ["root", "Its root is not in the capture."],
  ["parent", "The parent of a step is not in the capture."],
  ["unfinished", "A step has not ended."],
  ["serve", "No server is seen to answer a request on the path."],
  ["signal", "The signal that ended a wait is not in the capture."],
  ["cycle", "Its steps are each other's parents."],
  ["duplicate", "Two of its steps have one id."],
  ["clock", "A step's times contradict its parent's on another machine, so it was moved to fit."],
]);

/** The warnings that say the same of many transactions. */
export const MISSING_CODES = new Set([
  "missing_root",
  "missing_parent",
  "unfinished_steps",
  "unserved_requests",
  "missing_signal",
  "step_cycle",
  "duplicate_steps",
  "skewed_steps",
]);

export function missingNote(word: string): string {
  return MISSING_NOTES.get(word) ?? `Missing: ${word}.`;
}

const SET_ASIDE_NOTES = new Map([
  ["identifier", "like an id"],
  ["restates_duration", "restating the duration"],
  ["follows_time", "following the time of day"],
  ["comes_with", "coming with"],
]);

const MOST_KEYS_SET_ASIDE = 6;

/** A phrase for each reason that attributes were not ranked. */
export function setAsideNotes(attributes: Group["set_aside"]): string[] {
  const keysByCause = new Map<string, string[]>();
  for (const { key, reason, other_key } of attributes) {
    const words = SET_ASIDE_NOTES.get(reason) ?? reason.replaceAll("_", " ");
    const cause = other_key === null ? words : `${words} ${clipped(other_key)}`;
    keysByCause.set(cause, [...(keysByCause.get(cause) ?? []), clipped(key)]);
  }
  return [...keysByCause].map(([cause, keys]) => {
    const more = keys.length - MOST_KEYS_SET_ASIDE;
    return `${keys.slice(0, MOST_KEYS_SET_ASIDE).join(", ")}${more > 0 ? ` and ${more} more` : ""} (${cause})`;
  });
}

/** A factor's slow side. A bound on a key that ends in `_ns` reads as a time. */
export function factorText({ key, where }: Pick<Factor, "key" | "where">): string {
  const bound =
    where.startsWith(key) && /^([<>])=(-?[\d.]+(?:e[+-]?\d+)?)$/.exec(where.slice(key.length));
  if (!bound) return clipped(where);
  const value = key.endsWith("_ns") ? formatDuration(Number(bound[2])) : bound[2];
  return `${clipped(key)} ${bound[1] === ">" ? "≥" : "≤"} ${value}`;
}

/** How far the clocks of a transaction can be trusted; empty if it stayed on one. */
export function clockNote({ steps, segments }: Transaction): string {
  const unsplit = new Set(
    segments.filter(({ category }) => category === "network").map(({ step }) => steps[step].id),
  );
  const serves = steps.filter(({ kind, parent_id }) => kind === "serve" && parent_id !== null);
  const worstOf = (some: typeof steps) =>
    some.reduce((worst, step) => Math.max(worst, step.clock_error_ns ?? Infinity), 0);
  const loose = serves.filter((step) => unsplit.has(step.parent_id ?? ""));
  if (loose.length > 0) {
    const errorNs = worstOf(loose);
    const cause = Number.isFinite(errorNs)
      ? `The clocks agree only within ±${formatDuration(errorNs)}`
      : "Nothing is known of how the clocks agree";
    return `${cause}, so network time is not split into uplink and downlink.`;
  }
  const errorNs = worstOf(serves.filter((step) => step.on_path));
  if (errorNs === 0 || !Number.isFinite(errorNs)) return "";
  return `The clocks agree within ±${formatDuration(errorNs)}, which is also the error of uplink and downlink.`;
}
