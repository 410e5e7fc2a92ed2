import { formatTime } from "../format";
import { reveal, selected } from "../state/view";
import { Badge, Text } from "./common/controls";
import { kindOf, type Message, type Messages } from "./common/message";
import { useRowLimit } from "./common/rowLimit";
import { NothingInScope, scopeParams, ThreadPicker } from "./common/scope";
import { Footer, Loaded } from "./common/states";
import { type Column, Table } from "./common/Table";
import { shownOf } from "./common/text";
import { useReport } from "./common/useReport";

const COLUMNS: Column<Message>[] = [
  { title: "Time", widthPx: 150, numeric: true, cell: (row) => formatTime(row.time_ns) },
  { title: "Kind", widthPx: 92, cell: (row) => <Badge kind={kindOf(row)} /> },
  { title: "Message", cell: (row) => <Text text={row.text} /> },
  { title: "Path", widthPx: 170, cell: (row) => <Text text={row.path} /> },
  { title: "Thread", widthPx: 170, cell: (row) => <Text text={row.thread} /> },
];

export function MessagesPanel() {
  const [limit, showMore] = useRowLimit();
  const report = useReport<Messages>("messages", { ...scopeParams(), limit });
  const currentId = selected.value && "messageId" in selected.value && selected.value.messageId;
  return (
    <>
      <div class="panel-tools">
        <span class="panel-dim">Click a message to see it on the timeline.</span>
        <ThreadPicker />
      </div>
      <Loaded report={report}>
        {({ messages, total }) =>
          messages.length === 0 ? (
            <NothingInScope title="No messages" />
          ) : (
            <>
              <Table
                label="Messages"
                columns={COLUMNS}
                rows={messages}
                isCurrent={(row) => row.id === currentId}
                onActivate={(row) =>
                  reveal({ messageId: row.id, startNs: row.time_ns, durationNs: 0 })
                }
              />
              <Footer onMore={messages.length < total ? showMore : undefined}>
                {shownOf(messages.length, total, "message")}
                {messages.length < total && "; select a range to see later ones"}
              </Footer>
            </>
          )
        }
      </Loaded>
    </>
  );
}
