import type { Params } from "../../api/client";
import { formatDuration } from "../../format";
import { figureColumn } from "../common/columns";
import { Badge } from "../common/controls";
import { NothingInScope } from "../common/scope";
import { Empty, Loaded } from "../common/states";
import { type Column, Table } from "../common/Table";
import { useReport } from "../common/useReport";
import type { Explanation } from "../why/causes";
import { Explained } from "../why/Explained";
import { type Cycle, EARLY_PERIODS, LATE_PERIODS, type Loop, type Stretch } from "./loop";
import { chosen, formatMoment, goTo, goToCycle, isChosen, onLoopThread } from "./loopView";

/** Without a cycle, it is an underrun that the driver reported. */
type Row = Stretch & { cycle?: Cycle };

const CAUSES = { ran_long: "ran long", called_late: "called late", unknown: "" };

function verdict({ cycle }: Row) {
  const note = !cycle
    ? "from the driver"
    : cycle.kind === "unknown"
      ? "events are missing"
      : CAUSES[cycle.cause ?? "unknown"];
  return (
    <>
      <Badge kind={cycle?.kind ?? "report"} /> {note}
    </>
  );
}

const timeText = (ns?: number | null) => (ns == null ? "–" : formatDuration(ns));

const COLUMNS: Column<Row>[] = [
  figureColumn("Start", (row) => formatMoment(row.time_ns), { widthPx: 100 }),
  { title: "Verdict", cell: verdict },
  figureColumn("Cycle", ({ cycle }) => timeText(cycle?.duration_ns), { widthPx: 72 }),
  figureColumn("Work", ({ cycle }) => timeText(cycle?.work_ns), { widthPx: 72 }),
];

function WhyUnderrun({ params }: { params: Params }) {
  const report = useReport<Explanation>("why", params);
  return (
    <Loaded report={report}>
      {(answer, asked) => <Explained key={JSON.stringify(asked)} answer={answer} isBesideList />}
    </Loaded>
  );
}

/** Late and early cycles in time order, and why the chosen one was late. */
export function Glitches({ loop, asked }: { loop: Loop; asked: Params }) {
  const rows: Row[] = [
    ...loop.events.map((cycle) => ({ ...cycle, cycle })),
    ...loop.driver_reports.map(({ time_ns }) => onLoopThread(loop, time_ns, 0)),
  ].sort((a, b) => a.time_ns - b.time_ns);
  if (rows.length === 0) return <NothingInScope title="No underruns or overruns" />;
  const index = chosen.value?.index;
  const { zone, track } = asked;
  const which = zone ? { zone, period: loop.period_ns, track } : { "loop-id": loop.loop_id };
  return (
    <div class="panel-columns loop-glitches">
      <Table
        label="Glitches"
        columns={COLUMNS}
        rows={rows}
        isCurrent={isChosen}
        onActivate={(row) => (row.cycle ? goToCycle(loop, row.cycle) : goTo(loop, row))}
      />
      {index === undefined ? (
        <Empty title={loop.underruns > 0 ? "Click an underrun to see why" : "No underruns"}>
          An underrun is a cycle of over {LATE_PERIODS} periods, and an overrun one of under{" "}
          {EARLY_PERIODS}.
        </Empty>
      ) : (
        <WhyUnderrun params={{ ...which, index }} />
      )}
    </div>
  );
}
