import { type LockEvent, placeOfLockUse } from "../../api/item";
import type { Warning } from "../../api/layout";
import { formatDuration } from "../../format";
import { choiceSetting, textSetting } from "../../state/settings";
import { reveal } from "../../state/view";
import { whoAndWhere } from "../../timeline/activityTip";
import { countColumn, figureColumn, textColumn, timeColumn } from "../common/columns";
import { Badge, Choice, TextBox } from "../common/controls";
import { useRowLimit } from "../common/rowLimit";
import { NothingInScope, scopeParams, ThreadPicker } from "../common/scope";
import { Footer, Loaded } from "../common/states";
import { type Column, Table } from "../common/Table";
import { counted, formatShare, fullName, type Named } from "../common/text";
import { useReport } from "../common/useReport";

interface Times {
  count: number;
  total_ns: number;
  p99_ns: number;
  max_ns: number;
}

interface Waiter extends Omit<Times, "p99_ns"> {
  thread: string;
  holder: string | null;
}

interface Waited extends Named {
  waits: Times;
  timeouts: number;
  waiters: Waiter[];
}

interface LockRow extends Waited {
  acquisitions: number;
  contended_share: number | null;
  holds: Times;
}

type Condition = Waited & { notifications: number };
type OpenEvent = LockEvent & { is_deadlocked?: boolean };

interface Locks {
  locks: LockRow[];
  conditions: Condition[];
  longest_waits: LockEvent[];
  open: OpenEvent[];
  hidden_rows: number;
  warnings: Warning[];
}

const SECTIONS = {
  locks: "Locks",
  longest: "Longest waits",
  waiters: "Who made whom wait",
  conditions: "Conditions",
  open: "Open at the end",
};
const LONGEST_WAITS = 50;

const section = choiceSetting("locks.show", SECTIONS);
const filter = textSetting("locks.filter");

const WAITS: Column<Waited>[] = [
  timeColumn("Waited", (row) => row.waits.total_ns),
  timeColumn("p99 wait", (row) => row.waits.p99_ns),
  timeColumn("Max wait", (row) => row.waits.max_ns),
];

const LOCKS: Column<LockRow>[] = [
  textColumn("Lock", fullName),
  countColumn("Acquired", (row) => row.acquisitions),
  figureColumn("Contended", (row) =>
    row.contended_share === null ? "–" : formatShare(row.contended_share),
  ),
  ...WAITS,
  timeColumn("Held", (row) => row.holds.total_ns),
  timeColumn("p99 hold", (row) => row.holds.p99_ns),
  timeColumn("Max hold", (row) => row.holds.max_ns),
];

const CONDITIONS: Column<Condition>[] = [
  textColumn("Condition", fullName),
  countColumn("Notified", (row) => row.notifications),
  countColumn("Waits", (row) => row.waits.count),
  countColumn("Timeouts", (row) => row.timeouts),
  ...WAITS,
];

const WAITERS: Column<Waiter & { lock: Named }>[] = [
  textColumn("Lock", (row) => fullName(row.lock)),
  textColumn("Waiter", (row) => row.thread),
  textColumn("Holder", (row) => row.holder ?? "not recorded"),
  countColumn("Waits", (row) => row.count),
  timeColumn("Waited", (row) => row.total_ns),
  timeColumn("Max wait", (row) => row.max_ns),
];

const EVENTS: Column<OpenEvent>[] = [
  figureColumn(
    "Duration",
    (row) => `${row.finished ? "" : "≥ "}${formatDuration(row.duration_ns)}`,
  ),
  {
    title: "Kind",
    widthPx: 130,
    cell: (row) => (
      <Badge kind={row.is_deadlocked ? "deadlocked" : row.action.replaceAll("_", " ")} />
    ),
  },
  textColumn("Lock", (row) => fullName(row.lock)),
  textColumn("Thread", whoAndWhere),
  textColumn("Holder", ({ holder, action }) =>
    holder ? whoAndWhere(holder) : action === "hold" ? "" : "not recorded",
  ),
];

function Section({ answer }: { answer: Locks }) {
  const label = SECTIONS[section.value];
  const table = <Row,>(columns: Column<Row>[], rows: Row[], onActivate?: (row: Row) => void) =>
    rows.length === 0 ? (
      <NothingInScope title="None" />
    ) : (
      <Table label={label} columns={columns} rows={rows} onActivate={onActivate} />
    );
  const go = (event: LockEvent) => reveal(placeOfLockUse(event));
  switch (section.value) {
    case "locks":
      return table(LOCKS, answer.locks, ({ name }) => {
        filter.value = name;
        section.value = "longest";
      });
    case "conditions":
      return table(CONDITIONS, answer.conditions);
    case "waiters": {
      const pairs = answer.locks.flatMap((lock) => lock.waiters.map((row) => ({ ...row, lock })));
      return table(
        WAITERS,
        pairs.sort((a, b) => b.total_ns - a.total_ns),
      );
    }
    default:
      return table(EVENTS, section.value === "open" ? answer.open : answer.longest_waits, go);
  }
}

function Deadlock() {
  const show = () => {
    section.value = "open";
  };
  return (
    <p class="panel-note" role="note">
      <b>Threads are deadlocked.</b>
      <button type="button" class="panel-link" onClick={show}>
        Show them
      </button>
    </p>
  );
}

export function LocksPanel() {
  const [limit, showMore] = useRowLimit();
  const params = { ...scopeParams(), filter: filter.value || null, longest: LONGEST_WAITS, limit };
  const report = useReport<Locks>("locks", params);
  return (
    <>
      <div class="panel-tools">
        <Choice label="Show" options={SECTIONS} setting={section} />
        <TextBox label="Filter locks" placeholder="Filter by name" text={filter} />
        <ThreadPicker />
      </div>
      <Loaded report={report}>
        {(answer) => (
          <>
            {answer.open.some((event) => event.is_deadlocked) && <Deadlock />}
            <Section answer={answer} />
            <Footer
              warnings={answer.warnings}
              onMore={answer.hidden_rows > 0 ? showMore : undefined}
            >
              {counted(answer.locks.length, "lock")},{" "}
              {counted(answer.conditions.length, "condition")}
              {answer.hidden_rows > 0 && `; ${counted(answer.hidden_rows, "row")} left out`}
            </Footer>
          </>
        )}
      </Loaded>
    </>
  );
}
