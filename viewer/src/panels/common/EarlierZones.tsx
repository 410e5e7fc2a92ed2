import { useEffect, useState } from "preact/hooks";
import { getBytes } from "../../api/client";
import { decodeTimeline, MAX_LANES_A_REQUEST } from "../../api/timeline";
import { reportFailure } from "../../state/capture";
import { layout, range, type TimeSpan } from "../../state/view";
import { trackId } from "./scope";
import { clipped, counted } from "./text";

const SETTLE_MS = 150;
/** A zone that only reaches a little into the range is not missed. */
const LEAST_SHARE = 0.1;

interface Earlier {
  name: string;
  startNs: number;
}

/** The zones that cover the first part of a range but began before it, the latest first. */
async function zonesOpenAt({ fromNs, toNs }: TimeSpan, lanes: string[]): Promise<Earlier[]> {
  const params = { from: fromNs, to: fromNs + 1, width: 1, tracks: lanes.join(",") };
  const reply = decodeTimeline(await getBytes("timeline", params));
  const found: Earlier[] = [];
  for (const marks of reply.lanes.values()) {
    if (marks.type !== "marks") continue;
    marks.startNs.forEach((startNs, i) => {
      if (startNs >= fromNs || marks.endNs[i] < fromNs + LEAST_SHARE * (toNs - fromNs)) return;
      found.push({ startNs, name: reply.sites.get(marks.key[i])?.name ?? "(unknown)" });
    });
  }
  return found.reverse().sort((a, b) => b.startNs - a.startNs);
}

/** Says so when the range cuts into zones, which the figures then leave out. */
export function EarlierZones() {
  const [zones, setZones] = useState<Earlier[]>([]);
  const [span, track] = [range.value, trackId.value];
  useEffect(() => {
    setZones([]);
    const lanes = (layout.peek()?.lanes ?? [])
      .filter((lane) => lane.kind === "zones" && (track === null || lane.track_id === track))
      .slice(0, MAX_LANES_A_REQUEST)
      .map((lane) => lane.id);
    if (!span || lanes.length === 0) return;
    let wanted = true;
    const timer = setTimeout(() => {
      zonesOpenAt(span, lanes).then((found) => wanted && setZones(found), reportFailure);
    }, SETTLE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [span, track]);

  if (!span || zones.length === 0) return null;
  const [{ name, startNs }] = zones;
  return (
    <p class="panel-note" role="note">
      <span>
        <b>{clipped(name)}</b>
        {zones.length > 1 && ` and ${counted(zones.length - 1, "other zone")}`} began before the
        range. A zone counts only in the range that holds its start.
      </span>
      <button
        type="button"
        class="panel-link"
        onClick={() => {
          range.value = { fromNs: startNs, toNs: span.toNs };
        }}
      >
        Extend the range
      </button>
    </p>
  );
}
