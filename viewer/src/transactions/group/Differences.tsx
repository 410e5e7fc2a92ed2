import type { Figures, GroupDiff, Percentile } from "../../api/transactions";
import { formatCount } from "../../format";
import { ChangeCell } from "../../panels/common/ChangeCell";
import { figureColumn, textColumn } from "../../panels/common/columns";
import { Badge, Text } from "../../panels/common/controls";
import { Empty } from "../../panels/common/states";
import { type Column, Table } from "../../panels/common/Table";
import { formatShare, fullName, shareOf } from "../../panels/common/text";
import { BreakdownBar, Card, formatKnown, formatSigned, Link, StepName, titleOf } from "../parts";
import { chooseGroup } from "../place";

function percentileColumn(title: string, key: Percentile): Column<GroupDiff> {
  const cell = ({ baseline, current, changes }: GroupDiff) => (
    <ChangeCell
      before={formatKnown(baseline?.[`${key}_ns`])}
      after={formatKnown(current?.[`${key}_ns`])}
      change={changes?.[key]}
    />
  );
  return figureColumn(title, cell, { widthPx: 200 });
}

function sidesColumn(title: string, text: (side: Figures) => string): Column<GroupDiff> {
  const cell = ({ baseline, current }: GroupDiff) => (
    <>
      <span class="panel-dim">{baseline ? text(baseline) : "–"} →</span>{" "}
      {current ? text(current) : "–"}
    </>
  );
  return figureColumn(title, cell, { widthPx: 140 });
}

const COLUMNS: Column<GroupDiff>[] = [
  { title: "Status", widthPx: 88, cell: (diff) => <Badge kind={diff.status} /> },
  textColumn("Transaction", titleOf),
  sidesColumn("Count", (side) => formatCount(side.count)),
  sidesColumn("Failed", (side) => formatShare(shareOf(side.failed, side.count))),
  percentileColumn("Median", "p50"),
  percentileColumn("p90", "p90"),
  percentileColumn("p99", "p99"),
];

const PART_COLUMNS: Column<GroupDiff["parts"][number]>[] = [
  { title: "Part of the path", cell: (part) => <StepName step={part} category={part.category} /> },
  figureColumn("Before", (part) => formatKnown(part.baseline_ns || null), { widthPx: 68 }),
  figureColumn("After", (part) => formatKnown(part.current_ns || null), { widthPx: 68 }),
  figureColumn("Change", (part) => <b>{formatSigned(part.change_ns)}</b>, { widthPx: 80 }),
];

/** The means of both sides, to one scale. */
function Means({ diff, titles }: { diff: GroupDiff; titles: string[] }) {
  const sides = [diff.baseline, diff.current];
  const longestNs = Math.max(...sides.map((side) => side?.mean_ns ?? 0));
  return sides.map((side, index) => (
    <div key={index} class="breakdown compared-mean">
      <Text text={titles[index]} />
      <b>{formatKnown(side?.mean_ns)}</b>
      <div style={{ width: `${100 * shareOf(side?.mean_ns ?? 0, longestNs)}%` }}>
        {side && <BreakdownBar breakdown={side.breakdown_ns} />}
      </div>
    </div>
  ));
}

/** How every group changed, and where in the chosen one. */
export function Differences(props: {
  diffs: GroupDiff[];
  chosen: string;
  titles: string[];
  showMore?: () => void;
}) {
  const { diffs, titles, showMore } = props;
  if (diffs.length === 0) return <Empty title="No transaction is on either side" />;
  const chosen = diffs.find((diff) => fullName(diff) === props.chosen);
  return (
    <div class="panel-scroll cards">
      <div class="card-column">
        <Card title="All groups">
          <Table
            label="Differences"
            columns={COLUMNS}
            rows={diffs}
            isCurrent={(diff) => diff === chosen}
            onActivate={(diff) => chooseGroup(fullName(diff))}
          />
          {showMore && <Link run={showMore}>Show more</Link>}
        </Card>
        {chosen && (
          <Card title="What changed" hint={`the mean of ${titleOf(chosen)}`}>
            <Means diff={chosen} titles={titles} />
            {chosen.parts.length > 0 && (
              <Table label="Parts that changed" columns={PART_COLUMNS} rows={chosen.parts} />
            )}
          </Card>
        )}
      </div>
    </div>
  );
}
