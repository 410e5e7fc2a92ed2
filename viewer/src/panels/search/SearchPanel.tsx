import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Warning } from "../../api/layout";
import { formatDuration, formatTime, parseDuration } from "../../format";
import { focusSearch, reveal, searchText } from "../../state/view";
import { Badge, Segmented, Text, TextBox } from "../common/controls";
import { useRowLimit } from "../common/rowLimit";
import { NothingInScope, scopeParams, ThreadPicker } from "../common/scope";
import { Empty, Footer, Loaded } from "../common/states";
import { type Column, Table } from "../common/Table";
import { clipped, shownOf } from "../common/text";
import { useReport } from "../common/useReport";
import { splitAtMatches } from "./matches";
import { KINDS, kind, minDuration } from "./searchView";

interface Hit {
  kind: string;
  text: string;
  time_ns: number;
  duration_ns: number | null;
  finished: boolean;
  thread: string;
  lane: string | null;
  row: number | null;
  message_id: number | null;
}

interface Hits {
  total: number;
  hits: Hit[];
  warnings?: Warning[];
}

/** The hit that was last gone to, by its place in the answer to one question. */
const visited = signal({ question: "", index: -1 });
let handledFocus = focusSearch.peek();

function jumpToHit(hit: Hit) {
  const { lane, row, message_id: messageId } = hit;
  reveal({ lane, row, messageId, startNs: hit.time_ns, durationNs: hit.duration_ns ?? 0 });
}

function durationOf(hit: Hit): string {
  if (hit.lane === null) return "";
  return hit.finished ? formatDuration(hit.duration_ns ?? 0) : "unfinished";
}

function columnsFor(pattern: string): Column<Hit>[] {
  return [
    { title: "Time", widthPx: 150, numeric: true, cell: (hit) => formatTime(hit.time_ns) },
    { title: "Kind", widthPx: 92, cell: (hit) => <Badge kind={hit.kind} /> },
    {
      title: "Text",
      cell: (hit) => (
        <bdi title={clipped(hit.text)}>
          {splitAtMatches(hit.text, pattern).map(({ text, matched }, index) =>
            matched ? <mark key={index}>{text}</mark> : clipped(text),
          )}
        </bdi>
      ),
    },
    {
      title: "Duration",
      widthPx: 110,
      numeric: true,
      cell: durationOf,
    },
    { title: "Thread", widthPx: 170, cell: (hit) => <Text text={hit.thread} /> },
  ];
}

/** `steps` counts the presses of Enter that wait for the answer; backwards ones are negative. */
function Results(props: { steps: number; onStepped: () => void }) {
  const [limit, showMore] = useRowLimit();
  const params = {
    ...scopeParams(),
    pattern: searchText.value,
    kind: kind.value === "all" ? undefined : kind.value,
    "min-duration": parseDuration(minDuration.value),
  };
  const report = useReport<Hits>("search", { ...params, limit });
  const question = JSON.stringify(params);
  const current = visited.value.question === question ? visited.value.index : -1;

  function visit(hits: Hit[], hit: Hit) {
    visited.value = { question, index: hits.indexOf(hit) };
    jumpToHit(hit);
  }

  useEffect(() => {
    if (props.steps === 0 || report.loading) return;
    const hits = report.answer?.data.hits ?? [];
    const from = props.steps < 0 ? Math.max(current, 0) : current;
    const hit = hits.at((from + props.steps) % hits.length);
    if (hit) visit(hits, hit);
    props.onStepped();
  }, [props.steps, report.loading]);

  return (
    <Loaded report={report}>
      {({ hits, total, warnings }, asked) =>
        hits.length === 0 ? (
          <NothingInScope
            title={
              asked["min-duration"] ? `No match lasts ${minDuration.value} or more` : "No matches"
            }
          />
        ) : (
          <>
            <Table
              label="Matches"
              columns={columnsFor(String(asked.pattern))}
              rows={hits}
              isCurrent={(hit) => hit === hits[current]}
              onActivate={(hit) => visit(hits, hit)}
            />
            <Footer warnings={warnings} onMore={hits.length < total ? showMore : undefined}>
              {shownOf(hits.length, total, "match", "matches")}
            </Footer>
          </>
        )
      }
    </Loaded>
  );
}

export function SearchPanel() {
  const input = useRef<HTMLInputElement>(null);
  const [steps, setSteps] = useState(0);
  const focusRequest = focusSearch.value;
  useEffect(() => {
    if (focusRequest === handledFocus) return;
    handledFocus = focusRequest;
    input.current?.focus();
    input.current?.select();
  }, [focusRequest]);

  return (
    <>
      <div class="panel-tools search-tools">
        <TextBox
          label="Search the capture"
          placeholder="Names, labels, messages, attributes"
          text={searchText}
          inputRef={input}
          onEnter={(backwards) => {
            if (searchText.value) setSteps((waiting) => waiting + (backwards ? -1 : 1));
          }}
        />
        <Segmented
          label="Kind"
          options={KINDS}
          value={kind.value}
          onChange={(value) => {
            kind.value = value;
          }}
        />
        <TextBox
          label="Shortest duration"
          placeholder="Min duration: 2ms"
          text={minDuration}
          invalid={minDuration.value !== "" && parseDuration(minDuration.value) === null}
        />
        <ThreadPicker />
      </div>
      {searchText.value ? (
        <Results steps={steps} onStepped={() => setSteps(0)} />
      ) : (
        <Empty title="Find any text in the capture">
          Case is ignored, and <kbd>*</kbd> stands for anything, as in <code>load*wav</code>.{" "}
          <kbd>Enter</kbd> goes to the next match.
        </Empty>
      )}
    </>
  );
}
