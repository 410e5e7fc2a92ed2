import type { Params } from "../../api/client";
import { formatCount, formatDuration } from "../../format";
import { lengthOf } from "../../state/span";
import { durationNs, range } from "../../state/view";
import { Choice } from "../common/controls";
import { useRowLimit } from "../common/rowLimit";
import { rangeParams, ThreadPicker, trackId } from "../common/scope";
import { Empty, Footer, Loaded } from "../common/states";
import { clipped, counted } from "../common/text";
import { useReport } from "../common/useReport";
import { Glitches } from "./Glitches";
import { binsParams, Histograms } from "./Histograms";
import type { Loop, LoopName, Loops } from "./loop";
import { ChosenMark, chosen, periodNs, SECTIONS, section, source } from "./loopView";
import { PeriodBox, SourcePicker, ZONE_PREFIX } from "./SourcePicker";
import { roundStep } from "./shapes";
import { Timing, TREND_POINTS } from "./Timing";
import { Violations } from "./Violations";
import { WakeUps } from "./WakeUps";
import "./loops.css";

const MOST_STRETCHES = 150;

function description(loop: Loop): string {
  const { threads, frame_count: frames } = loop;
  const block = `, ${counted(frames, "frame")} at ${formatCount(loop.sample_rate_hz)} Hz`;
  const detail = loop.period_varies ? " (the median; it varies)" : frames > 0 ? block : "";
  const parts = [
    loop.period_ns > 0 && `Period ${formatDuration(loop.period_ns)}${detail}`,
    threads.length === 1 && `on ${clipped(threads[0].thread)}`,
    threads.length > 1 && `on ${counted(threads.length, "thread")}`,
    `${counted(loop.cycles, "cycle")}, active for ${formatDuration(loop.active_ns)}`,
    loop.cold_starts > 0 && counted(loop.cold_starts, "cold start"),
    loop.offline_cycles > 0 && `${formatCount(loop.offline_cycles)} without a deadline`,
    loop.unknown_cycles > 0 && `${formatCount(loop.unknown_cycles)} unknown`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** How many items are too old for the lists of the open section. */
function hiddenCount(loop: Loop): number {
  if (section.value === "glitches") return loop.hidden_events + loop.hidden_driver_reports;
  return section.value === "wakeups" ? loop.hidden_outliers : 0;
}

function Section({ loop, asked }: { loop: Loop; asked: Params }) {
  switch (section.value) {
    case "timing":
      return <Timing loop={loop} />;
    case "glitches":
      return <Glitches loop={loop} asked={asked} />;
    case "violations":
      return <Violations loop={loop} />;
    case "histograms":
      return <Histograms loop={loop} />;
    default:
      return <WakeUps loop={loop} everyNs={Number(asked.every)} />;
  }
}

function LoopReport({ which }: { which: Params }) {
  const [limit, showMore] = useRowLimit();
  const every = roundStep(
    (range.value ? lengthOf(range.value) : durationNs.value) / MOST_STRETCHES,
  );
  const params = { ...which, ...rangeParams(), ...binsParams(), every, trend: TREND_POINTS, limit };
  const report = useReport<Loops>("cycles", params);
  const explains = section.value === "glitches" && chosen.value?.index !== undefined;
  return (
    <Loaded report={report}>
      {({ loops: [loop], warnings }, asked) => {
        const hidden = hiddenCount(loop);
        return (
          <>
            {!explains && <ChosenMark loop={loop} />}
            <Section loop={loop} asked={asked} />
            <Footer warnings={warnings} onMore={hidden > 0 ? showMore : undefined}>
              {description(loop)}
              {hidden > 0 && ` · ${counted(hidden, "earlier row")} left out`}
            </Footer>
          </>
        );
      }}
    </Loaded>
  );
}

function LoopsOf({ loops }: { loops: LoopName[] }) {
  const isZone = source.value.startsWith(ZONE_PREFIX);
  const recorded = loops.find((loop) => String(loop.loop_id) === source.value) ?? loops.at(0);
  const value = isZone ? source.value : String(recorded?.loop_id ?? "");
  const which = isZone
    ? { zone: value.slice(ZONE_PREFIX.length), period: periodNs.value, track: trackId.value }
    : { "loop-id": value };
  return (
    <>
      <div class="panel-tools">
        <SourcePicker loops={loops} value={value} />
        {isZone && <PeriodBox />}
        {value && <Choice label="Show" options={SECTIONS} setting={section} />}
        {isZone && <ThreadPicker />}
      </div>
      {value ? (
        <LoopReport key={value} which={which} />
      ) : (
        <Empty title="The capture has no periodic loops">
          Mark the wake-ups of an audio, control or video thread with <code>TL_CYCLE</code>, or
          choose a zone above to take its starts for them.
        </Empty>
      )}
    </>
  );
}

export function LoopsPanel() {
  const list = useReport<{ loops: LoopName[] }>("cycles", { list: true });
  return <Loaded report={list}>{({ loops }) => <LoopsOf loops={loops} />}</Loaded>;
}
