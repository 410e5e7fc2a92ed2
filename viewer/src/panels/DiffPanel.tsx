import type { PlotUnit, Warning } from "../api/layout";
import type { Change, GroupDiff, Percentile } from "../api/transactions";
import { formatDuration, formatPlotValue } from "../format";
import { choiceSetting, textSetting } from "../state/settings";
import { ChangeCell, signedShare } from "./common/ChangeCell";
import { figureColumn } from "./common/columns";
import { Badge, Choice, Text, TextBox, ZoneName } from "./common/controls";
import { useRowLimit } from "./common/rowLimit";
import { rangeParams } from "./common/scope";
import { Empty, Footer, Loaded } from "./common/states";
import { type Column, Table } from "./common/Table";
import { clipped, counted, fullName, type Named } from "./common/text";
import { useReport } from "./common/useReport";
import { ZoneActions } from "./common/ZoneActions";

type Side = Partial<Record<Percentile | `${Percentile}_ns` | "count", number | null>> | null;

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
  transactions: GroupDiff[];
  hidden_rows: number;
  warnings: Warning[];
}

type Row = Compared & { of: "frames" | "zone" | "counter" | "transaction" };

const ROWS = { changed: "Changes", all: "Everything" };

const shown = choiceSetting("diff.show", ROWS);
const filter = textSetting("diff.filter");

function changeColumn(title: string, key: Percentile | "calls"): Column<Row> {
  const figure = ({ unit, of }: Row, side: Side) => {
    const value =
      key === "calls" ? side?.count : side?.[of === "counter" ? key : (`${key}_ns` as const)];
    if (value == null) return "–";
    return formatPlotValue(value, key === "calls" ? "number" : of === "counter" ? unit : "ns");
  };
  const cell = (row: Row) => (
    <ChangeCell
      before={figure(row, row.baseline)}
      after={figure(row, row.current)}
      change={row.changes?.[key]}
      isNeutral={row.of === "counter"}
    />
  );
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

function transactionRow(group: GroupDiff): Row {
  const changed = group.status !== "same" && group.status !== "unclear";
  return { ...group, of: "transaction", changed, group_was_off: false };
}

function Comparison({ diff, showMore }: { diff: Diff; showMore?: () => void }) {
  const all = [
    ...diff.frame_sets.map((row): Row => ({ ...row, of: "frames" })),
    ...diff.transactions.map(transactionRow),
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
