import type { Params } from "../../api/client";
import type { Lane } from "../../api/layout";
import { formatDuration, formatTime } from "../../format";
import { setting } from "../../state/settings";
import { layout, range, selected } from "../../state/view";
import { Empty } from "./states";

const MAX_LISTED_THREADS = 2000;

/** The one thread that the lists are about, or null for all. */
export const trackId = setting<number | null>(
  "panel.track",
  (text) => layout.value?.lanes.find((lane) => lane.id === `z${text}`)?.track_id ?? null,
  (id) => (id === null ? null : String(id)),
);

/** Nothing for the whole capture. */
export function rangeParams(): { from?: number; to?: number } {
  return { from: range.value?.fromNs, to: range.value?.toNs };
}

export function scopeParams(): Params {
  return { ...rangeParams(), track: trackId.value };
}

/** The empty state of a list, which names the limits that may be the cause. */
export function NothingInScope(props: { title: string }) {
  const limits = [
    range.value && "in the selected range",
    trackId.value !== null && "on the chosen thread",
  ].filter(Boolean);
  return (
    <Empty title={props.title}>
      {limits.length > 0 && (
        <>
          {`Looked only ${limits.join(" and ")}. `}
          <button
            type="button"
            class="panel-link"
            onClick={() => {
              range.value = null;
              trackId.value = null;
            }}
          >
            Look everywhere
          </button>
        </>
      )}
    </Empty>
  );
}

export function RangeChip() {
  if (!range.value) {
    return <span class="panel-scope">Whole capture</span>;
  }
  const { fromNs, toNs } = range.value;
  return (
    <span class="panel-scope panel-scope-range">
      <b>{formatDuration(toNs - fromNs)}</b> from {formatTime(fromNs)}
      <button
        type="button"
        aria-label="Clear the range"
        title="Clear the range"
        onClick={() => {
          range.value = null;
        }}
      >
        ×
      </button>
    </span>
  );
}

export function ThreadPicker() {
  const all = layout.value?.lanes.filter((lane) => lane.kind === "zones") ?? [];
  if (all.length < 2) return null;
  // Of the rest, the list offers the one with the selected zone.
  const selectedLane = selected.value && "lane" in selected.value ? selected.value.lane : null;
  const threads = all.filter(
    (lane, index) =>
      index < MAX_LISTED_THREADS || lane.track_id === trackId.value || lane.id === selectedLane,
  );
  const byProcess = new Map<number, Lane[]>(threads.map((lane) => [lane.process_id, []]));
  for (const lane of threads) byProcess.get(lane.process_id)?.push(lane);
  const processes = layout.value?.processes.filter(({ id }) => byProcess.has(id));
  return (
    <select
      class="panel-input panel-threads"
      aria-label="Thread"
      value={trackId.value ?? ""}
      onChange={({ currentTarget: { value } }) => {
        trackId.value = value === "" ? null : Number(value);
      }}
    >
      <option value="">All threads</option>
      {processes?.map((process) => (
        <optgroup key={process.id} label={process.name || `Process ${process.pid}`}>
          {byProcess.get(process.id)?.map((lane) => (
            <option key={lane.id} value={lane.track_id ?? ""}>
              {lane.name}
            </option>
          ))}
        </optgroup>
      ))}
      {threads.length < all.length && (
        <option disabled>To choose one of the others, select a zone of it</option>
      )}
    </select>
  );
}
