import { signal } from "@preact/signals";
import { formatMean } from "../../format";
import { ShareBar } from "../common/controls";
import { useRowLimit } from "../common/rowLimit";
import { Footer } from "../common/states";
import { type Column, Table } from "../common/Table";
import { shareOf, shownOf } from "../common/text";
import { ZoneActions } from "../common/ZoneActions";
import { type Branch, type Tree, unfolded } from "./callTree";
import { NodeName } from "./NodeName";
import { TreeFrame } from "./TreeFrame";
import { formatWeight, shape } from "./treeView";

// Branches this heavy begin open, which lays bare the hot paths and little else.
const OPEN_SHARE = 0.1;
// Beyond it, a number gives the depth.
const DEEPEST_INDENT = 24;
const INDENT_PX = 14;

/** What the user opened or closed: all at once, and then one by one. */
const folds = signal<{ all: boolean | null; each: Record<string, boolean> }>({
  all: null,
  each: {},
});

const foldKey = (branch: Branch) => `${shape.value} ${branch.key}`;

function fold(branch: Branch, open: boolean) {
  folds.value = { all: folds.value.all, each: { ...folds.value.each, [foldKey(branch)]: open } };
}

function FoldAll(props: { title: string; open: boolean | null }) {
  const apply = () => {
    folds.value = { all: props.open, each: {} };
  };
  return (
    <button type="button" class="panel-button" onClick={apply}>
      {props.title}
    </button>
  );
}

function figure(title: string, text: (branch: Branch) => string): Column<Branch> {
  const none = <span title="It never ended, or began before the range">–</span>;
  return { title, widthPx: 104, numeric: true, cell: (row) => (row.count > 0 ? text(row) : none) };
}

function Rows({ branches, tree }: { branches: Branch[]; tree: Tree }) {
  const whole = tree.weight;
  const [limit, showMore] = useRowLimit();
  const { all, each } = folds.value;
  const isBottomUp = shape.value === "bottom-up";
  const isOpen = (branch: Branch) =>
    each[foldKey(branch)] ?? all ?? (!isBottomUp && branch.weight >= OPEN_SHARE * whole);

  const nameCell = (branch: Branch) => (
    <span
      class="name-cell"
      style={{ paddingLeft: `${INDENT_PX * Math.min(branch.depth, DEEPEST_INDENT)}px` }}
    >
      <button
        type="button"
        class="tree-fold"
        tabIndex={-1}
        disabled={branch.children.length === 0}
        aria-label={isOpen(branch) ? "Collapse" : "Expand"}
        aria-expanded={isOpen(branch)}
      />
      {branch.depth > DEEPEST_INDENT && <span class="panel-dim">{branch.depth}</span>}
      <NodeName node={branch} />
      <ZoneActions zone={branch} findable={branch.module === undefined} />
    </span>
  );
  const columns: Column<Branch>[] = [
    {
      title: isBottomUp ? "Self %" : "Total %",
      widthPx: 132,
      cell: (branch) => <ShareBar share={shareOf(branch.weight, whole)} />,
    },
    figure("Total", (branch) => formatWeight(tree, branch.total)),
    figure("Self", (branch) => formatWeight(tree, branch.self)),
    figure(tree.source === "zones" ? "Count" : "Samples", (branch) => formatMean(branch.count)),
    {
      title: isBottomUp || shape.value === "callers" ? "Zone, then its callers" : "Zone",
      cell: nameCell,
    },
  ];
  const rows = unfolded(branches, isOpen);
  return (
    <>
      <Table
        label="Call tree"
        columns={columns}
        rows={rows.slice(0, limit)}
        onActivate={(branch) => fold(branch, !isOpen(branch))}
        onFold={fold}
      />
      {rows.length > limit && (
        <Footer onMore={showMore}>{shownOf(limit, rows.length, "open row")}</Footer>
      )}
    </>
  );
}

export function TreePanel() {
  const tools = (
    <span class="tree-tools">
      <FoldAll title="Hot paths" open={null} />
      <FoldAll title="Expand all" open={true} />
      <FoldAll title="Collapse all" open={false} />
    </span>
  );
  return (
    <TreeFrame tools={tools}>
      {(branches, tree) => <Rows branches={branches} tree={tree} />}
    </TreeFrame>
  );
}
