import { useEffect } from "preact/hooks";
import type { Params } from "../../api/client";
import { formatDuration, formatTime } from "../../format";
import { culprits, type Extent } from "../../state/selection";
import { padded } from "../../state/span";
import { jumpTo, scrollTarget } from "../../state/view";
import { Chart } from "../common/Chart";
import { figureColumn, textColumn } from "../common/columns";
import { SplitBar } from "../common/SplitBar";
import { Empty, Loaded } from "../common/states";
import { type Column, Table } from "../common/Table";
import { useReport } from "../common/useReport";
import {
  formatUtilization,
  PERCENTILES,
  type Size,
  SOURCES,
  type Source,
  type Utilization,
  type WorstWindow,
} from "./answer";
import { distributionChart } from "./charts";
import { markedStartNs } from "./choice";

const ALL_SOURCES = Object.keys(SOURCES) as Source[];
const FIGURES = { mmu: "Min", ...PERCENTILES, p50: "Median" };
/** The room on each side of a window, in its lengths. */
const AROUND_WINDOW = 0.5;

function spanOf({ start_ns, duration_ns }: WorstWindow) {
  return { fromNs: start_ns, toNs: start_ns + duration_ns };
}

/** On the window's processor, or else on the lane of its main pause. */
function markOf(worst: WorstWindow): (Extent & { note: string }) | null {
  const track = worst.track_id ?? worst.main_pause?.track_id;
  if (track === undefined) return null;
  const note = `${formatUtilization(worst.utilization)} left`;
  return { ...spanOf(worst), lane: `z${track}`, row: 0, note };
}

/** Leaves the range alone, which would change the question. */
function show(worst: WorstWindow): void {
  markedStartNs.value = worst.start_ns;
  scrollTarget.value = markOf(worst);
  jumpTo(padded(spanOf(worst), AROUND_WINDOW));
}

function breakdown({ lost, utilization, duration_ns }: WorstWindow) {
  const taken = ALL_SOURCES.map((source) => ({
    title: SOURCES[source].title,
    color: `var(--${SOURCES[source].color})`,
    ns: lost[source] * duration_ns,
  }));
  const left = { title: "Application", color: "var(--border)", ns: utilization * duration_ns };
  return <SplitBar parts={[...taken, left]} />;
}

function WorstWindows({ size, hasPlaces }: { size: Size; hasPlaces: boolean }) {
  const marked = size.windows.find((worst) => worst.start_ns === markedStartNs.value);
  const mark = marked && markOf(marked);
  useEffect(() => {
    culprits.value = mark ? [mark] : [];
    return () => {
      culprits.value = [];
    };
  }, [JSON.stringify(mark)]);

  const share = (title: string, hint: string, of: (worst: WorstWindow) => number) =>
    figureColumn(title, (worst: WorstWindow) => formatUtilization(of(worst)), {
      hint,
      widthPx: Math.max(60, 18 + 6 * title.length),
    });
  const columns: Column<WorstWindow>[] = [
    {
      title: `Worst of ${formatDuration(size.window_ns)}`,
      hint: "Where each window starts. Click one to go there",
      widthPx: 130,
      cell: (worst) => formatTime(worst.start_ns),
    },
    ...(hasPlaces ? [textColumn("On", (worst: WorstWindow) => worst.place, 80)] : []),
    share("Left", "What the application had", (worst) => worst.utilization),
    { title: "Taken by", widthPx: 96, cell: breakdown },
    ...ALL_SOURCES.filter((source) => size.windows.some(({ lost }) => lost[source] > 0)).map(
      (source) => share(SOURCES[source].title, "What it took", ({ lost }) => lost[source]),
    ),
  ];
  return (
    <Table
      label="Worst windows"
      columns={columns}
      rows={size.windows}
      onActivate={show}
      isCurrent={(worst) => worst === marked}
    />
  );
}

function Distribution({ size }: { size: Size }) {
  const length = formatDuration(size.window_ns);
  return (
    <div class="utilization-distribution">
      {size.histogram.length > 1 ? (
        <Chart label={`All windows of ${length}`} {...distributionChart(size.histogram)} />
      ) : (
        <Empty title={`Every window of ${length} has ${formatUtilization(size.p50)}`} />
      )}
      <dl>
        {Object.entries(FIGURES).map(([key, title]) => (
          <div key={key}>
            <dt>{title}</dt>
            <dd>{formatUtilization(size[key as keyof typeof FIGURES])}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

/** The worst windows of one size, and the distribution of all. */
export function SizeDetails({ sources, sizeNs }: { sources: Params; sizeNs: number }) {
  // Without `windows`, the whole curve would be worked out again.
  const report = useReport<Utilization>("mmu", { ...sources, windows: sizeNs, worst: sizeNs });
  return (
    <Loaded report={report}>
      {({ worst, series }) =>
        worst && (
          <div class="panel-columns utilization-size">
            <WorstWindows size={worst} hasPlaces={series > 1} />
            <Distribution size={worst} />
          </div>
        )
      }
    </Loaded>
  );
}
