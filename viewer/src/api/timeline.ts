/** The binary reply of the `timeline` route; docs/timeline-api.md gives its layout. */

import type { Role } from "./layout";

export const MAX_LANES_A_REQUEST = 256;

export const UNFINISHED = 1;
export const MARKER = 8;

export interface Site {
  id: number;
  name: string;
  path: string;
  role: Role;
}

export interface Lock {
  id: number;
  name: string;
  path: string;
  is_condition: boolean;
}

export interface Gap {
  process_id: number;
  track_id: number | null;
  reason: string;
  start_ns: number;
  end_ns: number;
  dropped_events: number;
}

/** The items of any lane but a plot, by row and then start. A mark may merge several items. */
export interface Marks {
  type: "marks";
  count: number;
  hasHiddenRows: boolean;
  startNs: Float64Array;
  endNs: Float64Array;
  peakStartNs: Float64Array;
  peakDurationNs: Float64Array;
  key: Float64Array;
  busy: Float32Array;
  items: Uint32Array;
  label: Uint32Array;
  row: Uint16Array;
  flags: Uint16Array;
}

export interface Samples {
  type: "samples";
  count: number;
  firstNs: Float64Array;
  lastNs: Float64Array;
  min: Float64Array;
  max: Float64Array;
  lastValue: Float64Array;
  samples: Uint32Array;
}

export interface TimelineReply {
  bucketNs: number;
  sites: Map<number, Site>;
  locks: Map<number, Lock>;
  labels: string[];
  gaps: Gap[];
  lanes: Map<string, Marks | Samples>;
}

interface Header {
  bucket_ns: number;
  sites: Site[];
  locks?: Lock[];
  labels: string[];
  gaps: Gap[];
  lanes: { id: string; count: number; offset: number; has_hidden_rows: boolean }[];
}

interface ColumnType<T> {
  new (buffer: ArrayBuffer, offset: number, length: number): T;
  BYTES_PER_ELEMENT: number;
}

function requireBytes(buffer: ArrayBuffer, sizeBytes: number): void {
  if (buffer.byteLength < sizeBytes) throw new Error("The timeline reply is cut short.");
}

function decodeLane(buffer: ArrayBuffer, dataOffset: number, lane: Header["lanes"][number]) {
  const { count } = lane;
  let offset = dataOffset + lane.offset;
  const column = <T>(Type: ColumnType<T>): T => {
    const start = offset;
    offset += count * Type.BYTES_PER_ELEMENT;
    requireBytes(buffer, offset);
    return new Type(buffer, start, count);
  };
  if (lane.id.startsWith("p")) {
    return {
      type: "samples",
      count,
      firstNs: column(Float64Array),
      lastNs: column(Float64Array),
      min: column(Float64Array),
      max: column(Float64Array),
      lastValue: column(Float64Array),
      samples: column(Uint32Array),
    } satisfies Samples;
  }
  return {
    type: "marks",
    count,
    hasHiddenRows: lane.has_hidden_rows,
    startNs: column(Float64Array),
    endNs: column(Float64Array),
    peakStartNs: column(Float64Array),
    peakDurationNs: column(Float64Array),
    key: column(Float64Array),
    busy: column(Float32Array),
    items: column(Uint32Array),
    label: column(Uint32Array),
    row: column(Uint16Array),
    flags: column(Uint16Array),
  } satisfies Marks;
}

/** The columns are views of `buffer`; nothing is copied. */
export function decodeTimeline(buffer: ArrayBuffer): TimelineReply {
  requireBytes(buffer, 4);
  const headerBytes = new DataView(buffer).getUint32(0, true);
  requireBytes(buffer, 4 + headerBytes);
  const text = new TextDecoder().decode(new Uint8Array(buffer, 4, headerBytes));
  const header: Header = JSON.parse(text);
  const dataOffset = Math.ceil((4 + headerBytes) / 8) * 8;
  return {
    bucketNs: header.bucket_ns,
    sites: new Map(header.sites.map((site) => [site.id, site])),
    locks: new Map(header.locks?.map((lock) => [lock.id, lock])),
    labels: header.labels,
    gaps: header.gaps,
    lanes: new Map(header.lanes.map((lane) => [lane.id, decodeLane(buffer, dataOffset, lane)])),
  };
}

/** The first index in [begin, end) for which `isBefore` is false. */
export function partitionPoint(begin: number, end: number, isBefore: (i: number) => boolean) {
  let [low, high] = [begin, end];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The indices [begin, end) of the marks of a row that touch [fromNs, toNs]. */
export function marksIn(marks: Marks, row: number, fromNs: number, toNs: number): [number, number] {
  const rows = marks.row;
  const begin = partitionPoint(
    0,
    marks.count,
    (i) => rows[i] < row || (rows[i] === row && marks.endNs[i] < fromNs),
  );
  const end = partitionPoint(
    begin,
    marks.count,
    (i) => rows[i] === row && marks.startNs[i] <= toNs,
  );
  return [begin, end];
}

/** 0 debug, 1 info, 2 warning, 3 error. */
export function severityOf(flags: number): number {
  return (flags >> 1) & 3;
}
