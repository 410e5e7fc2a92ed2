import type { Warning } from "../api/layout";
import { formatCount, formatDuration } from "../format";
import { choiceSetting, textSetting } from "../state/settings";
import { Choice, ShareBar, Text, TextBox, ZoneName } from "./common/controls";
import { EarlierZones } from "./common/EarlierZones";
import { useRowLimit } from "./common/rowLimit";
import { NothingInScope, scopeParams, ThreadPicker } from "./common/scope";
import { Footer, Loaded } from "./common/states";
import { type Column, Table } from "./common/Table";
import { shareOf, shortLocation, shownOf, sourceLocation } from "./common/text";
import { useReport } from "./common/useReport";
import { ZoneActions } from "./common/ZoneActions";
import { showMatches } from "./search/searchView";

const GROUPINGS = { name: "Name", site: "Site", path: "Path", label: "Label", thread: "Thread" };
type Grouping = keyof typeof GROUPINGS;
const DURATIONS = ["total", "self", "mean", "min", "p50", "p90", "p99", "max"] as const;
const SORT_KEYS = [...DURATIONS, "count", "name"] as const;
type Duration = (typeof DURATIONS)[number];
type SortKey = (typeof SORT_KEYS)[number];

interface StatsRow extends Record<`${Duration}_ns`, number> {
  name: string;
  path: string;
  count: number;
  label?: string;
  thread?: string;
  file?: string;
  line?: number;
}

interface Stats {
  zones: StatsRow[];
  all_self_ns: number;
  hidden_rows: number;
  warnings: Warning[];
}

const grouping = choiceSetting("stats.by", GROUPINGS);
const sortKey = choiceSetting("stats.sort", SORT_KEYS);
const filter = textSetting("stats.filter");

// The server sorts, because it alone has the rows beyond the limit.
function sortBy(key: SortKey): NonNullable<Column<StatsRow>["sort"]> {
  const order = key === "name" ? "ascending" : "descending";
  return {
    order: sortKey.value === key ? order : undefined,
    apply: () => {
      sortKey.value = key;
    },
  };
}

function duration(key: Duration, title: string, hint: string): Column<StatsRow> {
  const cell = (row: StatsRow) => formatDuration(row[`${key}_ns`]);
  return { title, hint, widthPx: 92, numeric: true, sort: sortBy(key), cell };
}

/** A figure that leads to the zones which reach it. */
function outliers(key: Duration, title: string, hint: string): Column<StatsRow> {
  const cell = (row: StatsRow) => (
    <button
      type="button"
      class="figure-link"
      title="Find the zones that took this long"
      onClick={() => showMatches(row.label || row.name, row[`${key}_ns`])}
    >
      {formatDuration(row[`${key}_ns`])}
    </button>
  );
  return { ...duration(key, title, hint), cell };
}

function nameCell(row: StatsRow, by: Grouping) {
  if (by === "path") return <Text text={row.path || "(no path)"} />;
  return (
    <span class="name-cell">
      <ZoneName zone={row} label={row.label} />
      <ZoneActions zone={row} label={row.label} />
    </span>
  );
}

function sourceCell({ file = "", line = 0 }: StatsRow) {
  return <bdi title={sourceLocation(file, line)}>{shortLocation(file, line) || "–"}</bdi>;
}

const GROUPING_COLUMNS: Partial<Record<Grouping, Column<StatsRow>[]>> = {
  site: [{ title: "Source", widthPx: 170, cell: sourceCell }],
  thread: [{ title: "Thread", widthPx: 170, cell: (row) => <Text text={row.thread ?? ""} /> }],
};

function columnsFor(by: Grouping, allSelfNs: number): Column<StatsRow>[] {
  const tail = by === "path" ? duration : outliers;
  return [
    {
      title: by === "path" ? "Path" : "Zone",
      sort: sortBy("name"),
      cell: (row) => nameCell(row, by),
    },
    ...(GROUPING_COLUMNS[by] ?? []),
    {
      title: "Count",
      widthPx: 104,
      numeric: true,
      sort: sortBy("count"),
      cell: (row) => formatCount(row.count),
    },
    duration("total", "Total", "With the children"),
    duration("self", "Self", "Without the children"),
    {
      title: "Self %",
      hint: "Of the self time of all zones, whatever the filter",
      widthPx: 132,
      cell: (row) => <ShareBar share={shareOf(row.self_ns, allSelfNs)} />,
    },
    duration("mean", "Mean", "Total over count"),
    duration("min", "Min", "The shortest"),
    duration("p50", "Median", "Half are no longer than this"),
    duration("p90", "p90", "90% are no longer than this"),
    tail("p99", "p99", "99% are no longer than this"),
    tail("max", "Max", "The longest"),
  ];
}

export function StatsPanel() {
  const [limit, showMore] = useRowLimit();
  const report = useReport<Stats>("stats", {
    ...scopeParams(),
    by: grouping.value,
    sort: sortKey.value,
    filter: filter.value || undefined,
    limit,
  });
  return (
    <>
      <div class="panel-tools">
        <Choice label="Group by" options={GROUPINGS} setting={grouping} />
        <TextBox label="Filter zones" placeholder="Filter by name" text={filter} />
        <ThreadPicker />
      </div>
      <EarlierZones />
      <Loaded report={report}>
        {({ zones, all_self_ns, hidden_rows, warnings }, asked) =>
          zones.length === 0 ? (
            <NothingInScope title={asked.filter ? "No zone matches" : "No finished zones"} />
          ) : (
            <>
              <Table
                label="Statistics"
                columns={columnsFor(asked.by as Grouping, all_self_ns)}
                rows={zones}
              />
              <Footer warnings={warnings} onMore={hidden_rows > 0 ? showMore : undefined}>
                {shownOf(zones.length, zones.length + hidden_rows, "row")}
              </Footer>
            </>
          )
        }
      </Loaded>
    </>
  );
}
