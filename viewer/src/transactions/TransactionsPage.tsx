import { useRef } from "preact/hooks";
import type { Group, GroupSummary, Groups } from "../api/transactions";
import { formatCount } from "../format";
import { useRowLimit } from "../panels/common/rowLimit";
import { Empty, Loaded } from "../panels/common/states";
import { counted, fullName } from "../panels/common/text";
import { useReport } from "../panels/common/useReport";
import { hasTransactions } from "../state/page";
import { ClearFilters, FilterBar } from "./FilterBar";
import { GroupTable } from "./GroupTable";
import { GroupView } from "./group/GroupView";
import { Caveats, Link } from "./parts";
import { filterParams, groupName, groupParams, traceId } from "./place";
import { TransactionView } from "./single/TransactionView";
import "./transactions.css";

/** Few choices, since a growing capture would otherwise change the question all the time. */
const BUCKET_COUNTS = [10, 20, 40, 80];
/** Percentiles of fewer are noise. */
const LEAST_IN_A_BUCKET = 10;

function bucketsFor(count: number): number {
  return (
    BUCKET_COUNTS.findLast((buckets) => buckets * LEAST_IN_A_BUCKET <= count) ?? BUCKET_COUNTS[0]
  );
}

function Totals({ answer, showMore }: { answer: Groups<GroupSummary>; showMore?: () => void }) {
  const { groups, total, total_groups } = answer;
  const isCut = groups.length < total_groups;
  return (
    <span class="panel-dim" role="status">
      {counted(total, "transaction")} in {counted(total_groups, "group")}
      {isCut && `; the largest ${formatCount(groups.length)} are listed. `}
      {isCut && showMore && <Link run={showMore}>Show more</Link>}
    </span>
  );
}

function NoTransactions() {
  if (hasTransactions.value) {
    return (
      <Empty title="No transaction matches">
        <ClearFilters />
      </Empty>
    );
  }
  return (
    <Empty title="The capture has no transactions">
      Track a user's action in the program, or open an OTLP or Jaeger file.
    </Empty>
  );
}

function AllGroups() {
  const [groupLimit, showMoreGroups] = useRowLimit();
  const [limit, showMore] = useRowLimit();
  const all = useReport<Groups<GroupSummary>>("transactions", {
    ...filterParams(),
    brief: true,
    limit: groupLimit,
  });
  // While a capture grows, the largest group may change, but the one in view should not.
  const usual = useRef<string | null>(null);
  const names = all.answer?.data.groups.map(fullName) ?? [];
  if (!names.includes(usual.current as string)) usual.current = names.at(0) ?? null;
  const name = groupName.value ?? usual.current;
  const buckets = bucketsFor(all.answer?.data.groups[names.indexOf(name as string)]?.measured ?? 0);
  const one = useReport<Groups<Group>>(
    "transactions",
    name === null ? null : { ...groupParams(name), buckets, limit },
  );
  const group = one.answer?.data.groups.find((found) => fullName(found) === name);
  return (
    <>
      <FilterBar attributes={group?.attributes ?? []}>
        {all.answer && <Totals answer={all.answer.data} showMore={showMoreGroups} />}
      </FilterBar>
      <Loaded report={all}>
        {({ groups, warnings }) => (
          <>
            <Caveats warnings={warnings} />
            {name === null || groups.length === 0 ? (
              <NoTransactions />
            ) : (
              <>
                <GroupTable groups={groups} chosen={name} />
                <GroupView name={name} report={one} showMore={showMore} />
              </>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

export function TransactionsPage() {
  return (
    <section class="panels transactions" aria-label="Transactions">
      {traceId.value ? <TransactionView key={traceId.value} /> : <AllGroups />}
    </section>
  );
}
