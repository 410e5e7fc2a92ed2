import { batch, signal } from "@preact/signals";
import { formatDuration } from "../../format";
import { setting, textSetting } from "../../state/settings";
import { reveal } from "../../state/view";
import { Text } from "../common/controls";
import { useRowLimit } from "../common/rowLimit";
import { rangeParams } from "../common/scope";
import { Empty, Footer, Loaded } from "../common/states";
import { type Column, Table } from "../common/Table";
import { shownOf } from "../common/text";
import { useReport } from "../common/useReport";
import { EXAMPLES } from "./examples";
import { parseResult, type Row } from "./result";
import "./sql.css";

const submitted = textSetting("sql.query");
/** What was typed since the last run. */
const edited = setting<string | null>(
  "sql.draft",
  (text) => text ?? null,
  (text) => text,
);
/** Rises so that the same query can be run again. */
const runs = signal(0);

function submit(query: string) {
  batch(() => {
    submitted.value = query;
    edited.value = null;
    runs.value++;
  });
}

function cell(name: string, value: Row[string] | undefined) {
  if (typeof value === "string") return <Text text={value} />;
  if (typeof value !== "number") return <span class="panel-dim">NULL</span>;
  // JSON numbers arrive as doubles.
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    return <span title="Rounded; CAST it AS TEXT for every digit">≈{value}</span>;
  }
  return <span title={name.endsWith("_ns") ? formatDuration(value) : undefined}>{value}</span>;
}

function columnsOf(names: string[], rows: Row[]): Column<Row>[] {
  return names.map((name) => {
    const column = { title: name, cell: (row: Row) => cell(name, row[name]) };
    if (rows.some((row) => typeof row[name] === "string")) return column;
    const longest = Math.max(name.length, ...rows.map((row) => String(row[name]).length));
    return { ...column, numeric: true, widthPx: 32 + 8 * Math.min(longest, 24) };
  });
}

function timeOf(row: Row | undefined): number | null {
  const time = row?.start_ns ?? row?.time_ns;
  return typeof time === "number" ? time : null;
}

function jumpToRow(row: Row) {
  const startNs = timeOf(row);
  if (startNs === null) return;
  const { duration_ns, track_id, depth } = row;
  const time = { startNs, durationNs: typeof duration_ns === "number" ? duration_ns : 0 };
  const isZone = typeof track_id === "number" && typeof depth === "number";
  reveal(isZone ? { ...time, lane: `z${track_id}`, row: depth } : time);
}

function Result({ query }: { query: string }) {
  const [limit, showMore] = useRowLimit();
  const report = useReport("sql", { query, ...rangeParams() }, parseResult);
  return (
    <Loaded report={report}>
      {({ columns, rows }, asked) => {
        const scope = asked.from === undefined ? "" : " in the selected range";
        if (rows.length === 0) return <Empty title={`No rows${scope}`} />;
        const shown = rows.slice(0, limit);
        const hasTimes = timeOf(rows[0]) !== null;
        return (
          <>
            <Table
              label="Result"
              columns={columnsOf(columns, shown)}
              rows={shown}
              onActivate={hasTimes ? jumpToRow : undefined}
            />
            <Footer onMore={shown.length < rows.length ? showMore : undefined}>
              {shownOf(shown.length, rows.length, "row")}
              {scope}
              {hasTimes && "; click one to see it on the timeline"}
            </Footer>
          </>
        );
      }}
    </Loaded>
  );
}

export function SqlPanel() {
  const query = submitted.value.trim();
  const draft = edited.value ?? submitted.value;
  return (
    <div class="sql">
      <div class="sql-editor">
        <div class="panel-tools">
          <button
            type="button"
            class="panel-button panel-primary"
            title="Ctrl+Enter"
            disabled={draft.trim() === ""}
            onClick={() => submit(draft)}
          >
            Run
          </button>
          <select
            class="panel-input"
            aria-label="Examples"
            value=""
            onChange={({ currentTarget }) => {
              submit(currentTarget.value);
              currentTarget.value = "";
            }}
          >
            <option value="" disabled>
              Examples
            </option>
            {Object.entries(EXAMPLES).map(([title, example]) => (
              <option key={title} value={example}>
                {title}
              </option>
            ))}
          </select>
        </div>
        <textarea
          aria-label="Query"
          placeholder={EXAMPLES["Longest zones"]}
          spellcheck={false}
          value={draft}
          onInput={(event) => {
            edited.value = event.currentTarget.value;
          }}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
            event.preventDefault();
            submit(draft);
          }}
        />
      </div>
      {query ? (
        <Result key={runs.value} query={query} />
      ) : (
        <Empty title="Ask the capture anything">
          Write a query in SQLite's dialect and press <kbd>Ctrl</kbd> <kbd>Enter</kbd>, or start
          from an example. Queries only read.
        </Empty>
      )}
    </div>
  );
}
