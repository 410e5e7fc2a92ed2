/** Single transactions: the outliers, and all. */

import { useEffect } from "preact/hooks";
import type { ListRow } from "../../api/transactions";
import { formatDuration } from "../../format";
import { countColumn, figureColumn } from "../../panels/common/columns";
import { Choice } from "../../panels/common/controls";
import { useRowLimit } from "../../panels/common/rowLimit";
import { Empty, Footer, Loaded } from "../../panels/common/states";
import { type Column, Table } from "../../panels/common/Table";
import { fullName, shownOf } from "../../panels/common/text";
import { useReport } from "../../panels/common/useReport";
import { formatMoment } from "../../panels/loops/loopView";
import { choiceSetting } from "../../state/settings";
import { formatKnown, OutcomeBadge, StepName } from "../parts";
import { groupParams, lastOpened, openTransaction } from "../place";
import { missingNote } from "../words";
import type { SectionProps } from "./GroupView";
import { NothingMeasured } from "./Overview";

const SORTS = { slowest: "Slowest", fastest: "Fastest", newest: "Newest", oldest: "Oldest" };

const sort = choiceSetting("transactions.sort", SORTS);

function stateCell({ outcome, missing }: ListRow) {
  return (
    <span class="name-cell" title={missing.map(missingNote).join("\n")}>
      <OutcomeBadge outcome={outcome} />
      {missing.length > 0 && <OutcomeBadge outcome="missing data" />}
    </span>
  );
}

function largestCell({ largest }: ListRow) {
  return (
    largest && (
      <span class="largest-part">
        <span>{formatDuration(largest.duration_ns)}</span>
        <StepName step={largest} category={largest.category} />
      </span>
    )
  );
}

const COLUMNS: Column<ListRow>[] = [
  figureColumn("Delay", (row) => formatKnown(row.delay_ns)),
  figureColumn("Start", (row) => formatMoment(row.start_ns), { widthPx: 112 }),
  countColumn("Steps", (row) => row.step_count, { widthPx: 64 }),
  { title: "Outcome", widthPx: 190, cell: stateCell },
  { title: "Largest part", cell: largestCell },
  { title: "Trace id", widthPx: 250, cell: (row) => <code>{row.trace_id}</code> },
];

function Rows({ label, rows }: { label: string; rows: ListRow[] }) {
  const open = (row: ListRow) => openTransaction(row.trace_id, row.root_id);
  const { trace, root } = lastOpened.value;
  const wasOpen = (row: ListRow) => row.trace_id === trace && row.root_id === root;
  useEffect(() => {
    // The waterfall is gone, and the focus with it.
    if (document.activeElement !== document.body) return;
    document
      .querySelector<HTMLElement>(`[aria-label="${label}"] > tbody > [aria-current=true]`)
      ?.focus();
  }, []);
  return (
    <Table label={label} columns={COLUMNS} rows={rows} onActivate={open} isCurrent={wasOpen} />
  );
}

export function Outliers({ group, showMore }: SectionProps) {
  const { outliers, total_outliers: total, outlier_threshold_ns: thresholdNs } = group;
  if (group.measured === 0) return <NothingMeasured />;
  const rule = `longer than ${formatKnown(thresholdNs)}, the mean plus three standard deviations`;
  if (total === 0) {
    return <Empty title="No outliers">{thresholdNs !== null && `None took ${rule}.`}</Empty>;
  }
  return (
    <>
      <Rows label="Outliers" rows={outliers} />
      <Footer onMore={outliers.length < total ? showMore : undefined}>
        {shownOf(outliers.length, total, "outlier")}: {rule}
      </Footer>
    </>
  );
}

export function TransactionList({ group }: SectionProps) {
  const [limit, showMore] = useRowLimit();
  const params = { ...groupParams(fullName(group)), list: true, sort: sort.value, limit };
  const report = useReport<{ total: number; transactions: ListRow[] }>("transactions", params);
  return (
    <>
      <div class="panel-tools">
        <Choice label="Order" options={SORTS} setting={sort} />
      </div>
      <Loaded report={report}>
        {({ total, transactions }) => (
          <>
            <Rows label="Transactions" rows={transactions} />
            <Footer onMore={transactions.length < total ? showMore : undefined}>
              {shownOf(transactions.length, total, "transaction")}
            </Footer>
          </>
        )}
      </Loaded>
    </>
  );
}
