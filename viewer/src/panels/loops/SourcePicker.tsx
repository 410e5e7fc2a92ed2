import { parseDuration } from "../../format";
import { CheckedBox } from "../common/CheckedBox";
import { clipped, fullName, type Named } from "../common/text";
import { useReport } from "../common/useReport";
import type { LoopName } from "./loop";
import { chooseSource, chosen, periodNs } from "./loopView";

export const ZONE_PREFIX = "zone:";
const LISTED_ZONES = 200;
/** With fewer, a zone would never end its warm-up. */
const FEWEST_STARTS = 3;

/** Chooses among the recorded loops and the zones that take the most time. */
export function SourcePicker({ loops, value }: { loops: LoopName[]; value: string }) {
  const stats = useReport<{ zones: (Named & { count: number })[] }>("stats", {
    limit: LISTED_ZONES,
  });
  const zones = new Set(
    stats.answer?.data.zones.filter((zone) => zone.count >= FEWEST_STARTS).map(fullName),
  );
  if (value.startsWith(ZONE_PREFIX)) zones.add(value.slice(ZONE_PREFIX.length));
  return (
    <select
      class="panel-input loop-picker"
      aria-label="Loop"
      value={value}
      onChange={({ currentTarget }) => chooseSource(currentTarget.value)}
    >
      {loops.length === 0 && <option value="">Choose a zone…</option>}
      {loops.map((loop) => (
        <option key={loop.loop_id} value={String(loop.loop_id)}>
          {clipped(loop.title)}
        </option>
      ))}
      <optgroup label="A zone's starts as wake-ups">
        {[...zones].map((name) => (
          <option key={name} value={ZONE_PREFIX + name}>
            {clipped(name)}
          </option>
        ))}
      </optgroup>
    </select>
  );
}

export function PeriodBox() {
  const accept = (text: string) => {
    const ns = parseDuration(text);
    if (ns === null && text !== "") return false;
    periodNs.value = ns;
    chosen.value = null;
    return true;
  };
  return (
    <CheckedBox
      label="Period"
      hint="Give a period, such as 4ms, or nothing for the median."
      placeholder="Period"
      text={periodNs.value === null ? "" : `${periodNs.value / 1e6} ms`}
      accept={accept}
    />
  );
}
