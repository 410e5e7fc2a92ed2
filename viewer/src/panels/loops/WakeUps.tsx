import { useState } from "preact/hooks";
import { formatDuration } from "../../format";
import { fitSpan } from "../../state/selection";
import { figureColumn, timeColumn } from "../common/columns";
import { Badge } from "../common/controls";
import { NothingInScope } from "../common/scope";
import { Empty } from "../common/states";
import { type Column, Table } from "../common/Table";
import { counted } from "../common/text";
import { LATE_PERIODS, type Loop, type Outlier } from "./loop";
import { formatMoment, goTo, isChosen, onLoopThread } from "./loopView";
import { HEAT_ROWS, type HeatCell, heatCells, heatScale, roundStep } from "./shapes";

const TIME_TICKS = 10;
const INTERVAL_TICKS = 6;

const percent = (share: number) => `${100 * share}%`;
const stretchOf = (loop: Loop, outlier: Outlier) =>
  onLoopThread(loop, outlier.time_ns, outlier.interval_ns);

/** The period, and its multiples by powers of two. */
function intervalTicks(periodNs: number, lowNs: number, highNs: number): number[] {
  const step = Math.ceil(Math.log2(highNs / lowNs) / INTERVAL_TICKS);
  const powers = Array.from({ length: 2 * INTERVAL_TICKS + 1 }, (_, at) => at - INTERVAL_TICKS);
  return powers
    .map((power) => periodNs * 2 ** (power * step))
    .filter((ns) => ns >= lowNs && ns <= highNs);
}

/** A column for each histogram. The stronger a cell, the more intervals it holds. */
function Heatmap({ loop, everyNs }: { loop: Loop; everyNs: number }) {
  const { wake_up_histograms: histograms, wake_up_bin_ns: binNs, start_ns: firstNs } = loop;
  const [readout, setReadout] = useState("");
  const { lowNs, highNs, place } = heatScale(histograms, binNs, loop.period_ns);
  const columns = histograms.map((histogram) => ({
    fromNs: histogram.start_ns - ((histogram.start_ns - firstNs) % everyNs),
    cells: heatCells(histogram, binNs, place),
  }));
  const lengthNs = Math.max(
    loop.duration_ns,
    columns[columns.length - 1].fromNs + everyNs - firstNs,
  );
  const left = (ns: number) => percent((ns - firstNs) / lengthNs);
  const fullest = Math.max(...columns.flatMap(({ cells }) => cells.map((cell) => cell.count)));
  const tickNs = roundStep(lengthNs / TIME_TICKS);
  const ticks = Array.from(
    { length: TIME_TICKS + 1 },
    (_, at) => (Math.ceil(firstNs / tickNs) + at) * tickNs,
  ).filter((ns) => ns < firstNs + lengthNs);

  /** To the longest outlier that ends in the column, or else to all of it. */
  const visit = (fromNs: number) => {
    const endsHere = ({ time_ns, interval_ns }: Outlier) =>
      Math.floor((time_ns + interval_ns - fromNs) / everyNs) === 0;
    const worst = loop.outliers
      .filter(endsHere)
      .sort((a, b) => b.interval_ns - a.interval_ns)
      .at(0);
    if (worst) goTo(loop, stretchOf(loop, worst));
    else fitSpan({ fromNs, toNs: fromNs + everyNs });
  };
  const drawCell = (fromNs: number, cell: HeatCell) => {
    const isLate = !loop.period_varies && cell.fromNs >= LATE_PERIODS * loop.period_ns;
    const lengths = `${formatDuration(cell.fromNs)} to ${formatDuration(cell.toNs)}`;
    return (
      <i
        key={cell.row}
        data-tone={isLate ? "error" : undefined}
        style={{
          bottom: percent(cell.row / HEAT_ROWS),
          height: percent((cell.endRow - cell.row) / HEAT_ROWS),
          opacity: isLate ? 1 : 0.2 + (0.8 * Math.log(cell.count + 1)) / Math.log(fullest + 1),
        }}
        onPointerEnter={() =>
          setReadout(
            `from ${formatMoment(fromNs, everyNs)}: ${counted(cell.count, "interval")} of ${lengths}`,
          )
        }
        onPointerLeave={() => setReadout("")}
      />
    );
  };

  return (
    <figure class="chart" aria-label="Time between wake-ups">
      <figcaption>
        <b>Time between wake-ups</b>
        {readout || `a histogram for every ${formatDuration(everyNs)}`}
      </figcaption>
      <div class="loop-heat">
        {intervalTicks(loop.period_ns, lowNs, highNs).map((ns) => (
          <span key={ns} class="loop-heat-level" style={{ bottom: percent(place(ns)) }}>
            <span>{formatDuration(ns)}</span>
          </span>
        ))}
        {ticks.map((ns) => (
          <span key={ns} class="loop-heat-time" style={{ left: left(ns) }}>
            {formatMoment(ns, tickNs)}
          </span>
        ))}
        {columns.map(({ fromNs, cells }) => (
          <button
            key={fromNs}
            type="button"
            tabIndex={-1}
            aria-label={`From ${formatMoment(fromNs, everyNs)}`}
            style={{ left: left(fromNs), width: `calc(${percent(everyNs / lengthNs)} + 0.1px)` }}
            onClick={() => visit(fromNs)}
          >
            {cells.map((cell) => drawCell(fromNs, cell))}
          </button>
        ))}
        {loop.peaks.map(({ time_ns }) => (
          <span key={time_ns} class="loop-heat-peak" style={{ left: left(time_ns) }} />
        ))}
      </div>
    </figure>
  );
}

function Outliers({ loop }: { loop: Loop }) {
  if (loop.outliers.length === 0) {
    return (
      <Empty title="No outliers">No interval was about twice as long as those before it.</Empty>
    );
  }
  const peaks = new Set(loop.peaks.map((peak) => peak.time_ns));
  const columns: Column<Outlier>[] = [
    figureColumn("Outlier at", (row) => formatMoment(row.time_ns), { widthPx: 100 }),
    timeColumn("Interval", (row) => row.interval_ns),
    timeColumn("Since the last", (row) => row.gap_ns, { hint: "Without idle time" }),
    {
      title: "Peak",
      hint: "Where the rate of outliers changes",
      widthPx: 70,
      cell: (row) => peaks.has(row.time_ns) && <Badge kind="peak" />,
    },
  ];
  return (
    <Table
      label="Outliers"
      columns={columns}
      rows={loop.outliers}
      isCurrent={(row) => isChosen(stretchOf(loop, row))}
      onActivate={(row) => goTo(loop, stretchOf(loop, row))}
    />
  );
}

export function WakeUps({ loop, everyNs }: { loop: Loop; everyNs: number }) {
  if (loop.wake_up_histograms.length === 0 || loop.period_ns === 0) {
    return <NothingInScope title="No two wake-ups with a deadline follow each other" />;
  }
  return (
    <div class="panel-columns loop-wake-ups">
      <Heatmap loop={loop} everyNs={everyNs} />
      <Outliers loop={loop} />
    </div>
  );
}
