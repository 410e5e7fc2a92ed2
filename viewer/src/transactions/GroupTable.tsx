import type { GroupSummary } from "../api/transactions";
import { formatCount } from "../format";
import { countColumn, figureColumn, textColumn } from "../panels/common/columns";
import { type Column, Table } from "../panels/common/Table";
import { fullName, shareOf } from "../panels/common/text";
import { choiceSetting } from "../state/settings";
import { BreakdownBar, formatKnown, titleOf } from "./parts";
import { chooseGroup } from "./place";

const SORTS = ["count", "failed", "p50_ns", "p90_ns", "p99_ns", "max_ns"] as const;
type Sort = (typeof SORTS)[number];

const sort = choiceSetting("groups.sort", SORTS);

function sortedBy(key: Sort): Partial<Column<GroupSummary>> {
  const apply = () => {
    sort.value = key;
  };
  return { widthPx: 80, sort: { order: sort.value === key ? "descending" : undefined, apply } };
}

function columns(longestMeanNs: number): Column<GroupSummary>[] {
  const time = (title: string, key: Sort) =>
    figureColumn<GroupSummary>(title, (group) => formatKnown(group[key]), sortedBy(key));
  const failed = ({ failed }: GroupSummary) => (
    <span class={failed > 0 ? "failures" : "panel-dim"}>{formatCount(failed)}</span>
  );
  const bar = ({ mean_ns, breakdown_ns }: GroupSummary) => (
    <div style={{ width: `${Math.max(100 * shareOf(mean_ns ?? 0, longestMeanNs), 10)}%` }}>
      <BreakdownBar breakdown={breakdown_ns} />
    </div>
  );
  return [
    textColumn("Transaction", titleOf),
    countColumn("Count", (group) => group.count, sortedBy("count")),
    figureColumn("Failed", failed, sortedBy("failed")),
    time("Median", "p50_ns"),
    time("p90", "p90_ns"),
    time("p99", "p99_ns"),
    time("Max", "max_ns"),
    { title: "Mean by category", cell: bar },
  ];
}

export function GroupTable({ groups, chosen }: { groups: GroupSummary[]; chosen: string }) {
  const key = sort.value;
  return (
    <div class="group-table">
      <Table
        label="Groups"
        columns={columns(Math.max(...groups.map((group) => group.mean_ns ?? 0)))}
        rows={groups.toSorted((a, b) => (b[key] ?? -1) - (a[key] ?? -1))}
        isCurrent={(group) => fullName(group) === chosen}
        onActivate={(group) => chooseGroup(fullName(group))}
      />
    </div>
  );
}
