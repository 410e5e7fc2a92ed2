import { formatBytes, formatDuration } from "../../format";
import { countColumn, figureColumn, textColumn } from "../common/columns";
import { Badge } from "../common/controls";
import { Empty } from "../common/states";
import { type Column, Table } from "../common/Table";
import type { Loop, ViolationGroup } from "./loop";
import { formatMoment, goTo, isChosen } from "./loopView";

function amount({ kind }: ViolationGroup, ns: number, bytes: number): string {
  return kind === "lock" || kind === "sleep" ? formatDuration(ns) : formatBytes(bytes);
}

const COLUMNS: Column<ViolationGroup>[] = [
  { title: "Kind", widthPx: 100, cell: (row) => <Badge kind={row.kind} /> },
  textColumn("Name", (row) => row.name || "seen only by the scheduler"),
  countColumn("Count", (row) => row.count),
  figureColumn("Total", (row) => amount(row, row.total_ns, row.total_bytes)),
  figureColumn("Worst", (row) => amount(row, row.worst.duration_ns, row.worst.size_bytes)),
  figureColumn("At", (row) => formatMoment(row.worst.time_ns), { widthPx: 110 }),
  textColumn("Thread", (row) => row.worst.thread, 140),
  textColumn("In", (row) => row.worst.place),
];

/** A click goes to the worst of a group. */
export function Violations({ loop }: { loop: Loop }) {
  if (loop.violations.length === 0) {
    return (
      <Empty title="No real-time violations were recorded">
        Lock waits, allocations and sleeps inside a cycle are listed here, even if it was on time.
      </Empty>
    );
  }
  return (
    <Table
      label="Real-time violations"
      columns={COLUMNS}
      rows={loop.violations}
      isCurrent={(row) => isChosen(row.worst)}
      onActivate={(row) => goTo(loop, row.worst)}
    />
  );
}
