import type { Params } from "../../api/client";
import { formatCount, formatDuration } from "../../format";
import { goToFrame } from "../../frames/frameSet";
import { countColumn, timeColumn } from "../common/columns";
import { Text } from "../common/controls";
import { Empty, Footer, Loaded } from "../common/states";
import { type Column, Table } from "../common/Table";
import { counted } from "../common/text";
import { useReport } from "../common/useReport";
import { Histogram } from "../details/Histogram";
import type { Bucket } from "../details/histogramScale";
import { causeColor, type HitchGroup, type Survey } from "./causes";

type Figure = "mean" | "min" | "p50" | "p99" | "max" | "low_1" | "low_0_1" | "budget";

interface FrameSummary extends Record<`${Figure}_ns`, number> {
  count: number;
  hitch_count: number;
  histogram: Bucket[];
}

const LISTED_FRAMES = 3;

function causeCell(group: HitchGroup) {
  return (
    <span class="zone-name">
      <i style={{ background: causeColor(group) }} />
      <Text text={group.title} />
    </span>
  );
}

function framesCell({ hitches }: HitchGroup) {
  return hitches.slice(0, LISTED_FRAMES).map(({ index, start_ns, duration_ns }) => (
    <button
      key={index}
      type="button"
      class="panel-link hitch-link"
      title={formatDuration(duration_ns)}
      onClick={(event) => {
        event.stopPropagation();
        goToFrame(start_ns, duration_ns);
      }}
    >
      {formatCount(index)}
    </button>
  ));
}

const COLUMNS: Column<HitchGroup>[] = [
  { title: "First cause", cell: causeCell },
  countColumn("Hitches", (group) => group.count, { widthPx: 70 }),
  timeColumn("Excess", (group) => group.excess_ns, { hint: "Summed over the hitches" }),
  timeColumn("Worst", (group) => group.hitches[0].duration_ns),
  { title: "Worst frames", widthPx: 170, cell: framesCell },
];

function Groups({ survey }: { survey: Survey }) {
  const { groups = [], hitch_count: count = 0, examined_hitches: examined = 0 } = survey;
  if (groups.length === 0) return <Empty title={survey.summary} />;
  return (
    <>
      <Table
        label="Hitches by cause"
        columns={COLUMNS}
        rows={groups}
        onActivate={({ hitches: [worst] }) => goToFrame(worst.start_ns, worst.duration_ns)}
      />
      <Footer warnings={survey.warnings}>
        {examined < count && `The worst ${formatCount(examined)} of `}
        {counted(count, "hitch", "hitches")}; click a cause to see its worst frame
      </Footer>
    </>
  );
}

function withRate(ns: number): string {
  return ns > 0 ? `${formatDuration(ns)} (${(1e9 / ns).toFixed(1)} fps)` : formatDuration(ns);
}

function Distribution({ set }: { set: FrameSummary | undefined }) {
  if (!set?.count) return <Empty title="No frame starts here" />;
  const { budget_ns: budgetNs } = set;
  const showsBudget = budgetNs >= set.min_ns && budgetNs <= set.max_ns;
  const caption = (
    <>
      <b>{counted(set.count, "frame")}</b>, {formatCount(set.hitch_count)} over the budget of{" "}
      {formatDuration(budgetNs)}
    </>
  );
  return (
    <div class="panel-scroll details">
      <Histogram
        label="Distribution of the frames"
        caption={caption}
        noun="frame"
        buckets={set.histogram.filter((bucket) => bucket.count > 0)}
        mark={showsBudget ? { ns: budgetNs, text: "budget" } : null}
        figures={{
          Mean: withRate(set.mean_ns),
          "1% low": withRate(set.low_1_ns),
          "0.1% low": withRate(set.low_0_1_ns),
          Median: formatDuration(set.p50_ns),
          p99: formatDuration(set.p99_ns),
          Max: formatDuration(set.max_ns),
        }}
      />
    </div>
  );
}

/** The hitches of a frame set by their cause, and how steady the set was. */
export function Hitches({ params }: { params: Params }) {
  const survey = useReport<Survey>("why", params);
  const frames = useReport<{ sets: FrameSummary[] }>("frames", { ...params, limit: 1 });
  return (
    <div class="panel-columns hitches">
      <Loaded report={survey}>{(answer) => <Groups survey={answer} />}</Loaded>
      {survey.error === null && (
        <Loaded report={frames}>{({ sets }) => <Distribution set={sets[0]} />}</Loaded>
      )}
    </div>
  );
}
