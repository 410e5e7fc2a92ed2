import type { Warning } from "../../api/layout";
import { formatBytes } from "../../format";
import { choiceSetting, textSetting } from "../../state/settings";
import { reveal, scrollTarget } from "../../state/view";
import { countColumn, figureColumn, textColumn } from "../common/columns";
import { Choice } from "../common/controls";
import { useRowLimit } from "../common/rowLimit";
import { NothingInScope, scopeParams, ThreadPicker } from "../common/scope";
import { Empty, Footer, Loaded } from "../common/states";
import { type Column, Table } from "../common/Table";
import { fullName, type Named, shortLocation, shownOf } from "../common/text";
import { useReport } from "../common/useReport";

interface LiveSite extends Named {
  file: string;
  line: number;
  function: string;
  count: number;
  size_bytes: number;
}

interface Pool extends Named {
  plot_id: number;
  end_bytes: number;
  peak_bytes: number;
  peak_ns: number;
  allocations: number;
  frees: number;
  live: LiveSite[];
  hidden_rows: number;
}

interface Memory {
  pools: Pool[];
  hidden_rows: number;
  warnings: Warning[];
}

const MOMENTS = { end: "Live at the end", peak: "Live at the peak" };

const moment = choiceSetting("memory.at", MOMENTS);
const chosenPool = textSetting("memory.pool");

function peakCell(pool: Pool) {
  const go = () => {
    reveal({ startNs: pool.peak_ns, durationNs: 0 });
    scrollTarget.value = { lane: `p${pool.plot_id}`, row: 0 };
  };
  return (
    <button type="button" class="panel-link" title="Go to the peak" onClick={go}>
      {formatBytes(pool.peak_bytes)}
    </button>
  );
}

const POOLS: Column<Pool>[] = [
  textColumn("Pool", fullName),
  figureColumn("Peak", peakCell),
  figureColumn("At the end", (row) => formatBytes(row.end_bytes)),
  countColumn("Allocations", (row) => row.allocations),
  countColumn("Frees", (row) => row.frees),
];

const SITES: Column<LiveSite>[] = [
  textColumn("Allocated by", (row) => fullName(row) || row.function),
  textColumn("Source", (row) => shortLocation(row.file, row.line), 170),
  countColumn("Blocks", (row) => row.count),
  figureColumn("Size", (row) => formatBytes(row.size_bytes)),
];

function Pools({ answer, showMore }: { answer: Memory; showMore?: () => void }) {
  const { pools, hidden_rows, warnings } = answer;
  if (pools.length === 0) return <NothingInScope title="No allocations" />;
  const pool = pools.find(({ plot_id }) => String(plot_id) === chosenPool.value) ?? pools[0];
  return (
    <>
      <div class="panel-columns">
        <Table
          label="Pools"
          columns={POOLS}
          rows={pools}
          isCurrent={(row) => row === pool}
          onActivate={(row) => {
            chosenPool.value = String(row.plot_id);
          }}
        />
        {pool.live.length === 0 ? (
          <Empty title="Nothing is live in this pool" />
        ) : (
          <Table label="Live blocks" columns={SITES} rows={pool.live} />
        )}
      </div>
      <Footer
        warnings={warnings}
        onMore={hidden_rows + pool.hidden_rows > 0 ? showMore : undefined}
      >
        {shownOf(pools.length, pools.length + hidden_rows, "pool")};{" "}
        {shownOf(pool.live.length, pool.live.length + pool.hidden_rows, "site")} with live blocks
      </Footer>
    </>
  );
}

export function MemoryPanel() {
  const [limit, showMore] = useRowLimit();
  const report = useReport<Memory>("memory", { ...scopeParams(), at: moment.value, limit });
  return (
    <>
      <div class="panel-tools">
        <Choice label="Live blocks" options={MOMENTS} setting={moment} />
        <ThreadPicker />
      </div>
      <Loaded report={report}>{(answer) => <Pools answer={answer} showMore={showMore} />}</Loaded>
    </>
  );
}
