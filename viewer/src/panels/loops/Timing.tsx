import { formatCount, formatDuration } from "../../format";
import { Chart, type ChartAxis, type ChartSeries } from "../common/Chart";
import { NothingInScope } from "../common/scope";
import { Empty } from "../common/states";
import { formatShare } from "../common/text";
import { type Figure, LATE_PERIODS, type Loop, type TrendPoint } from "./loop";
import { chosen, formatMoment, goTo, goToCycle, type SECTIONS, section } from "./loopView";
import { ROUND_STEPS_NS, withRests } from "./shapes";

export const TREND_POINTS = 400;

const FIGURES: Record<Figure, string> = { p50: "Median", p99: "p99", p99_9: "p99.9", max: "Max" };

function Tile(props: { title: string; count: number; tone: string; to: keyof typeof SECTIONS }) {
  const open = () => {
    section.value = props.to;
  };
  return (
    <button
      type="button"
      class="loop-tile"
      data-tone={props.count > 0 && props.tone}
      onClick={open}
    >
      <b>{formatCount(props.count)}</b> {props.count === 1 ? props.title : `${props.title}s`}
    </button>
  );
}

function Spreads({ loop: { cycle_time, jitter, load } }: { loop: Loop }) {
  const row = (title: string, hint: string, text: (figure: Figure) => string | null) => (
    <tr>
      <th scope="row" title={hint}>
        {title}
      </th>
      {(Object.keys(FIGURES) as Figure[]).map((figure) => (
        <td key={figure}>{text(figure) ?? "–"}</td>
      ))}
    </tr>
  );
  return (
    <table class="loop-spreads" aria-label="Percentiles">
      <thead>
        <tr>
          <td />
          {Object.values(FIGURES).map((title) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {row(
          "Cycle",
          "From one end of work, or one wake-up, to the next",
          (figure) => cycle_time && formatDuration(cycle_time[`${figure}_ns`]),
        )}
        {row(
          "Jitter",
          "How far the time between wake-ups is from the period",
          (figure) => jitter && formatDuration(jitter[`${figure}_ns`]),
        )}
        {row(
          "Load",
          "The work over the period. It needs TL_CYCLE_END",
          (figure) => load && formatShare(load[figure]),
        )}
      </tbody>
    </table>
  );
}

function Charts({ loop }: { loop: Loop }) {
  const stepNs = Math.max(loop.duration_ns / TREND_POINTS, 1);
  const line = withRests(loop.trend, 2 * (stepNs + loop.period_ns));
  const values = (value: (point: TrendPoint) => number | null) =>
    line.map(({ point }) => point && value(point));
  const x: ChartAxis = {
    format: (ns) => formatMoment(ns, Math.min(stepNs, 1e6)),
    formatTick: (ns) => formatMoment(ns, Math.max(loop.duration_ns / 20, 1)),
    tickSteps: ROUND_STEPS_NS,
    range: [loop.start_ns, loop.start_ns + loop.duration_ns],
  };
  const shared = { xs: line.map((entry) => entry.x), x, markerX: chosen.value?.time_ns };
  const pick = (go: (point: TrendPoint) => void) => (index: number) => {
    const { point } = line[index];
    if (point) go(point);
  };
  const upTo = (most: number): [number, number] => [0, 1.08 * most];

  const longest = values((point) => point.duration_ns);
  // A limit that changes with each cycle would hide the cycles.
  const limit = values((point) => (loop.period_varies ? null : LATE_PERIODS * point.period_ns));
  const late = values((point) => (point.kind === "underrun" ? point.duration_ns : null));
  const times: ChartSeries[] = [
    { label: "longest", color: "accent", values: longest, shadeDownTo: "shortest" },
    { label: "shortest", color: "frame-good", values: values((point) => point.min_ns) },
    { label: "limit", color: "frame-late", values: limit, shape: "dashes" },
    { label: "underrun", color: "error", values: late, shape: "points" },
  ];
  const loads = values((point) => point.busiest?.load ?? null);
  return (
    <>
      <Chart
        {...shared}
        label="Cycle time"
        series={times.filter((series) => series.values.some((value) => value !== null))}
        y={{ format: formatDuration, range: upTo(Math.max(...[...longest, ...limit].map(Number))) }}
        onPick={pick((point) => goToCycle(loop, point))}
      />
      {loop.load && (
        <Chart
          {...shared}
          label="Load"
          series={[
            { label: "highest", color: "running", values: loads },
            { label: "the period", color: "frame-late", values: values(() => 1), shape: "dashes" },
          ]}
          y={{
            format: formatShare,
            formatTick: (share) => `${formatCount(100 * share)}%`,
            range: upTo(Math.max(loop.load.max, 1)),
          }}
          onPick={pick(({ busiest }) => busiest && goTo(loop, busiest))}
        />
      )}
    </>
  );
}

function NoCycles({ loop }: { loop: Loop }) {
  if (loop.threads.length === 0) return <NothingInScope title="The loop does not run here" />;
  return (
    <Empty title="No cycle was held against a period">
      Those here are cold starts, in their warm-up, unknown, or without a deadline.
    </Empty>
  );
}

/** The verdict, and how cycle time and load went over the range. */
export function Timing({ loop }: { loop: Loop }) {
  return (
    <div class="panel-scroll loop-timing">
      <div class="loop-figures">
        <div class="loop-tiles">
          <Tile title="underrun" count={loop.underruns} tone="error" to="glitches" />
          <Tile title="overrun" count={loop.overruns} tone="warning" to="glitches" />
          {loop.reported_underruns > 0 && (
            <Tile
              title="driver report"
              count={loop.reported_underruns}
              tone="error"
              to="glitches"
            />
          )}
          <Tile title="violation" count={loop.violation_count} tone="warning" to="violations" />
        </div>
        <Spreads loop={loop} />
      </div>
      {loop.trend.length > 0 ? <Charts loop={loop} /> : <NoCycles loop={loop} />}
    </div>
  );
}
