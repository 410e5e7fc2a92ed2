import { type Group, type Groups, OUTCOMES } from "../../api/transactions";
import { formatCount } from "../../format";
import { Choice } from "../../panels/common/controls";
import { Empty, Loaded } from "../../panels/common/states";
import { clipped, fullName } from "../../panels/common/text";
import type { Report } from "../../panels/common/useReport";
import { Chip, ClearFilters } from "../FilterBar";
import { Link } from "../parts";
import { commonPathId, go, groupName, outcome, SECTIONS, section, shapeId } from "../place";
import { AttributeValues } from "./AttributeValues";
import { CommonPaths, Shapes } from "./Clusters";
import { Compare } from "./Compare";
import { Outliers, TransactionList } from "./Lists";
import { Overview } from "./Overview";

export interface SectionProps {
  group: Group;
  showMore?: () => void;
}

const CONTENTS = {
  overview: Overview,
  paths: CommonPaths,
  shapes: Shapes,
  outliers: Outliers,
  list: TransactionList,
  attributes: AttributeValues,
  compare: Compare,
};

function OutcomeCounts({ group }: { group: Group }) {
  const list = (word: typeof outcome.value) =>
    go(() => {
      groupName.value = fullName(group);
      outcome.value = word;
      section.value = "list";
    });
  return (
    <span class="outcome-counts">
      {OUTCOMES.filter((word) => group[word] > 0).map((word) => (
        <Link key={word} hint="List them" run={() => list(word)}>
          <span data-outcome={word}>
            {formatCount(group[word])} {word.replace("no_update", "without an update")}
          </span>
        </Link>
      ))}
    </span>
  );
}

/** The transactions of one name. */
export function GroupView(props: {
  name: string;
  report: Report<Groups<Group>>;
  showMore?: () => void;
}) {
  const { name, report } = props;
  const groupOf = (answer?: Groups<Group>, wanted: unknown = name) =>
    answer?.groups.find((group) => fullName(group) === wanted);
  const current = groupOf(report.answer?.data);
  const Content = CONTENTS[section.value];
  const clusters = { "One shape": shapeId, "One critical path": commonPathId };
  return (
    <>
      <header class="panel-tools group-header">
        <h2 title={clipped(name)}>{clipped(name) || "(no name)"}</h2>
        <Choice label="Show" options={SECTIONS} setting={section} />
        {Object.entries(clusters)
          .filter(([, id]) => id.value)
          .map(([text, id]) => (
            <Chip
              key={text}
              text={text}
              remove={() => {
                id.value = "";
              }}
            />
          ))}
        {current && <OutcomeCounts group={current} />}
      </header>
      <Loaded report={report}>
        {(answer, asked) => {
          const group = groupOf(answer, asked.name);
          if (group) return <Content group={group} showMore={props.showMore} />;
          return (
            <Empty title="No transaction of this name matches">
              <ClearFilters />
            </Empty>
          );
        }}
      </Loaded>
    </>
  );
}
