import { placeOf, type ZoneItem } from "../../api/item";
import { formatDuration } from "../../format";
import type { Extent } from "../../state/selection";
import { reveal } from "../../state/view";
import { endsIn, type LinkEnd, type Links, laneOfTrack } from "../../timeline/links";
import { clipped, shownOf } from "../common/text";
import { useReport } from "../common/useReport";

/** Each row asks for the zone at its other end. */
const MOST_ROWS = 24;

interface Flow {
  name: string;
  far: LinkEnd;
  delayNs: number;
}

function FlowRow({ name, far, delayNs, when }: Flow & { when: string }) {
  const at = { lane: laneOfTrack.value.get(far.track_id), row: far.row, time: far.time_ns };
  const item = useReport<{ item: ZoneItem | null }>("item", at).answer?.data.item;
  const go = () => reveal(item ? placeOf(item) : { startNs: far.time_ns, durationNs: 0 });
  return (
    <li>
      <button type="button" class="panel-link" title={clipped(name)} onClick={go}>
        {clipped(item ? item.label || item.site.name : name || "(no zone)")}
      </button>
      <span class="panel-dim">
        {item && `${clipped(item.thread)}, `}
        {formatDuration(delayNs)} {when}
      </span>
    </li>
  );
}

function FlowList({ title, when, flows }: { title: string; when: string; flows: Flow[] }) {
  if (flows.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <ul class="link-list">
        {flows.slice(0, MOST_ROWS).map((flow, index) => (
          <FlowRow key={`${index} ${flow.far.time_ns}`} {...flow} when={when} />
        ))}
      </ul>
      {flows.length > MOST_ROWS && (
        <span class="panel-dim">{shownOf(MOST_ROWS, flows.length, "flow")}</span>
      )}
    </section>
  );
}

/** The flows that enter and leave an item or those nested in it. */
export function Flows({ item }: { item: Extent }) {
  const params = { from: item.fromNs, to: item.toNs + 1 };
  const reply = useReport<Links>("links", params).answer?.data;
  if (reply?.too_many) return <div class="panel-dim">Too many flows pass here to list them.</div>;
  const flows = (near: "from" | "to", far: "from" | "to") =>
    (reply?.links ?? [])
      .filter((link) => endsIn(link[near], item) && !endsIn(link[far], item))
      .map((link) => ({
        name: link.name,
        far: link[far],
        delayNs: link.to.time_ns - link.from.time_ns,
      }));
  const [incoming, outgoing] = [flows("to", "from"), flows("from", "to")];
  if (incoming.length + outgoing.length === 0) return null;
  return (
    <div class="details-column">
      <FlowList title="Incoming flows" when="earlier" flows={incoming} />
      <FlowList title="Outgoing flows" when="later" flows={outgoing} />
    </div>
  );
}
