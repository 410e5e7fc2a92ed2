import type { StateTimes, ZoneItem } from "../../api/item";
import { formatDuration, formatTime } from "../../format";
import { panel } from "../../state/view";
import { ROLE_NOTES } from "../../timeline/tip";
import { openTransaction } from "../../transactions/place";
import { Badge, ZoneName } from "../common/controls";
import { SplitBar, stateParts } from "../common/SplitBar";
import { formatShare, shareOf, sourceLocation } from "../common/text";
import { Action, FindAction, ZoneActions } from "../common/ZoneActions";
import { countAsPause } from "../utilization/choice";
import { Flows } from "./Flows";
import { type SiteHistogram, ZoneHistogram } from "./Histogram";
import { Attributes, Facts, ItemActions, sublabelsOf } from "./parts";

// The header may cut a longer title, so the facts repeat it.
const LONGEST_TITLE = 60;

function States({ times }: { times: StateTimes }) {
  const parts = stateParts(times).filter((part) => part.ns > 0);
  return (
    <>
      {parts.map(({ title, ns }) => `${title} ${formatDuration(ns)}`).join(", ")}
      {parts.length > 1 && <SplitBar parts={parts} />}
    </>
  );
}

function askWhy(): void {
  panel.value = "why";
}

/** Of a zone or a span. */
export function ZoneDetails(props: { item: ZoneItem; histogram?: SiteHistogram | null }) {
  const { item, histogram } = props;
  const { site, lane, row, finished, self_ns, start_ns: startNs, duration_ns: durationNs } = item;
  const isZone = item.kind === "zones";
  const { trace_id: trace, step_id: step } = item;
  const label = item.label ?? "";
  return (
    <>
      <header class="panel-tools details-header">
        <h2>
          <ZoneName zone={site} label={label} />
        </h2>
        {!isZone && <Badge kind={trace ? "step" : "span"} />}
        {!finished && <Badge kind="unfinished" />}
        <ItemActions item={item}>
          {trace && (
            <Action
              title="Its transaction"
              hint="Show this step in its waterfall"
              run={() => openTransaction(trace, step, step)}
            />
          )}
          {isZone && finished && (
            <Action title="Why so long?" hint="Compare it with typical ones" run={askWhy} />
          )}
          {isZone && site.role !== "pause" && (
            <Action
              title="Count as pause"
              hint="See how much these zones leave to the application"
              run={() => countAsPause(site)}
            />
          )}
          {isZone ? <ZoneActions zone={site} label={label} /> : <FindAction text={site.name} />}
        </ItemActions>
      </header>
      <div class="panel-scroll details">
        <Facts
          facts={{
            Notes: sublabelsOf(item.attributes),
            Duration: `${finished ? "" : "at least "}${formatDuration(durationNs)}`,
            Self:
              isZone &&
              finished &&
              self_ns !== null &&
              `${formatDuration(self_ns)} (${formatShare(shareOf(self_ns, durationNs))})`,
            Start: formatTime(startNs),
            [isZone ? "Thread" : "Track"]: item.thread,
            "Trace id": trace,
            State: item.states && <States times={item.states} />,
            Kind: site.role !== "work" && ROLE_NOTES[site.role],
            Label: label.length > LONGEST_TITLE && label,
            Name: (label !== "" || site.name.length > LONGEST_TITLE) && site.name,
            Group: site.group,
            Category: site.category,
            Function: site.function,
            Source: sourceLocation(site.file, site.line),
          }}
        />
        <Attributes attributes={item.attributes} />
        <Flows item={{ lane, row, fromNs: startNs, toNs: startNs + durationNs }} />
        {isZone && histogram && (
          <ZoneHistogram histogram={histogram} markedNs={finished ? durationNs : null} />
        )}
      </div>
    </>
  );
}
