/** What the page says for the words of the reports. */

import type { Category, Outcome, Transaction } from "../api/transactions";
import { formatDuration } from "../format";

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

export const OUTCOME_NOTES: Record<Outcome, string> = {
  completed: "",
  failed: "It failed.",
  abandoned: "It was abandoned.",
  no_update: "It never updated the screen, so it has no delay and no critical path.",
  incomplete: "Its root is missing or has not ended, so its delay is not known.",
};

const MISSING_NOTES = new Map([
  ["root", "Its root is not in the capture."],
  ["parent", "The parent of a step is not in the capture."],
  ["unfinished", "A step has not ended."],
  ["serve", "No server is seen to answer a request on the path."],
  ["signal", "The signal that ended a wait is not in the capture."],
  ["cycle", "Its steps are each other's parents."],
  ["duplicate", "Two of its steps have one id."],
  ["clock", "Its times contradict the fit of the clocks."],
]);

export function missingNote(word: string): string {
  return MISSING_NOTES.get(word) ?? `Missing: ${word}.`;
}

const SET_ASIDE_NOTES = new Map([
  ["identifier", "is like an id"],
  ["restates_duration", "restates the duration"],
  ["follows_time", "follows the time of day"],
  ["comes_with", "comes with"],
]);

export function setAsideNote(reason: string): string {
  return SET_ASIDE_NOTES.get(reason) ?? reason.replaceAll("_", " ");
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
  return `The clocks agree within ±${formatDuration(errorNs)}, and so does the split into uplink and downlink.`;
}
