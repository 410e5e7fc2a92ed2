import { useRef } from "preact/hooks";
import type { Group, GroupSummary, Groups } from "../api/transactions";
import { useRowLimit } from "../panels/common/rowLimit";
import { Empty, Footer, Loaded } from "../panels/common/states";
import { counted, fullName } from "../panels/common/text";
import { useReport } from "../panels/common/useReport";
import { hasTransactions } from "../state/page";
import { ClearFilters, FilterBar } from "./FilterBar";
import { GroupTable } from "./GroupTable";
import { GroupView } from "./group/GroupView";
import { filterParams, groupName, groupParams, traceId } from "./place";
import { TransactionView } from "./single/TransactionView";
import "./transactions.css";

const TIME_BUCKETS = 60;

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
  const one = useReport<Groups<Group>>(
    "transactions",
    name === null ? null : { ...groupParams(name), buckets: TIME_BUCKETS, limit },
  );
  const group = one.answer?.data.groups.find((found) => fullName(found) === name);
  return (
    <>
      <FilterBar attributes={group?.attributes ?? []} />
      <Loaded report={all}>
        {({ groups, total, total_groups, warnings }) => (
          <>
            {name === null || groups.length === 0 ? (
              <NoTransactions />
            ) : (
              <>
                <GroupTable groups={groups} chosen={name} />
                <GroupView name={name} report={one} showMore={showMore} />
              </>
            )}
            <Footer
              warnings={warnings}
              onMore={groups.length < total_groups ? showMoreGroups : undefined}
            >
              {counted(total, "transaction")} in {counted(total_groups, "group")}
              {groups.length < total_groups && `; the largest ${groups.length} are listed`}
            </Footer>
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
