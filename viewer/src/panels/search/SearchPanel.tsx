import { useEffect, useRef } from "preact/hooks";
import { formatCount, formatDuration, formatTime, parseDuration } from "../../format";
import { focusSearch, searchText } from "../../state/view";
import { Badge, Choice, Text, TextBox } from "../common/controls";
import { useRowLimit } from "../common/rowLimit";
import { NothingInScope, ThreadPicker } from "../common/scope";
import { Empty, Footer, Loaded } from "../common/states";
import { type Column, Table } from "../common/Table";
import { clipped, shownOf } from "../common/text";
import { useReport } from "../common/useReport";
import { splitAtMatches } from "./matches";
import { KINDS, kind, minDuration } from "./searchView";
import { currentVisit, type Hit, type Hits, searchParams, stepToHit, visit } from "./visit";

let handledFocus = focusSearch.peek();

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

function Matches(props: { first: Hits; pattern: string; showMore?: () => void }) {
  const { first } = props;
  const current = currentVisit();
  const index = current ? first.total - current.total + current.at : -1;
  // Past the first rows, the list follows the steps.
  const listing = current && index >= first.hits.length ? current : first;
  const { hits, total } = listing;
  const currentHit = hits[index - (first.total - total)];
  const isCut = listing === first && hits.length < total;
  return (
    <>
      <Table
        label="Matches"
        columns={columnsFor(props.pattern)}
        rows={hits}
        isCurrent={(hit) => hit === currentHit}
        onActivate={(hit) => visit({ hits, total, at: hits.indexOf(hit) })}
      />
      <Footer warnings={first.warnings} onMore={isCut ? props.showMore : undefined}>
        {current
          ? `Match ${formatCount(index + 1)} of ${formatCount(first.total)}`
          : shownOf(hits.length, total, "match", "matches")}
        {current?.wrapped && "; wrapped around"}
      </Footer>
    </>
  );
}

function Results() {
  const [limit, showMore] = useRowLimit();
  const report = useReport<Hits>("search", { ...searchParams(), limit });
  return (
    <Loaded report={report}>
      {(first, asked) =>
        first.hits.length === 0 ? (
          <NothingInScope
            title={
              asked["min-duration"] ? `No match lasts ${minDuration.value} or more` : "No matches"
            }
          />
        ) : (
          <Matches first={first} pattern={String(asked.pattern)} showMore={showMore} />
        )
      }
    </Loaded>
  );
}

export function SearchPanel() {
  const input = useRef<HTMLInputElement>(null);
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
            if (searchText.value) stepToHit(backwards);
          }}
        />
        <Choice label="Kind" options={KINDS} setting={kind} />
        <TextBox
          label="Shortest duration"
          placeholder="Min duration: 2ms"
          text={minDuration}
          invalid={minDuration.value !== "" && parseDuration(minDuration.value) === null}
        />
        <ThreadPicker />
      </div>
      {searchText.value ? (
        <Results />
      ) : (
        <Empty title="Find any text in the capture">
          Case is ignored, and <kbd>*</kbd> stands for anything, as in <code>load*wav</code>.{" "}
          <kbd>Enter</kbd> goes to the next match.
        </Empty>
      )}
    </>
  );
}
