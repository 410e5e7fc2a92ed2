import type { Item } from "../../api/item";
import { formatTime } from "../../format";
import { selected } from "../../state/view";
import { Badge } from "../common/controls";
import { kindOf, type Message, type Messages } from "../common/message";
import { Empty, Loaded } from "../common/states";
import { useReport } from "../common/useReport";
import { LockDetails, SampleDetails, StateDetails } from "./ActivityDetails";
import type { SiteHistogram } from "./Histogram";
import { Attributes, Facts } from "./parts";
import { ZoneDetails } from "./ZoneDetails";
import "./details.css";

interface ItemAnswer {
  item: Item | null;
  histogram?: SiteHistogram | null;
}

function ItemDetails({ item, histogram }: ItemAnswer) {
  if (!item) return <NotFound />;
  if (item.kind === "states") return <StateDetails item={item} />;
  if (item.kind === "locks") return <LockDetails item={item} />;
  if (item.kind === "samples") return <SampleDetails item={item} />;
  return <ZoneDetails item={item} histogram={histogram} />;
}

function MessageDetails({ message }: { message: Message }) {
  return (
    <>
      <header class="panel-tools details-header">
        <h2>Message</h2>
        <Badge kind={kindOf(message)} />
      </header>
      <div class="panel-scroll details">
        <Facts
          facts={{
            Text: message.text,
            Time: formatTime(message.time_ns),
            Thread: message.thread,
            Path: message.path,
          }}
        />
        <Attributes attributes={message.attributes} />
      </div>
    </>
  );
}

function NotFound() {
  return <Empty title="Nothing is there">The link may belong to another capture.</Empty>;
}

function SelectedItem(params: { lane: string; row: number; time: number }) {
  const report = useReport<ItemAnswer>("item", { ...params, histogram: 1 });
  return <Loaded report={report}>{(answer) => <ItemDetails {...answer} />}</Loaded>;
}

function SelectedMessage({ id }: { id: number }) {
  const report = useReport<Messages>("messages", { id });
  return (
    <Loaded report={report}>
      {({ messages: [message] }) => (message ? <MessageDetails message={message} /> : <NotFound />)}
    </Loaded>
  );
}

export function DetailsPanel() {
  const choice = selected.value;
  if (!choice) {
    return (
      <Empty title="Nothing is selected">
        Click a zone, a span or a message on the timeline, or press <kbd>/</kbd> to search for one.
      </Empty>
    );
  }
  if ("messageId" in choice) return <SelectedMessage id={choice.messageId} />;
  return <SelectedItem lane={choice.lane} row={choice.row} time={Math.round(choice.timeNs)} />;
}
