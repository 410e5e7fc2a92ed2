import type { Factor, Group } from "../../api/transactions";
import { formatCount, formatDuration } from "../../format";
import { countColumn, timeColumn } from "../../panels/common/columns";
import { ShareBar } from "../../panels/common/controls";
import { Empty } from "../../panels/common/states";
import { type Column, Table } from "../../panels/common/Table";
import { clipped, counted, fullName } from "../../panels/common/text";
import { BreakdownFigure, Card, formatKnown, StepName } from "../parts";
import { addCondition, go, groupName } from "../place";
import { factorText, setAsideNotes } from "../words";
import type { SectionProps } from "./GroupView";
import { OverTime } from "./OverTime";

const MOST_SET_ASIDE = 6;
/** A part that explains less, either way, is noise. */
const LEAST_VARIANCE_SHARE = 0.005;

function shareColumn<Row>(title: string, hint: string, share: (row: Row) => number): Column<Row> {
  return { title, hint, widthPx: 140, cell: (row) => <ShareBar share={share(row)} /> };
}

function factorCell(factor: Factor) {
  const { where, step } = factor;
  return (
    <span class="zone-name" title={`Keep only those with ${clipped(where)}`}>
      <bdi class="figure-link">{factorText(factor)}</bdi>
      {step && <bdi class="panel-dim">on {clipped(step.name)}</bdi>}
    </span>
  );
}

const FACTOR_COLUMNS: Column<Factor>[] = [
  { title: "Attribute", hint: "Its slow side. Click to keep only those", cell: factorCell },
  shareColumn(
    "Explains",
    "Of the delay's variance, by all its values",
    (factor) => factor.variance_explained,
  ),
  countColumn("Count", (factor) => factor.count, { widthPx: 64 }),
  timeColumn("Mean", (factor) => factor.slow_mean_ns, { widthPx: 72, hint: "Of those with it" }),
  timeColumn("Others", (factor) => factor.other_mean_ns, { widthPx: 72, hint: "Their mean" }),
];

const PART_COLUMNS: Column<Group["parts"][number]>[] = [
  { title: "Part of the path", cell: (part) => <StepName step={part} category={part.category} /> },
  shareColumn("Explains", "Of the delay's variance", (part) => part.variance_share),
  timeColumn("Mean", (part) => part.mean_ns, { widthPx: 72 }),
];

const PATH_COLUMNS: Column<Group["critical_path"][number]>[] = [
  { title: "Step", cell: (step) => <StepName step={step} /> },
  shareColumn("Share", "Its own time on the path, of all delay", (step) => step.share),
  countColumn("On the path", (step) => step.count, { hint: "In how many transactions" }),
  timeColumn("Mean", (step) => step.mean_ns, { widthPx: 72, hint: "Over all transactions" }),
];

function SetAside({ attributes }: { attributes: Group["set_aside"] }) {
  const notes = setAsideNotes(attributes);
  if (notes.length === 0) return null;
  const more = notes.length - MOST_SET_ASIDE;
  return (
    <p>
      Set aside: {notes.slice(0, MOST_SET_ASIDE).join("; ")}
      {more > 0 && `; and ${formatCount(more)} more`}.
    </p>
  );
}

function Causes({ group }: { group: Group }) {
  const parts = group.parts.filter((part) => Math.abs(part.variance_share) >= LEAST_VARIANCE_SHARE);
  const isSampled = group.sampled < group.measured;
  const keepOnly = ({ where }: Factor) =>
    go(() => {
      groupName.value = fullName(group);
      addCondition(where);
    });
  return (
    <Card
      title="Causes of variability"
      hint={isSampled ? `attributes from a sample of ${formatCount(group.sampled)}` : undefined}
    >
      {group.factors.length > 0 ? (
        <Table
          label="Factors"
          columns={FACTOR_COLUMNS}
          rows={group.factors}
          onActivate={keepOnly}
        />
      ) : (
        <p>No attribute explains why the delay varies.</p>
      )}
      <SetAside attributes={group.set_aside} />
      {parts.length > 0 && <Table label="Parts that vary" columns={PART_COLUMNS} rows={parts} />}
      {parts.some((part) => part.variance_share < 0) && (
        <p>
          A part with a negative share is shorter in the slow ones, as when the path goes another
          way.
        </p>
      )}
    </Card>
  );
}

export function NothingMeasured() {
  return (
    <Empty title="None of these was measured">
      Times are of the completed transactions, unless you choose another outcome above. Those
      without an update or a root have no delay. List shows them all.
    </Empty>
  );
}

export function Overview({ group }: SectionProps) {
  if (group.measured === 0) return <NothingMeasured />;
  const mean = `${formatKnown(group.mean_ns)}, the mean of ${counted(group.measured, "transaction")}`;
  return (
    <div class="panel-scroll cards">
      <div class="card-column">
        <Card title="Where the time goes" hint={mean}>
          <BreakdownFigure breakdown={group.breakdown_ns} />
          {group.breakdown_ns.network > 0 && (
            <p>
              Time counts as network where the clocks are too loose to tell uplink from downlink. A
              waterfall gives their error.
            </p>
          )}
          {group.unexplained_ns > 0 && (
            <p class="caution">Data is missing for {formatDuration(group.unexplained_ns)} of it.</p>
          )}
        </Card>
        <Card title="On the critical path">
          {group.critical_path.length > 0 ? (
            <Table label="Steps on the path" columns={PATH_COLUMNS} rows={group.critical_path} />
          ) : (
            <p>No step took any time.</p>
          )}
        </Card>
      </div>
      <div class="card-column">
        <Card title="Percentiles over time" hint="click for the slowest there">
          <OverTime group={group} />
        </Card>
        <Causes group={group} />
      </div>
    </div>
  );
}
