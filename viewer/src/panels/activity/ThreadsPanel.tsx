import type { StateTimes } from "../../api/item";
import type { Warning } from "../../api/layout";
import { isOfGoroutine } from "../../api/states";
import { formatDuration } from "../../format";
import { layout, reveal } from "../../state/view";
import { countColumn, figureColumn, textColumn, timeColumn } from "../common/columns";
import { useRowLimit } from "../common/rowLimit";
import { SplitBar, stateParts } from "../common/SplitBar";
import { NothingInScope, rangeParams } from "../common/scope";
import { Footer, Loaded } from "../common/states";
import { type Column, Table } from "../common/Table";
import { shareOf, shownOf } from "../common/text";
import { useReport } from "../common/useReport";

interface Thread extends StateTimes {
  track_id: number;
  thread: string;
  preemptions: number;
  migrations: number;
  longest_preemption: { start_ns: number; duration_ns: number } | null;
  cores: { core: number; running_ns: number }[];
}

interface Threads {
  threads: Thread[];
  hidden_rows: number;
  warnings: Warning[];
}

function longestCell({ track_id, longest_preemption: longest }: Thread) {
  if (!longest) return "–";
  const { start_ns: startNs, duration_ns: durationNs } = longest;
  return (
    <button
      type="button"
      class="panel-link"
      onClick={() => reveal({ lane: `t${track_id}`, row: 1, startNs, durationNs })}
    >
      {formatDuration(durationNs)}
    </button>
  );
}

function coresText({ cores, running_ns }: Thread): string {
  return [...cores]
    .sort((a, b) => b.running_ns - a.running_ns)
    .map((core) => `${core.core} (${Math.round(100 * shareOf(core.running_ns, running_ns))}%)`)
    .join(", ");
}

const columnsFor = (hasGoroutines: boolean): Column<Thread>[] => [
  textColumn("Thread", (row) => row.thread, hasGoroutines ? 280 : 180),
  { title: "States", cell: (row) => <SplitBar parts={stateParts(row)} /> },
  timeColumn("Running", (row) => row.running_ns),
  timeColumn(hasGoroutines ? "Runnable" : "Preempted", (row) => row.preempted_ns, {
    hint: "It could run, but had no core",
  }),
  timeColumn("Sleeping", (row) => row.sleeping_ns),
  ...(hasGoroutines ? [timeColumn<Thread>("Syscall", (row) => row.syscall_ns)] : []),
  countColumn("Preemptions", (row) => row.preemptions, { widthPx: 104 }),
  figureColumn("Longest", longestCell, { hint: "The longest preemption" }),
  countColumn("Migrations", (row) => row.migrations, { hint: "Returns on another core" }),
  textColumn("Cores", coresText),
];
const THREAD_COLUMNS = columnsFor(false);
const GOROUTINE_COLUMNS = columnsFor(true);

export function ThreadsPanel() {
  const [limit, showMore] = useRowLimit();
  const report = useReport<Threads>("threads", { ...rangeParams(), limit });
  const columns = layout.value?.lanes.some(isOfGoroutine) ? GOROUTINE_COLUMNS : THREAD_COLUMNS;
  return (
    <Loaded report={report}>
      {({ threads, hidden_rows, warnings }) =>
        threads.length === 0 ? (
          <NothingInScope title="No thread's state is known" />
        ) : (
          <>
            <Table label="Threads" columns={columns} rows={threads} />
            <Footer warnings={warnings} onMore={hidden_rows > 0 ? showMore : undefined}>
              {shownOf(threads.length, threads.length + hidden_rows, "thread")}
            </Footer>
          </>
        )
      }
    </Loaded>
  );
}
