import type { PlotUnit, Warning } from "../../api/layout";
import {
  formatBytes,
  formatCount,
  formatDuration,
  formatMean,
  formatPlotValue,
} from "../../format";
import { frameSetParams } from "../../frames/frameSet";
import { status } from "../../state/capture";
import { choiceSetting, textSetting } from "../../state/settings";
import { range } from "../../state/view";
import { figureColumn, textColumn, timeColumn } from "../common/columns";
import { Choice, ShareBar, TextBox, ZoneName } from "../common/controls";
import { useRowLimit } from "../common/rowLimit";
import { NothingInScope, scopeParams, ThreadPicker } from "../common/scope";
import { Footer, Loaded } from "../common/states";
import { type Column, Table } from "../common/Table";
import { counted, formatShare, fullName, type Named, shareOf } from "../common/text";
import { useReport } from "../common/useReport";
import { ZoneActions } from "../common/ZoneActions";
import { type Group, Groups } from "./Groups";
import "./top.css";

interface ZoneRow extends Named {
  kind: "zone" | "time";
  depth?: number;
  calls: number;
  mean_ns: number;
  max_ns: number;
  self_mean_ns: number;
  self_max_ns: number;
}

interface Counter extends Named {
  unit: PlotUnit;
  mean: number;
  min: number;
  max: number;
  capacity_bytes?: number | null;
  pool_share?: number | null;
}

interface Top {
  set: string | null;
  frames: number;
  first_frame?: number;
  last_frame?: number;
  frame_mean_ns?: number;
  frame_max_ns?: number;
  zones: ZoneRow[];
  counters: Counter[];
  memory: Counter[];
  hidden_rows: number;
  warnings: Warning[];
}

const SHAPES = { flat: "Flat", tree: "Tree" };
const SPANS = { last: "Last 60 frames", all: "All frames" };
const INDENT_PX = 14;
const TREE_DEPTH = 8;

const shape = choiceSetting("top.shape", SHAPES);
const span = choiceSetting("top.frames", SPANS);
const order = choiceSetting("top.sort", ["inclusive", "exclusive", "max", "calls", "name"]);
const group = textSetting("top.group");
const filter = textSetting("top.filter");

function sortBy(key: typeof order.value): Column<ZoneRow>["sort"] {
  return {
    order: order.value !== key ? undefined : key === "name" ? "ascending" : "descending",
    apply: () => {
      order.value = key;
    },
  };
}

function zoneColumns(frameNs: number): Column<ZoneRow>[] {
  const nameCell = (row: ZoneRow) => (
    <span class="name-cell" style={{ paddingLeft: `${INDENT_PX * (row.depth ?? 0)}px` }}>
      <ZoneName zone={row} />
      {row.kind === "zone" && <ZoneActions zone={row} />}
    </span>
  );
  return [
    { title: "Zone", sort: sortBy("name"), cell: nameCell },
    figureColumn("Calls", (row) => formatMean(row.calls), { widthPx: 70, sort: sortBy("calls") }),
    {
      title: "Of a frame",
      hint: "The mean inclusive time, over the mean frame",
      widthPx: 124,
      cell: (row) => <ShareBar share={shareOf(row.mean_ns, frameNs)} />,
    },
    timeColumn("Incl avg", (row) => row.mean_ns, { widthPx: 80, sort: sortBy("inclusive") }),
    timeColumn("Incl max", (row) => row.max_ns, { widthPx: 80, sort: sortBy("max") }),
    timeColumn("Excl avg", (row) => row.self_mean_ns, { widthPx: 80, sort: sortBy("exclusive") }),
    timeColumn("Excl max", (row) => row.self_max_ns, { widthPx: 80 }),
  ];
}

function counterName({ capacity_bytes, pool_share, ...counter }: Counter): string {
  if (!capacity_bytes || typeof pool_share !== "number") return fullName(counter);
  return `${fullName(counter)}: ${formatShare(pool_share)} of ${formatBytes(capacity_bytes)}`;
}

function counterValue(value: number, unit: PlotUnit): string {
  const isMeanCount = unit === "number" && Math.abs(value) < 1e15 && !Number.isInteger(value);
  return isMeanCount ? formatMean(value) : formatPlotValue(value, unit);
}

const COUNTERS: Column<Counter>[] = [
  textColumn("Counter", counterName),
  ...(["Mean", "Min", "Max"] as const).map((title) =>
    figureColumn(
      title,
      (row: Counter) => counterValue(row[title.toLowerCase() as Lowercase<typeof title>], row.unit),
      { widthPx: 78 },
    ),
  ),
];

function framesText(top: Top): string {
  if (top.set === null)
    return `No frames are marked, so figures are per second, over ${formatCount(top.frames)}`;
  const [first, last] = [top.first_frame ?? 0, top.last_frame ?? 0].map(formatCount);
  const [mean, longest] = [top.frame_mean_ns ?? 0, top.frame_max_ns ?? 0].map(formatDuration);
  if (top.frames === 1) return `Frame ${first}, ${mean}`;
  return `Per frame, over ${counted(top.frames, "frame")} (${first} to ${last}); mean ${mean}, longest ${longest}`;
}

function Tables({ top, showMore }: { top: Top; showMore?: () => void }) {
  const counters = [...top.counters, ...top.memory];
  if (top.frames === 0) return <NothingInScope title="No frame starts here" />;
  return (
    <>
      <div class="panel-columns">
        {top.zones.length + counters.length === 0 && (
          <NothingInScope title="Nothing in these frames" />
        )}
        {top.zones.length > 0 && (
          <Table label="Zones" columns={zoneColumns(top.frame_mean_ns ?? 0)} rows={top.zones} />
        )}
        {counters.length > 0 && <Table label="Counters" columns={COUNTERS} rows={counters} />}
      </div>
      <Footer warnings={top.warnings} onMore={top.hidden_rows > 0 ? showMore : undefined}>
        {framesText(top)}
        {top.hidden_rows > 0 && `; ${counted(top.hidden_rows, "zone")} left out`}
      </Footer>
    </>
  );
}

export function TopPanel() {
  const [limit, showMore] = useRowLimit();
  const groups = useReport<{ groups: Group[] }>("groups", {}).answer?.data.groups ?? [];
  const choosesSpan = !range.value && !status.value?.live;
  const report = useReport<Top>("top", {
    ...scopeParams(),
    ...frameSetParams(),
    last: choosesSpan && span.value === "all" ? 0 : null,
    tree: shape.value === "tree",
    depth: shape.value === "tree" && TREE_DEPTH,
    sort: order.value,
    group: group.value || null,
    filter: filter.value || null,
    limit,
  });
  return (
    <div class="top">
      {(groups.length > 0 || group.value) && <Groups groups={groups} chosen={group} />}
      <div class="panel-content">
        <div class="panel-tools">
          <Choice label="Shape" options={SHAPES} setting={shape} />
          {choosesSpan && <Choice label="Frames" options={SPANS} setting={span} />}
          <TextBox label="Filter names" placeholder="Filter by name" text={filter} />
          <ThreadPicker />
        </div>
        <Loaded report={report}>{(top) => <Tables top={top} showMore={showMore} />}</Loaded>
      </div>
    </div>
  );
}
