import type { PlotUnit, Warning } from "../api/layout";
import { formatCount, formatDuration, formatPlotValue } from "../format";
import { choiceSetting, textSetting } from "../state/settings";
import { figureColumn } from "./common/columns";
import { Badge, Choice, Text, TextBox, ZoneName } from "./common/controls";
import { useRowLimit } from "./common/rowLimit";
import { rangeParams } from "./common/scope";
import { Empty, Footer, Loaded } from "./common/states";
import { type Column, Table } from "./common/Table";
import { clipped, counted, fullName, type Named } from "./common/text";
import { useReport } from "./common/useReport";
import { ZoneActions } from "./common/ZoneActions";

type Percentile = "p50" | "p90" | "p99";
type Side = Partial<Record<Percentile | `${Percentile}_ns` | "count", number>> | null;

interface Change {
  change: number | null;
  verdict: "up" | "down" | "same" | "noise" | "too_few";
}

interface Compared extends Named {
  status: string;
  changed: boolean;
  group_was_off: boolean;
  impact_ns?: number;
  unit?: PlotUnit;
  baseline: Side;
  current: Side;
  changes: Partial<Record<Percentile | "calls", Change>> | null;
}

interface Diff {
  baseline: { name: string };
  threshold: number;
  common_change: number | null;
  frame_sets: Compared[];
  zones: Compared[];
  counters: Compared[];
  hidden_rows: number;
  warnings: Warning[];
}

type Row = Compared & { of: "frames" | "zone" | "counter" };

const ROWS = { changed: "Changes", all: "Everything" };
const VERDICTS = {
  up: "A real rise",
  down: "A real fall",
  same: "Within the threshold",
  noise: "It may be noise",
  too_few: "Too few values to tell",
};

const shown = choiceSetting("diff.show", ROWS);
const filter = textSetting("diff.filter");

function signedShare(change: number): string {
  return `${change < 0 ? "−" : "+"}${formatCount(Math.abs(100 * change))}%`;
}

function changeColumn(title: string, key: Percentile | "calls"): Column<Row> {
  const figure = ({ unit, of }: Row, side: Side) => {
    const value =
      key === "calls" ? side?.count : side?.[of === "counter" ? key : (`${key}_ns` as const)];
    if (value === undefined) return "–";
    return formatPlotValue(value, key === "calls" ? "number" : of === "counter" ? unit : "ns");
  };
  const cell = (row: Row) => {
    const change = row.changes?.[key];
    const verdict = change?.verdict;
    // More of a counter is not worse.
    const trend =
      row.of === "counter" && (verdict === "up" || verdict === "down") ? "moved" : verdict;
    return (
      <span class="diff-change" title={verdict && VERDICTS[verdict]}>
        <span class="panel-dim">{figure(row, row.baseline)} →</span> {figure(row, row.current)}
        <b data-trend={trend}>{typeof change?.change === "number" && signedShare(change.change)}</b>
      </span>
    );
  };
  return figureColumn(title, cell, { widthPx: 208 });
}

function nameCell(row: Row) {
  return (
    <span class="name-cell">
      {row.of === "zone" ? <ZoneName zone={row} /> : <Text text={fullName(row)} />}
      {row.of !== "zone" && <Badge kind={row.of} />}
      {row.group_was_off && <Badge kind="group was off" />}
      {row.of === "zone" && row.current && <ZoneActions zone={row} />}
    </span>
  );
}

const COLUMNS: Column<Row>[] = [
  { title: "Status", widthPx: 104, cell: (row) => <Badge kind={row.status.replace("_", " ")} /> },
  { title: "Name", cell: nameCell },
  figureColumn(
    "Impact",
    ({ impact_ns: ns }) => (ns === undefined ? "" : `${ns > 0 ? "+" : ""}${formatDuration(ns)}`),
    { hint: "The time that it gained or lost; for a zone, self time" },
  ),
  changeColumn("Median", "p50"),
  changeColumn("p90", "p90"),
  changeColumn("p99", "p99"),
  changeColumn("Count", "calls"),
];

function Comparison({ diff, showMore }: { diff: Diff; showMore?: () => void }) {
  const all = [
    ...diff.frame_sets.map((row): Row => ({ ...row, of: "frames" })),
    ...diff.zones.map((row): Row => ({ ...row, of: "zone" })),
    ...diff.counters.map((row): Row => ({ ...row, of: "counter" })),
  ].sort((a, b) => Number(b.changed) - Number(a.changed));
  const rows = shown.value === "all" ? all : all.filter((row) => row.status !== "same");
  const common = diff.common_change ?? 0;
  return (
    <>
      {Math.abs(common) > diff.threshold / 2 && (
        <p class="panel-note" role="note">
          The median zone moved by {signedShare(common)}, so the machine's speed may have differed.
        </p>
      )}
      {rows.length === 0 ? (
        <Empty title="Nothing has changed beyond noise" />
      ) : (
        <Table label="Differences" columns={COLUMNS} rows={rows} />
      )}
      <Footer warnings={diff.warnings} onMore={diff.hidden_rows > 0 ? showMore : undefined}>
        {counted(all.filter((row) => row.changed).length, "change")} from{" "}
        {clipped(diff.baseline.name)}
        {diff.hidden_rows > 0 && `; ${counted(diff.hidden_rows, "row")} left out`}
      </Footer>
    </>
  );
}

export function DiffPanel() {
  const [limit, showMore] = useRowLimit();
  const params = { ...rangeParams(), all: shown.value === "all", filter: filter.value || null };
  const report = useReport<Diff>("diff", { ...params, limit });
  return (
    <>
      <div class="panel-tools">
        <Choice label="Show" options={ROWS} setting={shown} />
        <TextBox label="Filter names" placeholder="Filter by name" text={filter} />
      </div>
      <Loaded report={report}>{(diff) => <Comparison diff={diff} showMore={showMore} />}</Loaded>
    </>
  );
}
