import { Fragment } from "preact";
import type { Attribute, ZoneItem } from "../../api/item";
import { formatDuration, formatTime } from "../../format";
import { range, reveal, selected } from "../../state/view";
import { Badge, ZoneName } from "../common/controls";
import { kindOf, type Message, type Messages } from "../common/message";
import { Empty, Loaded } from "../common/states";
import { formatShare, shareOf, sourceLocation } from "../common/text";
import { useReport } from "../common/useReport";
import { FindAction, ZoneActions } from "../common/ZoneActions";
import { Flows } from "./Flows";
import { Histogram, type SiteHistogram } from "./Histogram";
import "./details.css";

interface ItemAnswer {
  item: ZoneItem | null;
  histogram?: SiteHistogram | null;
}

// The header may cut a longer title, so the facts repeat it.
const LONGEST_TITLE = 60;

/** Leaves out the facts that are empty. */
function Facts({ facts }: { facts: Record<string, string | false | null> }) {
  return (
    <dl class="facts">
      {Object.entries(facts)
        .filter(([, text]) => text)
        .map(([title, text]) => (
          <Fragment key={title}>
            <dt>{title}</dt>
            <dd>{text}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

function Attributes({ attributes = [] }: { attributes?: Attribute[] }) {
  if (attributes.length === 0) return null;
  return (
    <section aria-label="Attributes">
      <h3>Attributes</h3>
      <dl class="facts facts-code">
        {attributes.map(({ key, value }, index) => (
          <Fragment key={index}>
            <dt>{key}</dt>
            <dd>{String(value)}</dd>
          </Fragment>
        ))}
      </dl>
    </section>
  );
}

function ItemDetails({ item, histogram }: ItemAnswer & { item: ZoneItem }) {
  const { site, lane, row, finished, self_ns, start_ns: startNs, duration_ns: durationNs } = item;
  const isZone = lane.startsWith("z");
  const label = item.label ?? "";
  const selectRange = () => {
    range.value = { fromNs: startNs, toNs: startNs + Math.max(durationNs, 1) };
  };
  return (
    <>
      <header class="panel-tools details-header">
        <h2>
          <ZoneName zone={site} label={label} />
        </h2>
        {!isZone && <Badge kind="span" />}
        {!finished && <Badge kind="unfinished" />}
        <span class="details-actions">
          <button
            type="button"
            class="panel-button"
            onClick={() => reveal({ lane, row, startNs, durationNs })}
          >
            Zoom to it
          </button>
          <button type="button" class="panel-button" onClick={selectRange}>
            Select its range
          </button>
          {isZone ? <ZoneActions zone={site} label={label} /> : <FindAction text={site.name} />}
        </span>
      </header>
      <div class="panel-scroll details">
        <Facts
          facts={{
            Duration: `${finished ? "" : "at least "}${formatDuration(durationNs)}`,
            Self:
              isZone &&
              finished &&
              self_ns !== null &&
              `${formatDuration(self_ns)} (${formatShare(shareOf(self_ns, durationNs))})`,
            Start: formatTime(startNs),
            [isZone ? "Thread" : "Track"]: item.thread,
            Label: label.length > LONGEST_TITLE && label,
            Name: (label !== "" || site.name.length > LONGEST_TITLE) && site.name,
            Category: site.category,
            Function: site.function,
            Source: sourceLocation(site.file, site.line),
          }}
        />
        <Attributes attributes={item.attributes} />
        <Flows item={{ lane, row, fromNs: startNs, toNs: startNs + durationNs }} />
        {isZone && histogram && (
          <Histogram histogram={histogram} markedNs={finished ? durationNs : null} />
        )}
      </div>
    </>
  );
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
  return (
    <Loaded report={report}>
      {(answer) => (answer.item ? <ItemDetails {...answer} item={answer.item} /> : <NotFound />)}
    </Loaded>
  );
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
