import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { formatCount } from "../../format";
import { frameSet } from "../../frames/frameSet";
import { layout } from "../../state/view";
import { Choice, Segmented, ZoneName } from "../common/controls";
import { EarlierZones } from "../common/EarlierZones";
import { NothingInScope, scopeParams, ThreadPicker } from "../common/scope";
import { Footer, Loaded } from "../common/states";
import { counted } from "../common/text";
import { useReport } from "../common/useReport";
import { type Branch, linkBranches, parseTree, type Tree } from "./callTree";
import {
  AGGREGATES,
  aggregate,
  aggregateParams,
  formatWeight,
  SOURCES,
  shape,
  shapeParams,
  shownAggregate,
  showsSamples,
  source,
  sourceParams,
  subject,
} from "./treeView";
import "./tree.css";

const PRUNING = { min: "0.01%", depth: 200, limit: 20_000 };

function cutNote({ hidden_branches, nodes }: Tree): string {
  if (hidden_branches === 0) return "";
  const cause =
    nodes.length >= PRUNING.limit
      ? `beyond the first ${formatCount(PRUNING.limit)}`
      : `under ${PRUNING.min} or over ${PRUNING.depth} deep`;
  return `; ${counted(hidden_branches, "branch", "branches")} left out (${cause})`;
}

/** What the call tree and the flame graph share: the choice of tree, its loading and its footer. */
export function TreeFrame(props: {
  tools?: ComponentChildren;
  children: (branches: Branch[], tree: Tree) => ComponentChildren;
}) {
  const report = useReport(
    "tree",
    { ...scopeParams(), ...shapeParams(), ...sourceParams(), ...aggregateParams(), ...PRUNING },
    parseTree,
  );
  const nodes = report.answer?.data.nodes;
  const branches = useMemo(() => linkBranches(nodes ?? []), [nodes]);
  const zone = subject();
  const hasSubject = shape.value === "callers" || shape.value === "callees";
  return (
    <>
      <div class="panel-tools">
        <Choice
          label="Direction"
          options={{
            "top-down": "Top-down",
            "bottom-up": "Bottom-up",
            ...(zone && { callers: "Callers", callees: "Callees" }),
          }}
          setting={shape}
        />
        {hasSubject && zone && <ZoneName zone={zone} />}
        {layout.value?.has_samples && <Choice label="Source" options={SOURCES} setting={source} />}
        {frameSet.value && (
          <Segmented
            label="Frames"
            options={showsSamples() ? { sum: AGGREGATES.sum, mean: AGGREGATES.mean } : AGGREGATES}
            value={shownAggregate()}
            onChange={(value) => {
              aggregate.value = value;
            }}
          />
        )}
        {props.tools}
        <ThreadPicker />
      </div>
      {!showsSamples() && <EarlierZones />}
      <Loaded report={report}>
        {(tree) =>
          branches.length === 0 && tree.hidden_branches === 0 ? (
            <NothingInScope title={tree.source === "zones" ? "No finished zones" : "No samples"} />
          ) : (
            <>
              {props.children(branches, tree)}
              <Footer warnings={tree.warnings}>
                {formatWeight(tree, tree.weight)} in {counted(branches.length, "call path")}
                {tree.frames !== undefined && `, over ${counted(tree.frames, "frame")}`}
                {cutNote(tree)}
              </Footer>
            </>
          )
        }
      </Loaded>
    </>
  );
}
