import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { formatCount, formatDuration } from "../../format";
import { Choice, ZoneName } from "../common/controls";
import { EarlierZones } from "../common/EarlierZones";
import { NothingInScope, scopeParams, ThreadPicker } from "../common/scope";
import { Footer, Loaded } from "../common/states";
import { counted } from "../common/text";
import { useReport } from "../common/useReport";
import { type Branch, linkBranches, type Tree } from "./callTree";
import { shape, shapeParams, subject } from "./treeView";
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
  children: (branches: Branch[], wholeNs: number) => ComponentChildren;
}) {
  const report = useReport<Tree>("tree", { ...scopeParams(), ...shapeParams(), ...PRUNING });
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
        {props.tools}
        <ThreadPicker />
      </div>
      <EarlierZones />
      <Loaded report={report}>
        {(tree) =>
          branches.length === 0 && tree.hidden_branches === 0 ? (
            <NothingInScope title="No finished zones" />
          ) : (
            <>
              {props.children(branches, tree.weight_ns)}
              <Footer warnings={tree.warnings}>
                {formatDuration(tree.weight_ns)} in {counted(branches.length, "call path")}
                {cutNote(tree)}
              </Footer>
            </>
          )
        }
      </Loaded>
    </>
  );
}
